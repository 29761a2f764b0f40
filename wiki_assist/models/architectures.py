"""The kinds of caption model, and the class that loads each."""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wiki_assist.models.pytorch.model import CaptionModel


@dataclass(frozen=True)
class Architecture:
    class_path: str
    """`module:Class`. It is imported only when needed, since that imports torch."""
    converts: bool = False
    """Whether it has an int8 ONNX form."""
    reads_rule: bool = False

    @property
    def model_class(self) -> "type[CaptionModel]":
        found: type[CaptionModel] = pkgutil.resolve_name(self.class_path)
        return found


ARCHITECTURES = {
    "t5pp": Architecture("wiki_assist.models.pytorch.t5pp:T5PlusPlus", converts=True),
    "rules": Architecture(
        "wiki_assist.models.pytorch.rule_bart:RuleBart", converts=True, reads_rule=True
    ),
}
