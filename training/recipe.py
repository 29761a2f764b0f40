"""A recipe file: the model, the data of each stage, and the optimiser's settings."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from wiki_assist.errors import InputError
from wiki_assist.models.manifest import Adapter, InputLimits


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class RowSource(Table):
    """Rows from the files that match `path`. The filters apply first, then `skip` and `rows`."""

    path: str
    images: str | None = None
    """WIT's image files, joined to its rows by URL."""
    part: Literal["train", "dev", "test"] | None = None
    """One part of a split of WIT's rows by page."""
    lead: bool | None = None
    max_caption_words: PositiveInt | None = None
    supported_only: bool = False
    """Only captions whose names and numbers the model can see in its input."""
    skip: int = Field(default=0, ge=0)
    rows: PositiveInt | None = None


class Chances(Table):
    """How often an example is altered."""

    drop_image: float = Field(default=0, ge=0, le=1)
    drop_description: float = Field(default=0, ge=0, le=1)
    drop_file_name: float = Field(default=0, ge=0, le=1)
    drop_section: float = Field(default=0, ge=0, le=1)
    mention: float = Field(default=0, ge=0, le=1)
    """The input asks for one of the caption's names, as an editor can."""


class Stage(Table):
    name: str = Field(pattern=r"^[\w-]+$")
    objective: Literal["mnem", "mlm", "full", "caption"]
    entity_types: list[str] = ["PERSON", "ORG", "GPE"]
    """What MNEM masks. A `caption` stage that names them takes only the rows that MNEM would."""
    sources: list[RowSource] = Field(min_length=1)
    learning_rate: PositiveFloat
    final_rate_share: float = Field(default=0, ge=0, le=1)
    warmup_share: float = Field(default=0.05, ge=0, le=1)
    epochs: PositiveInt = 1
    chances: Chances = Chances()

    @property
    def needed_entities(self) -> list[str]:
        """List the types of which a row needs one. Stages that are compared get the same rows."""
        is_asked_for = "entity_types" in self.model_fields_set
        return self.entity_types if is_asked_for or self.objective != "caption" else []


class Recipe(Table):
    architecture: Literal["t5pp", "rules", "gpt2pp", "tell", "lstm"] = "t5pp"
    options: dict[str, Any] = {}
    """The architecture's own."""
    hidden_inputs: list[Literal["description", "section", "image_name", "image"]] = []
    """For ablations: the model never reads these, in training or afterwards."""
    base: str
    encoder: str
    adapter: Adapter | None = None
    start_from: str | None = None
    """A shipped model or a folder, whose weights training begins with. The adapter may grow."""
    writes_reasons: bool = False
    """Whether its rows also teach it to say why a picture is in an article."""
    image_tokens: PositiveInt = 4
    projector_width: PositiveInt = 256
    limits: InputLimits = InputLimits()
    caption_tokens: PositiveInt = 40
    seed: int = 0
    batch_size: PositiveInt = 8
    """Rows a step on each device."""
    dropout: float = Field(default=0, ge=0, lt=1)
    precision: Literal["auto", "no", "bf16", "int8"] = "auto"
    """`int8` is for the frozen layers on an x86 CPU. Elsewhere it means `auto`."""
    save_every: PositiveInt = 20
    check_every: PositiveInt = 1000
    dev: RowSource | None = None
    stages: list[Stage] = Field(min_length=1)


def _read_table(path: Path) -> dict[str, Any]:
    """`extends` names a recipe whose keys stand unless this one has them too."""
    own = tomllib.loads(path.read_text("utf-8-sig"))
    parent = _read_table(path.parent / own.pop("extends")) if "extends" in own else {}
    return parent | own | {"options": parent.get("options", {}) | own.get("options", {})}


def read_recipe(path: Path) -> Recipe:
    try:
        recipe = Recipe.model_validate(_read_table(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Could not read the recipe {path}: {error}") from error
    if len({stage.name for stage in recipe.stages}) < len(recipe.stages):
        raise InputError(f"{path}: each stage needs a name of its own.")
    return recipe
