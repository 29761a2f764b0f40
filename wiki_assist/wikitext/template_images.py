"""The images that a template call names: infoboxes, `{{Multiple image}}` and their kin."""

import re
from dataclasses import dataclass, replace

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import Span
from wiki_assist.wikitext.slots import FILE_EXTENSIONS, Field, FieldName, Kind, Use
from wiki_assist.wikitext.template_fields import MONTAGES, MULTIPLE_IMAGES, Pairing, is_local
from wiki_assist.wikitext.template_parameters import Parameter, TemplateCall

_BARE_FILE = re.compile(
    rf"(?i)([^\[\]{{}}|<>\n/\x02]+\.(?:{FILE_EXTENSIONS}))\W?(?:\{{\{{!\}}\}}.*)?"
)
_LONGEST_VALUE = 1000
INFOBOX = re.compile(
    r"infobox|geobox|.*(?:taxo|species|virus|chem|drug|star)box|.* infobox|"
    r"ficha de |info/|карточка|картка|基礎情報"
)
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
_ONE_IMAGE = frozenset(name for name, layouts in _LAYOUTS.items() if len(layouts) == 1)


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
        self._pairing = Pairing(call, dialect)
        self._files = {
            parameter.name: file
            for parameter in call.parameters.values()
            if (bare := _BARE_FILE.fullmatch(parameter.text[:_LONGEST_VALUE]))
            # In Russian and Ukrainian, one word means both "caption" and "signature".
            and (is_local(parameter.name) or not self._pairing.name(parameter).role)
            and (file := dialect.file_name(bare[1]))
        }
        if _ONLY_MENTIONS_FILES.match(call.name):
            self._files = {}
        self._images = {
            name: parameter
            for name, parameter in call.parameters.items()
            if name in self._files or (name in filled and not self._pairing.name(parameter).role)
        }
        self._pairing.pair(list(self._images.values()))
        numbered = sorted((name for name in self._files if name.isdecimal()), key=int)
        self._numbers = {name: number for number, name in enumerate(numbered, 1)}
        self._kind: Kind = "infobox" if INFOBOX.match(call.name) else "template"

    def uses(self) -> list[Use]:
        """Make a use of each bare file name."""
        return [self._use(self._call.parameters[name], file) for name, file in self._files.items()]

    def holder(self, parameter: Parameter) -> Holder | None:
        if self._call.name == "image frame" and (caption := self._call.first_of("caption")):
            return Holder("template", caption.field(), True)
        name = self._pairing.name(parameter)
        if self._kind != "infobox" or self._images.get(parameter.name) is not parameter:
            return None
        paired = self._pairing.present(parameter, "caption")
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
                caption_field=self._one_caption_for_two() or self._own_or_shared(image, layout),
                alt_field=self._listed_field(image, layout.alt),
                expects_caption=True,
                whole=Span(call.node.start, call.node.end) if call.name in _ONE_IMAGE else None,
            )
        if image.name.isdecimal():
            return replace(use, skip_reason=f"placed by the template “{call.name}”")
        if self._pairing.name(image).topic & _FLAG_TOPICS and self._kind == "infobox":
            return replace(use, skip_reason="flag")
        caption, alt = self._named_field(image, "caption"), self._named_field(image, "alt")
        several = call.name in MULTIPLE_IMAGES | MONTAGES
        shared = call.first_of(*_SHARED_CAPTIONS) if several else None
        uncaptioned = not caption or caption.start == caption.end
        if shared and uncaptioned and (shared.text or call.name in MONTAGES):
            caption = shared.field(shared=True)
        elif call.name in MONTAGES:
            caption = replace(call.new_field("text", call.all[-1]), shared=True)
        # Other templates may show an error for an empty parameter.
        whole = image.value if self._kind == "infobox" or call.name in MULTIPLE_IMAGES else None
        return replace(
            use, caption_field=caption, alt_field=alt, expects_caption=several, whole=whole
        )

    def _layout(self, image: Parameter) -> _Layout | None:
        if self._call.name in _GALLERIES and image.name.isdecimal():
            following = str(int(image.name) + 1)
            caption = () if following in self._files else (following,)
            return _Layout((image.name,), caption, (f"alt{self._numbers[image.name]}",))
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

    def _own_or_shared(self, image: Parameter, layout: _Layout) -> Field:
        """Give a gallery's image with no caption of its own the gallery's footer or title."""
        own = self._listed_field(image, layout.caption)
        shared = self._call.first_of(*_SHARED_CAPTIONS) if self._call.name in _GALLERIES else None
        return shared.field(shared=True) if shared and shared.text and own.start == own.end else own

    def _listed_field(self, image: Parameter, names: tuple[str, ...]) -> Field:
        if found := self._call.first_of(*names):
            return found.field()
        if not names:  # a gallery's image with no caption between it and the next
            return Field(image.whole.end, image.whole.end, "positional", "|")
        last = image if self._call.name in _GALLERIES else self._call.all[-1]
        return self._call.new_field(names[0], last)

    def _named_field(self, image: Parameter, role: FieldName) -> Field | None:
        if paired := self._pairing.present(image, role):
            return paired.field()
        missing = self._pairing.missing(image, role)
        return missing and self._call.new_field(missing[0], image, missing[1])
