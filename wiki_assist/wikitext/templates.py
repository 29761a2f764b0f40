"""A template call's parameters: their places, what their names mean, and where a new one goes."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from wiki_assist.wikitext.dialect import NAMES, WORDS, TemplateData
from wiki_assist.wikitext.markup import Markup, Node, Span
from wiki_assist.wikitext.slots import Field, FieldName, Syntax

_MAX_INDENT = 100
_ROLES: dict[str, FieldName] = NAMES["roles"]
_SYNONYMS: dict[str, str] = NAMES["synonyms"]
_LOCAL_WORDS: dict[str, str] = NAMES["local_words"]
_IN_ENGLISH = {word: english for english, words in _LOCAL_WORDS.items() for word in words.split()}
_COMPOUND = re.compile(
    r"(image(?=[a-z])(?!ns?\b|n[\d_]|m\b)|[a-z](?=caption|beschreibung|unterschrift)|"
    r"(?:logo|map|photo)(?=alt|file|name)|bild(?=text|legende)|画像|の|国旗|.(?=説明))"
)
INFOBOX = re.compile(
    r"^(?:infobox|geobox|.*(?:taxo|species|virus|chem|drug|star)box|.* infobox|"
    r"ficha de |info/|карточка|картка|基礎情報)"
)


@dataclass(frozen=True)
class Parameter:
    name: str
    """As written; for a positional parameter, its number."""
    positional: bool
    whole: Span
    value: Span
    text: str
    """The value without comments."""

    def field(self, shared: bool = False) -> Field:
        syntax: Syntax = "positional" if self.positional else "named"
        return Field(self.value.start, self.value.end, syntax, shared=shared)


class TemplateCall:
    def __init__(self, markup: Markup, node: Node) -> None:
        self._markup = markup
        self.node = node
        name, *parts = node.parts()
        spaced = " ".join(markup.bare(name).replace("_", " ").split())
        self.title = re.sub(r"(?i)^template:", "", spaced)
        self.name = self.title.lower()
        self.all: list[Parameter] = []
        number = 0
        for part in parts:
            equals = markup.own_text(part, node.children_in(part)).find("=")
            number += equals < 0
            key = str(number) if equals < 0 else markup.bare(Span(part.start, part.start + equals))
            value = markup.trimmed(Span(part.start + equals + 1, part.end))
            self.all.append(Parameter(key, equals < 0, part, value, markup.bare(value)))
        # Of two parameters with one name, the wiki uses the last.
        self.parameters = {parameter.name: parameter for parameter in self.all}

    def first_of(self, *names: str) -> Parameter | None:
        """Find the first of these that has a value, else the first that is there."""
        present = [self.parameters[name] for name in names if name in self.parameters]
        return next((p for p in present if p.text), present[0] if present else None)

    def new_field(self, name: str, after: Parameter, note: str = "") -> Field:
        """Make the field for a new named parameter, laid out like the one that it follows."""
        written = self._markup.text[after.whole.start : after.whole.end]
        end = after.whole.start + len(written.rstrip())
        gap = written[len(written.rstrip()) :]
        if gap.count("\n") > 1:
            gap = "\n" + gap.rpartition("\n")[2]
        before = self._markup.text[max(0, after.whole.start - _MAX_INDENT) : after.whole.start - 1]
        indent = before.rpartition("\n")[2]
        if "\n" in gap and not indent.strip():
            gap = gap[: gap.index("\n") + 1] + indent
        if after.positional:
            # White space counts in a positional value, so none is moved.
            return Field(after.whole.end, after.whole.end, "named", f"|{name}=", note=note)
        key, _, value = written.partition("=")
        opening = key.removesuffix(key.lstrip())
        spaces = len(key) - len(key.rstrip(" "))
        label = name.ljust(len(after.name) + spaces if spaces > 1 else 0)
        if spaces and not label.endswith(" "):
            label += " "
        space = " " if value.startswith(" ") else ""
        return Field(end, end, "named", f"{gap}|{opening}{label}={space}", note=note)


@dataclass(frozen=True)
class Name:
    """A parameter's name, taken apart: `image_map2_caption` is map, 2, caption."""

    topic: frozenset[str]
    number: str
    role: FieldName | None
    words: frozenset[str]
    is_sure: bool = True
    """False where the role rests on a word such as "notes"."""

    @classmethod
    @lru_cache(maxsize=4096)
    def of(cls, name: str) -> "Name":
        name = name.replace("の説明", " の説明")
        spaced = _COMPOUND.sub(r"\1 ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower())
        written = re.findall(r"\d+[a-z]?(?![a-z])|\d+|[^\W\d_]+", spaced)
        words = [english for word in written if (english := _IN_ENGLISH.get(word, word))]
        number = "".join(word for word in words if word[0].isdigit())
        role = next((_ROLES[word] for word in words if word in _ROLES), None)
        named = {_SYNONYMS.get(w, w) for w in words if not w[0].isdigit() and w not in _ROLES}
        # In Japanese, any picture's field with "の説明" after it is its caption.
        is_of_a_picture = named & WORDS["pictures"] or name.endswith("の説明")
        if is_a_note := bool(not role and named & WORDS["notes"] and is_of_a_picture):
            role, named = "caption", named - WORDS["notes"]
        topic = frozenset(named - WORDS["generic"])
        return cls(topic, number, role, frozenset(named), not is_a_note)

    @property
    def place(self) -> tuple[frozenset[str], str]:
        """What an image's parameter shares with those of its caption and alt text."""
        return self.topic, self.number or "1"


def is_local(name: str) -> bool:
    """Tell whether a parameter is named in another language than English."""
    return not name.isascii() or any(w in _IN_ENGLISH for w in re.findall("[a-z]+", name.lower()))


def documented_names(data: TemplateData) -> dict[str, Name]:
    """Interpret each parameter and alias by all that the template's TemplateData calls it."""
    names: dict[str, Name] = {}
    main_topic: frozenset[str] = frozenset()
    files = {key for key, spec in data.items() if spec.type == "wiki-file-name"}
    has_main_image = any(not Name.of(key).topic for key in files)
    for key, spec in data.items():
        spellings = [key, *spec.aliases]
        meanings = [Name.of(text) for text in (*spellings, *(spec.label or {}).values())]
        name = meanings[0]
        if key not in files:
            name = next((meaning for meaning in meanings if meaning.role), name)
        elif not has_main_image and not name.topic & _LOCAL_WORDS.keys():
            main_topic = name.topic
            name, has_main_image = replace(Name.of("image"), number=name.number), True
        names |= dict.fromkeys(spellings, name)
    # Where the main image is called `view`, `view_alt` is the main image's too.
    return {
        key: replace(name, topic=frozenset()) if name.role and name.topic == main_topic else name
        for key, name in names.items()
    }
