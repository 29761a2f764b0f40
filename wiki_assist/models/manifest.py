"""The manifest that says what a folder of weights is and what it must be combined with."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from wiki_assist.captions.prompt.prompter import InputLimits, Prompter
from wiki_assist.errors import ModelError
from wiki_assist.models.hub import pretrained
from wiki_assist.settings import Settings

FORMAT_VERSION = 1
MANIFEST_FILE = "manifest.json"
SHIPPED_MODELS = Path(__file__).parent / "weights"
DEFAULT_MODEL = Settings.model


@dataclass(frozen=True)
class Adapter:
    rank: int
    alpha: int
    modules: list[str]


@dataclass(frozen=True)
class Manifest:
    base: str
    encoder: str
    image_dimensions: int
    image_tokens: int
    projector_width: int
    adapter: Adapter | None
    """None when all of the base model's weights were tuned."""
    limits: InputLimits = field(default_factory=InputLimits)
    recipe: dict[str, Any] = field(default_factory=dict)
    architecture: str = "t5pp"
    format_version: int = FORMAT_VERSION
    options: dict[str, Any] = field(default_factory=dict)
    """What only this architecture has."""
    hidden_inputs: list[str] = field(default_factory=list)

    @property
    def feature_dimensions(self) -> int:
        """What the model reads beside its text: the image's embedding, then any rule's."""
        return self.image_dimensions * (2 if self.architecture == "rules" else 1)

    def prompter(self) -> Prompter:
        from transformers import AutoTokenizer

        return Prompter(pretrained(AutoTokenizer.from_pretrained, self.base), self.limits)

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST_FILE
        try:
            fields = json.loads(path.read_text("utf-8-sig"))
            if fields["format_version"] > FORMAT_VERSION:
                raise ModelError(f"{folder} was made by a newer wiki-assist. Upgrade to use it.")
            fields["adapter"] = fields["adapter"] and Adapter(**fields["adapter"])
            fields["limits"] = InputLimits(**fields["limits"])
            return cls(**fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path} is not a readable model manifest ({error}).") from error


def shipped_models() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in SHIPPED_MODELS.glob(f"*/{MANIFEST_FILE}")}


def find_model(name_or_folder: str) -> Path:
    shipped = shipped_models()
    folder = shipped.get(name_or_folder, Path(name_or_folder))
    if not (folder / MANIFEST_FILE).is_file():
        names = sorted(shipped, key=lambda name: (name != DEFAULT_MODEL, name))
        raise ModelError(
            f"There is no model {name_or_folder!r}. "
            f"Give {', '.join(names)} or a folder that holds {MANIFEST_FILE}."
        )
    return folder
