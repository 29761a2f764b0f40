"""The manifest that says what a folder of weights is and what it must be combined with."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from wiki_assist.errors import ModelError
from wiki_assist.formats import first_problem, read_record
from wiki_assist.settings import DEFAULT_MODEL

FORMAT_VERSION = 3
"""Version 2 is the same without `writes_reasons`, and version 1 also lacks `revisions`."""
MANIFEST_FILE = "manifest.json"
SHIPPED_MODELS = Path(__file__).parent / "weights"
# Hub models load at these commits, so that a change upstream alters nothing here.
KNOWN_REVISIONS = {
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/siglip-base-patch16-224": "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
}

RuleVariant = Literal["full", "non-rule", "non-entity", "per-rule"]


@dataclass(frozen=True)
class Adapter:
    rank: int
    alpha: int
    modules: list[str]


@dataclass(frozen=True)
class InputLimits:
    """How much of each input the model reads."""

    description_tokens: int = 64
    section_words: int = 36
    section_tokens: int = 56
    title_tokens: int = 32


class RuleOptions(BaseModel, frozen=True, extra="forbid", defer_build=True):
    """The `options` of a rule-driven model."""

    variant: RuleVariant = "full"
    layers: tuple[int, ...] = (-3, -2, -1)
    """The encoder layers that get the rule, from 1; or from the last, which is -1."""
    prefix_length: int = 10
    rule_as_text: bool = False

    @classmethod
    def of(cls, manifest: "Manifest") -> "RuleOptions":
        try:
            return cls.model_validate(manifest.options)
        except ValidationError as error:
            raise ModelError(f"The rule-driven model's option {first_problem(error)}.") from error


@dataclass(frozen=True)
class Manifest:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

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
    revisions: dict[str, str] = field(default_factory=dict)
    """The hub's commit for `base` and for `encoder`, by name."""
    writes_reasons: bool = False
    """Whether it also answers the prompt that asks why a picture is in an article."""

    @property
    def base_revision(self) -> str:
        return self.revisions.get(self.base, "")

    @property
    def encoder_revision(self) -> str:
        return self.revisions.get(self.encoder, "")

    @property
    def reads_rule(self) -> bool:
        return self.architecture == "rules"

    @property
    def feature_dimensions(self) -> int:
        """The length of what the model reads beside its text: the image, then any rule."""
        return self.image_dimensions * (2 if self.reads_rule else 1)

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        return read_record(folder / MANIFEST_FILE, cls, FORMAT_VERSION, ModelError)


def shipped_models() -> dict[str, Path]:
    """List the folders of the models in the package, by name."""
    return {path.parent.name: path.parent for path in SHIPPED_MODELS.glob(f"*/{MANIFEST_FILE}")}


def find_model(name_or_folder: str) -> Path:
    """Give the folder of a shipped model, or check that a folder holds a model."""
    shipped = shipped_models()
    folder = shipped.get(name_or_folder, Path(name_or_folder))
    if not (folder / MANIFEST_FILE).is_file():
        names = ", ".join(sorted(shipped, key=lambda name: (name != DEFAULT_MODEL, name)))
        advice = f"Give {names} or a folder that holds {MANIFEST_FILE}."
        raise ModelError(f"There is no model {name_or_folder!r}. {advice}")
    return folder


def revision_of(name: str) -> str:
    """Give the revision for a model whose manifest records none."""
    return KNOWN_REVISIONS.get(name, "main")
