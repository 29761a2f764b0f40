"""The images that a template call names: infoboxes, `{{Multiple image}}` and their kin."""

import re
from dataclasses import dataclass, replace

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.slots import FILE_EXTENSIONS, Field, FieldName, Kind, Use
from wiki_assist.wikitext.template_pairing import (
    MONTAGES,
    MULTIPLE_IMAGES,
    Name,
    missing_parameter,
    paired_parameter,
)
from wiki_assist.wikitext.template_parameters import Parameter, TemplateCall

_BARE_FILE = re.compile(
    rf"(?i)([^\[\]{{}}|<>\n/\x02]+\.(?:{FILE_EXTENSIONS}))\W?(?:\{{\{{!\}}\}}.*)?"
)
INFOBOX = re.compile(r"infobox|geobox|.*(?:taxo|species|virus|chem|drug|star)box|.* infobox")
_ONLY_MENTIONS_FILES = re.compile(
    r"cite |citation|webarchive|wayback|harv|sfn|commons|map caption|#(?!invoke)"
)
_ICON_TEMPLATE = re.compile(r"flag|.*icon|portal|listen|audio|spoken|rint|bs\b|location map")
_FLAG_TOPICS = frozenset(["flag"])
_SHARED_CAPTIONS = ("footer", "text", "foot_montage", "caption", "header", "title")
_GALLERIES = frozenset(["gallery", "image gallery"])


@dataclass(frozen=True)
class _Layout:
    file: tuple[str, ...]
    caption: tuple[str, ...]
    alt: tuple[str, ...] = ("alt",)


_CROP = [_Layout(("Image",), ("Description",), ("Alt",))]
_LAYOUTS = {
    "wide image": [_Layout(("image", "1"), ("3", "caption"))],
    "tall image": [_Layout(("image", "1"), ("4", "caption"))],
    "panorama": [_Layout(("image", "1"), ("caption",))],
    "plain image with caption": [_Layout(("image", "1"), ("caption", "2"))],
    "css image crop": _CROP,
    "css crop": _CROP,
    "double image": [_Layout(("2",), ("6",), ("8",)), _Layout(("4",), ("7",), ("9",))],
    "double image stack": [_Layout(("2",), ("5",), ("7",)), _Layout(("3",), ("6",), ("8",))],
    "triple image": [_Layout((f"{2 + 2 * n}",), (f"{8 + n}",), (f"{11 + n}",)) for n in range(3)],
}


@dataclass(frozen=True)
class Holder:
    """A template field that holds file links or another template: it lends them its caption."""

    kind: Kind
    caption: Field | None
    expects_caption: bool


class TemplateImages:
    def __init__(self, call: TemplateCall, dialect: Dialect, filled: set[str]) -> None:
        """`filled` names the parameters that hold an image as a link or a nested template."""
        self._call = call
        self._files = {
            parameter.name: file
            for parameter in call.parameters.values()
            if (bare := _BARE_FILE.fullmatch(parameter.text))
            and not Name.of(parameter.name).role
            and (file := dialect.file_name(bare[1]))
        }
        if _ONLY_MENTIONS_FILES.match(call.name):
            self._files = {}
        self._images = [
            p for p in call.parameters.values() if p.name in filled or p.name in self._files
        ]
        self._kind: Kind = "infobox" if INFOBOX.match(call.name) else "template"

    def uses(self) -> list[Use]:
        """One for each bare file name."""
        return [self._use(self._call.parameters[name], file) for name, file in self._files.items()]

    def holder(self, parameter: Parameter) -> Holder | None:
        if self._call.name == "image frame" and (caption := self._call.first_of("caption")):
            return Holder("template", caption.field(), True)
        name = Name.of(parameter.name)
        if self._kind != "infobox" or name.role or parameter not in self._images:
            return None
        paired = paired_parameter(self._call, parameter, "caption", self._images)
        if not paired and not name.words & {"image", "photo", "cover", "logo", "map", "screenshot"}:
            return None
        return Holder("infobox", self._named_field(parameter, "caption"), False)

    def _use(self, image: Parameter, file: str) -> Use:
        call = self._call
        use = Use(file, self._kind, image.value.start)
        if _ICON_TEMPLATE.match(call.name):
            return replace(use, skip_reason="flag" if "flag" in call.name else "icon")
        if layout := self._layout(image):
            return replace(
                use,
                caption_field=self._one_caption_for_two()
                or self._listed_field(image, layout.caption),
                alt_field=self._listed_field(image, layout.alt),
                expects_caption=True,
            )
        if image.name.isdecimal():
            return replace(use, skip_reason=f"placed by the template “{call.name}”")
        if Name.of(image.name).topic & _FLAG_TOPICS and self._kind == "infobox":
            return replace(use, skip_reason="flag")
        caption, alt = self._named_field(image, "caption"), self._named_field(image, "alt")
        several = call.name in MULTIPLE_IMAGES | MONTAGES
        shared = call.first_of(*_SHARED_CAPTIONS) if several else None
        uncaptioned = not caption or caption.start == caption.end
        if shared and uncaptioned and (shared.text or call.name in MONTAGES):
            caption = shared.field(shared=True)
        elif call.name in MONTAGES:
            caption = replace(call.new_field("text", call.all[-1]), shared=True)
        return replace(use, caption_field=caption, alt_field=alt, expects_caption=several)

    def _layout(self, image: Parameter) -> _Layout | None:
        if self._call.name in _GALLERIES and image.name.isdecimal():
            number = sum(name.isdecimal() and int(name) <= int(image.name) for name in self._files)
            following = str(int(image.name) + 1)
            caption = () if following in self._files else (following,)
            return _Layout((image.name,), caption, (f"alt{number}",))
        return next(
            (lay for lay in _LAYOUTS.get(self._call.name, []) if image.name in lay.file), None
        )

    def _one_caption_for_two(self) -> Field | None:
        if self._call.name != "double image":
            return None
        left, right = self._call.first_of("6"), self._call.first_of("7")
        return (
            left.field(shared=True) if left and left.text and not (right and right.text) else None
        )

    def _listed_field(self, image: Parameter, names: tuple[str, ...]) -> Field:
        if found := self._call.first_of(*names):
            return found.field()
        if not names:  # a gallery's image with no caption between it and the next
            return Field(image.whole.end, image.whole.end, "positional", "|")
        last = image if self._call.name in _GALLERIES else self._call.all[-1]
        return self._call.new_field(names[0], last)

    def _named_field(self, image: Parameter, role: FieldName) -> Field | None:
        if paired := paired_parameter(self._call, image, role, self._images):
            return paired.field()
        missing = missing_parameter(self._call, image, role)
        return missing and self._call.new_field(missing[0], image, missing[1])
