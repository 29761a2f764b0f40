"""Which parameter of a template holds an image's caption or alt text, judged by their names."""

import re

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.parameter_names import Name, documented_names, is_local
from wiki_assist.wikitext.slots import FieldName
from wiki_assist.wikitext.template_parameters import Parameter, TemplateCall

MONTAGES = frozenset(["photomontage", "photo montage"])
MULTIPLE_IMAGES = frozenset(
    ["multiple image", "multiple images", "multi image", "multipleimage", "mim", "image array"]
)
# The usual caption parameter, by the image's parameter or by the wiki's language and that.
_LOCAL_CAPTIONS = {
    "Bild": "Bildbeschreibung",
    "imagen": "pie de imagen",
    "画像": "画像の説明",
    "fr:image": "légende",
}
# Templates that do not call the first image's fields `caption` and `alt`.
_IMAGE_PREFIXED = re.compile(
    r"(automatic )?taxobox|\w*speciesbox|virusbox|infobox (company|settlement|city|aircraft.*)"
)
_CAPTIONED_TOPICS = frozenset(["logo", "map", "range", "static"])
_UNSURE = "The template has no such field yet. Use “Show preview” on the wiki to see that it shows."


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
        language = self._dialect.language
        if local := _LOCAL_CAPTIONS.get(image.name) or _LOCAL_CAPTIONS.get(
            f"{language}:{image.name}"
        ):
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
