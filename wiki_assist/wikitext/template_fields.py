"""What a template's parameters mean by their names, and which hold an image's caption and alt."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from wiki_assist.wikitext.dialect import NAMES, Dialect
from wiki_assist.wikitext.slots import FieldName
from wiki_assist.wikitext.template_parameters import Parameter, TemplateCall

TemplateData = Mapping[str, Mapping[str, Any]]

_ROLES: dict[str, FieldName] = {
    **dict.fromkeys(["caption", "capt", "cap"], "caption"),
    **dict.fromkeys(["alt", "alttext"], "alt"),
}
# These name a caption only beside a word for a picture: `map_notes` is one, and `notes` is not.
_NOTES = frozenset(["notes", "note", "title", "description", "desc", "descr", "legend", "text"])
_PICTURES = frozenset(["image", "img", "photo", "picture", "map", "logo", "screenshot"])
# Words that mean "the picture" and so tell no two pictures apart.
_GENERIC = frozenset(
    "image img file name filename photo picture pic skyline cover screenshot text main".split()
)
_SYNONYMS = {"coa": "coat", "arms": "coat", "of": "coat", "sig": "signature"}
_LOCAL_WORDS: dict[str, str] = NAMES["local_words"]
_IN_ENGLISH = {word: english for english, words in _LOCAL_WORDS.items() for word in words.split()}
_COMPOUND = re.compile(
    r"(image(?=[a-z])(?!ns?\b|n[\d_]|m\b)|[a-z](?=caption|beschreibung|unterschrift)|"
    r"(?:logo|map|photo)(?=alt|file|name)|bild(?=text|legende)|画像|の|国旗|.(?=説明))"
)
MONTAGES = frozenset(["photomontage", "photo montage"])
MULTIPLE_IMAGES = frozenset(
    ["multiple image", "multiple images", "multi image", "multipleimage", "mim", "image array"]
)
_LOCAL_CAPTIONS: dict[str, str] = NAMES["local_captions"]
# Templates that do not call the first image's fields `caption` and `alt`.
_IMAGE_PREFIXED = re.compile(
    r"(automatic )?taxobox|\w*speciesbox|virusbox|infobox (company|settlement|city|aircraft.*)"
)
_CAPTIONED_TOPICS = frozenset(["logo", "map", "range", "static"])
_UNSURE = "The template has no such field yet. Use “Show preview” on the wiki to see that it shows."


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
        if not role and named & _NOTES and (named & _PICTURES or name.endswith("の説明")):
            named -= _NOTES
            return cls(frozenset(named - _GENERIC), number, "caption", frozenset(named), False)
        return cls(frozenset(named - _GENERIC), number, role, frozenset(named))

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
    has_main_image = any(_is_file(spec) and not Name.of(key).topic for key, spec in data.items())
    for key, spec in data.items():
        spellings = [key, *spec.get("aliases", [])]
        label = spec.get("label") or {}
        labels = label.values() if isinstance(label, Mapping) else [label]
        meanings = [Name.of(str(text)) for text in (*spellings, *labels)]
        name = meanings[0]
        if not _is_file(spec):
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


def _is_file(spec: Mapping[str, Any]) -> bool:
    return spec.get("type") == "wiki-file-name"


class Pairing:
    """Pairs each image of one template call with its caption and alt text."""

    def __init__(self, call: TemplateCall, dialect: Dialect) -> None:
        self._call = call
        self._dialect = dialect
        self._documented = documented_names(dialect.template_data.get(call.name, {}))
        self._pairs: dict[tuple[str, FieldName], Parameter] = {}

    def name(self, parameter: Parameter) -> Name:
        return self._documented.get(parameter.name) or Name.of(parameter.name)

    def pair(self, images: list[Parameter]) -> None:
        """Give each caption and alt parameter to the image whose name it fits best."""
        rivals: dict[object, dict[Name, Parameter]] = {}
        for image in images:
            name = self.name(image)
            rivals.setdefault(name.place, {}).setdefault(name, image)
        taken = {image.name for image in images}
        merits: dict[tuple[str, FieldName], tuple[bool, bool, int]] = {}
        for parameter in self._call.parameters.values():
            name = self.name(parameter)
            if not name.role or name.place not in rivals or parameter.name in taken:
                continue
            fits = {rival: _fit(rival, name) for rival in rivals[name.place]}
            best = max(fits, key=fits.__getitem__)
            key = (rivals[name.place][best].name, name.role)
            merit = (bool(parameter.text), name.is_sure, fits[best])
            if fits[best] and (key not in merits or merit > merits[key]):
                merits[key], self._pairs[key] = merit, parameter

    def present(self, image: Parameter, role: FieldName) -> Parameter | None:
        return self._pairs.get((image.name, role))

    def missing(self, image: Parameter, role: FieldName) -> tuple[str, str] | None:
        """Name a field that is not there yet, with a note unless that name is certain.

        It is None where the template is not known to have one, as for a seal or a signature.
        """
        if image.name in self._documented:
            wanted = (role, self.name(image).place)
            names = (
                key for key, name in self._documented.items() if (name.role, name.place) == wanted
            )
            return next(((key, "") for key in names if key not in self._call.parameters), None)
        in_language = f"{self._dialect.language}:{image.name}"
        if local := _LOCAL_CAPTIONS.get(image.name) or _LOCAL_CAPTIONS.get(in_language):
            return (local, _UNSURE) if role == "caption" else None
        in_english = self._dialect.is_english and not is_local(image.name)
        if in_english or self._call.name in MULTIPLE_IMAGES | MONTAGES:
            return _english_name(self._call, image, role)
        return None


def _fit(image: Name, field: Name) -> int:
    if "photo" in field.words and "photo" not in image.words:
        return 0
    return 1 + 4 * (image.number == field.number) + len(image.words & field.words)


def _english_name(call: TemplateCall, image: Parameter, role: FieldName) -> tuple[str, str] | None:
    name = Name.of(image.name)
    if call.name in MULTIPLE_IMAGES | MONTAGES:
        return f"{role}{name.number}", _UNSURE if call.name in MONTAGES else ""
    if not name.topic <= _CAPTIONED_TOPICS:
        return None
    if call.name == "chembox":
        return f"Image{role.capitalize()}{name.number}", _UNSURE
    if _IMAGE_PREFIXED.fullmatch(call.name) and not name.topic:
        return f"image{name.number}_{role}", _UNSURE
    if not name.topic and "photo" not in name.words:
        label = f"{role}{name.number}"
        return label.capitalize() if image.name[0].isupper() else label, _UNSURE
    stem = re.sub(r"^image_(?=[a-z])|_name$", "", image.name)
    return f"{stem}{' ' if ' ' in stem else '_'}{role}", _UNSURE
