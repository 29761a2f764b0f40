"""Which parameter of a template holds an image's caption or alt text, judged by their names."""

import re
from dataclasses import dataclass
from functools import lru_cache

from wiki_assist.wikitext.slots import FieldName
from wiki_assist.wikitext.template_parameters import Parameter, TemplateCall

_ROLES: dict[str, FieldName] = {
    **dict.fromkeys(["caption", "capt", "cap"], "caption"),
    **dict.fromkeys(["alt", "alttext"], "alt"),
}
# Words that mean "the picture" and so tell no two pictures apart.
_GENERIC = frozenset(
    "image img file name filename photo picture pic skyline cover screenshot text main".split()
)
_SYNONYMS = {"coa": "coat", "arms": "coat", "of": "coat", "sig": "signature"}
_COMPOUND = re.compile(r"(image(?=[a-z])|[a-z](?=caption)|(?:logo|map|photo)(?=alt|file|name))")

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

    @classmethod
    @lru_cache(maxsize=4096)
    def of(cls, name: str) -> "Name":
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
        words = re.findall(r"\d+[a-z]?(?![a-z])|\d+|[^\W\d_]+", _COMPOUND.sub(r"\1 ", spaced))
        number = "".join(word for word in words if word[0].isdigit())
        role = next((_ROLES[word] for word in words if word in _ROLES), None)
        named = {_SYNONYMS.get(w, w) for w in words if not w[0].isdigit() and w not in _ROLES}
        return cls(frozenset(named - _GENERIC), number, role, frozenset(named))


def paired_parameter(
    call: TemplateCall, image: Parameter, role: FieldName, images: list[Parameter]
) -> Parameter | None:
    """The parameter in that role whose name fits `image` better than any of the other `images`."""
    rivals = [Name.of(other.name) for other in images]
    mine = Name.of(image.name)
    fitting = []
    for parameter in call.parameters.values():
        name = Name.of(parameter.name)
        if name.role == role and (fit := _fit(mine, name)):
            best = max(range(len(rivals)), key=lambda index: _fit(rivals[index], name))
            if images[best] is image:
                fitting.append((bool(parameter.text), fit, parameter))
    return max(fitting, key=lambda entry: entry[:2])[2] if fitting else None


def _fit(image: Name, field: Name) -> int:
    if image.topic != field.topic or (image.number or "1") != (field.number or "1"):
        return 0
    if "photo" in field.words and "photo" not in image.words:
        return 0
    return 1 + 4 * (image.number == field.number) + len(image.words & field.words)


def missing_parameter(
    call: TemplateCall, image: Parameter, role: FieldName
) -> tuple[str, str] | None:
    """The name for a field that is not there yet, and a note unless that name is certain.

    None for a seal, a signature and the like: templates seldom have a field for those.
    """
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


MONTAGES = frozenset(["photomontage", "photo montage"])
MULTIPLE_IMAGES = frozenset(
    ["multiple image", "multiple images", "multi image", "multipleimage", "mim", "image array"]
)
