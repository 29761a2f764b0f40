"""The manifest that says what a folder of weights is and what it must be combined with."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from wiki_assist.captions.inputs import InputLimits
from wiki_assist.errors import ModelError

FORMAT_VERSION = 1
MANIFEST_FILE = "manifest.json"
SHIPPED_MODELS = Path(__file__).parent / "weights"
DEFAULT_MODEL = "t5pp"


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


def find_model(name_or_folder: str) -> Path:
    shipped = {path.parent.name: path.parent for path in SHIPPED_MODELS.glob(f"*/{MANIFEST_FILE}")}
    folder = shipped.get(name_or_folder, Path(name_or_folder))
    if not (folder / MANIFEST_FILE).is_file():
        raise ModelError(
            f"There is no model {name_or_folder!r}. "
            f"Give {', '.join(sorted(shipped))} or a folder that holds {MANIFEST_FILE}."
        )
    return folder
