"""Reads Wikibase's entities: Wikidata's items, and the structured data of Commons' files."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field

Value = TypeVar("Value")
ItemKind = Literal["person", "place", "organisation", ""]
ITEM_ID = re.compile(r"Q[1-9]\d*")

DEPICTS = "P180"
_IMAGE, _COMMONS_CATEGORY, _INSTANCE_OF = "P18", "P373", "P31"
_COORDINATES, _SOURCING = "P625", "P1480"
# Earliest and latest date, then start and end time.
_BOUNDS = (("P1319", "P1326"), ("P580", "P582"))
_HUMAN, _CIRCA = "Q5", "Q5727902"
_ORGANISATION = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_DECADE = 8
_DATE_LENGTHS = {9: len("2016"), 10: len("2016-08"), 11: len("2016-08-10")}


def as_object(value: object) -> object:
    """PHP writes an empty JSON object as a list."""
    return {} if value == [] else value


Table = Annotated[dict[str, Value], BeforeValidator(as_object)]


@dataclass(frozen=True)
class Item:
    """A Wikidata item. Its texts are empty where Wikidata does not say."""

    id: str
    label: str = ""
    language: str = ""
    """The label's: the wiki's own, unless Wikidata has none in it."""
    aliases: tuple[str, ...] = ()
    kind: ItemKind = ""
    url: str = ""
    image: str = ""
    commons_category: str = ""


@dataclass(frozen=True)
class LanguageText:
    language: str
    """Empty where the page does not mark it."""
    text: Annotated[str, Field(validation_alias="value")]


class _Snak(BaseModel):
    """A statement's or a qualifier's value: a text, an item or a time."""

    value: Any = Field(None, validation_alias=AliasPath("datavalue", "value"))

    @property
    def item_id(self) -> str:
        fields = self.value if isinstance(self.value, dict) else {}
        item_id = str(fields.get("id") or f"Q{fields.get('numeric-id')}")
        return item_id if ITEM_ID.fullmatch(item_id) else ""

    @property
    def date(self) -> str:
        """A date of our era that is known to the decade or better."""
        fields = self.value if isinstance(self.value, dict) else {}
        day = re.match(r"\+0*(\d{4}-\d\d-\d\d)T", str(fields.get("time")))
        if not (day and isinstance(precision := fields.get("precision"), int)):
            return ""
        if precision == _DECADE:
            return f"{day[1][:3]}0s".lstrip("0")
        return day[1][: _DATE_LENGTHS.get(min(precision, max(_DATE_LENGTHS)), 0)].lstrip("0")


class _Statement(BaseModel):
    mainsnak: _Snak
    rank: str = "normal"
    qualifiers: Table[list[_Snak]] = {}


class WikibaseEntity(BaseModel):
    title: str = ""
    labels: Table[LanguageText] = {}
    aliases: Table[list[LanguageText]] = {}
    statements: Table[list[_Statement]] = Field(
        default={}, validation_alias=AliasChoices("statements", "claims")
    )

    def item_ids(self, property_id: str) -> list[str]:
        """List the items that a property names."""
        return list(filter(None, (s.mainsnak.item_id for s in self._ranked(property_id))))

    def text(self, property_id: str) -> str:
        """Give a property's best value, where that is a string."""
        values = (statement.mainsnak.value for statement in self._ranked(property_id))
        return next((value for value in values if isinstance(value, str)), "")

    def date(self, property_id: str) -> str:
        """Give a property's best date, as exactly as it is known: "1890s" or "circa 1890-05"."""
        for statement in self._ranked(property_id):
            qualifiers = {key: snaks[0] for key, snaks in statement.qualifiers.items() if snaks}
            for bounds in _BOUNDS:
                first, last = (qualifiers[key].date if key in qualifiers else "" for key in bounds)
                if first and last:
                    return f"between {first} and {last}"
                if first or last:
                    return f"after {first}" if first else f"before {last}"
            if date := statement.mainsnak.date:
                is_rough = any(s.item_id == _CIRCA for s in statement.qualifiers.get(_SOURCING, []))
                return f"circa {date}" if is_rough else date
        return ""

    def _ranked(self, property_id: str) -> list[_Statement]:
        standing = (s for s in self.statements.get(property_id, []) if s.rank != "deprecated")
        return sorted(standing, key=lambda statement: statement.rank != "preferred")


def to_item(item_id: str, entity: WikibaseEntity, languages: Sequence[str], url: str) -> Item:
    """Make an item, with its names in the first of `languages` that has a label."""
    language = next((code for code in languages if code in entity.labels), "")
    label = entity.labels.get(language, LanguageText("", ""))
    return Item(
        id=item_id,
        label=label.text,
        # "mul" marks a name that is the same in every language.
        language=languages[0] if label.language == "mul" else label.language,
        aliases=tuple(alias.text for alias in entity.aliases.get(language, [])),
        kind=_kind(entity),
        url=url,
        image=entity.text(_IMAGE),
        commons_category=entity.text(_COMMONS_CATEGORY),
    )


def _kind(entity: WikibaseEntity) -> ItemKind:
    classes = set(entity.item_ids(_INSTANCE_OF))
    if _HUMAN in classes:
        return "person"
    if classes.intersection(_ORGANISATION["classes"]):
        return "organisation"
    if _COORDINATES in entity.statements:
        return "place"
    return "organisation" if entity.statements.keys() & _ORGANISATION["properties"] else ""
