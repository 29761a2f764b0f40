"""One image in one section, ready to be captioned."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PIL import Image

from wiki_assist.captions.caption import Answer
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import Evidence, gather_evidence
from wiki_assist.evidence.passages import Passage
from wiki_assist.models.interfaces import Vector
from wiki_assist.text.context import Context


@dataclass(frozen=True)
class CaptionRequest:
    context: Context
    picture: Image.Image | None = None
    embedding: Vector | None = field(default=None, compare=False, repr=False)
    """In place of the picture, where it has been embedded already."""
    steering: Steering = field(default_factory=Steering)
    passages: tuple[Passage, ...] = field(default=(), repr=False)
    """What a wiki knows beyond the context's five texts."""
    on_first: Callable[[Answer], None] | None = field(default=None, compare=False, repr=False)
    """Called with the best caption of what is shown, before any reason is drafted."""

    @property
    def evidence(self) -> Evidence:
        return gather_evidence(self.context, self.passages)
