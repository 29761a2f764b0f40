"""Reads Wikibase's entities: Wikidata's items, and the structured data of Commons' files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

Value = TypeVar("Value")
Table = Annotated[dict[str, Value], BeforeValidator(lambda value: {} if value == [] else value)]
"""A JSON object. PHP writes an empty one as a list."""
ItemKind = Literal["person", "place", "organisation", ""]
ITEM_ID = re.compile(r"Q[1-9]\d*")

DEPICTS, INCEPTION, PLACE_OF_CREATION = "P180", "P571", "P1071"
_IMAGE, _COMMONS_CATEGORY, _INSTANCE_OF = "P18", "P373", "P31"
_COORDINATES, _SOURCING = "P625", "P1480"
# Earliest and latest date, then start and end time.
_BOUNDS = (("P1319", "P1326"), ("P580", "P582"))
_HUMAN, _CIRCA = "Q5", "Q5727902"
# Organisation, business, enterprise, company, public company, political party, university,
# musical group, rock band, football club, sports team, government agency, nonprofit.
_ORGANISATION_CLASSES = frozenset(
    "Q43229 Q4830453 Q6881511 Q783794 Q891723 Q7278 Q3918 Q215380 Q5741069 Q476028 Q12973014 "
    "Q327333 Q163740".split()
)
# Headquarters, industry, legal form, league.
_ORGANISATION_PROPERTIES = ("P159", "P452", "P1454", "P118")
_DECADE = 8
_DATE_LENGTHS = {9: len("2016"), 10: len("2016-08"), 11: len("2016-08-10")}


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


class Term(BaseModel):
    language: str
    value: str


class _DataValue(BaseModel):
    value: Any = None


class _Snak(BaseModel):
    datavalue: _DataValue = _DataValue()


class _Statement(BaseModel):
    mainsnak: _Snak
    rank: str = "normal"
    qualifiers: Table[list[_Snak]] = {}


class WikibaseEntity(BaseModel):
    title: str = ""
    labels: Table[Term] = {}
    aliases: Table[list[Term]] = {}
    statements: Table[list[_Statement]] = Field(
        default={}, validation_alias=AliasChoices("statements", "claims")
    )

    def item_ids(self, property_id: str) -> list[str]:
        """List the items that a property names."""
        return list(filter(None, (_item_id(s.mainsnak) for s in self._ranked(property_id))))

    def text(self, property_id: str) -> str:
        """Give a property's best value, where that is a string."""
        values = (statement.mainsnak.datavalue.value for statement in self._ranked(property_id))
        return next((value for value in values if isinstance(value, str)), "")

    def date(self, property_id: str) -> str:
        """Give a property's best date, as exactly as it is known: "1890s" or "circa 1890-05"."""
        for statement in self._ranked(property_id):
            qualifiers = {key: snaks[0] for key, snaks in statement.qualifiers.items() if snaks}
            for bounds in _BOUNDS:
                first, last = (_date(qualifiers.get(key, _Snak())) for key in bounds)
                if first and last:
                    return f"between {first} and {last}"
                if first or last:
                    return f"after {first}" if first else f"before {last}"
            if date := _date(statement.mainsnak):
                is_rough = _CIRCA in map(_item_id, statement.qualifiers.get(_SOURCING, []))
                return f"circa {date}" if is_rough else date
        return ""

    def _ranked(self, property_id: str) -> list[_Statement]:
        standing = (s for s in self.statements.get(property_id, []) if s.rank != "deprecated")
        return sorted(standing, key=lambda statement: statement.rank != "preferred")


def to_item(item_id: str, entity: WikibaseEntity, languages: Sequence[str], url: str) -> Item:
    """Make an item, with its names in the first of `languages` that has a label."""
    language = next((code for code in languages if code in entity.labels), "")
    label = entity.labels.get(language, Term(language="", value=""))
    return Item(
        id=item_id,
        label=label.value,
        # "mul" marks a name that is the same in every language.
        language=languages[0] if label.language == "mul" else label.language,
        aliases=tuple(alias.value for alias in entity.aliases.get(language, [])),
        kind=_kind(entity),
        url=url,
        image=entity.text(_IMAGE),
        commons_category=entity.text(_COMMONS_CATEGORY),
    )


def _kind(entity: WikibaseEntity) -> ItemKind:
    classes = set(entity.item_ids(_INSTANCE_OF))
    if _HUMAN in classes:
        return "person"
    if classes & _ORGANISATION_CLASSES:
        return "organisation"
    if _COORDINATES in entity.statements:
        return "place"
    return "organisation" if entity.statements.keys() & _ORGANISATION_PROPERTIES else ""


def _item_id(snak: _Snak) -> str:
    value = snak.datavalue.value
    if not isinstance(value, Mapping):
        return ""
    item_id = str(value.get("id") or f"Q{value.get('numeric-id')}")
    return item_id if ITEM_ID.fullmatch(item_id) else ""


def _date(snak: _Snak) -> str:
    """Write a date of our era that is known to the decade or better."""
    value = snak.datavalue.value
    if not isinstance(value, Mapping) or not isinstance(precision := value.get("precision"), int):
        return ""
    day = re.match(r"\+0*(\d{4}-\d\d-\d\d)T", str(value.get("time")))
    if day and precision == _DECADE:
        return f"{day[1][:3]}0s".lstrip("0")
    length = _DATE_LENGTHS.get(min(precision, max(_DATE_LENGTHS)))
    return day[1][:length].lstrip("0") if day and length else ""
