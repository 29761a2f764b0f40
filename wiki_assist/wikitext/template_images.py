"""The images that a template call names: infoboxes, `{{Multiple image}}` and their kin."""

import re
from dataclasses import replace

from wiki_assist.wikitext.dialect import NAMES, WORDS, Dialect
from wiki_assist.wikitext.markup import Span
from wiki_assist.wikitext.slots import FILE_EXTENSIONS, Field, FieldName, ImageSlot, Kind
from wiki_assist.wikitext.templates import (
    INFOBOX,
    Name,
    Parameter,
    TemplateCall,
    documented_names,
    is_local,
)

_BARE_FILE = re.compile(
    rf"(?i)([^\[\]{{}}|<>\n/\x02]+\.(?:{FILE_EXTENSIONS}))\W?(?:\{{\{{!\}}\}}.*)?"
)
_LONGEST_VALUE = 1000
_ONLY_MENTIONS_FILES = re.compile(
    r"cite |citation|webarchive|wayback|harv|sfn|commons|map caption|#(?!invoke)"
)
_ICON_TEMPLATE = re.compile(r"flag|.*icon|portal|listen|audio|spoken|rint|bs\b|location map")
# Templates that do not call the first image's fields `caption` and `alt`.
_IMAGE_PREFIXED = re.compile(
    r"(automatic )?taxobox|\w*speciesbox|virusbox|infobox (company|settlement|city|aircraft.*)"
)
_SHARED_CAPTIONS = ("footer", "text", "foot_montage", "caption", "header", "title")
_UNSURE = "The template has no such field yet. Use “Show preview” on the wiki to see that it shows."


class TemplateImages:
    """Pairs each image of one template call with its caption and alt text."""

    def __init__(self, call: TemplateCall, dialect: Dialect, filled: set[str]) -> None:
        """`filled` names the parameters that hold an image as a link or a nested template."""
        self._call = call
        self._dialect = dialect
        self._kind: Kind = "infobox" if INFOBOX.match(call.name) else "template"
        self._is_montage = call.name in WORDS["montages"]
        self._is_for_several = self._is_montage or call.name in WORDS["multiple_images"]
        self._documented = documented_names(dialect.template_data.get(call.name, {}))
        self._files = {
            name: file
            for name, parameter in call.parameters.items()
            if (bare := _BARE_FILE.fullmatch(parameter.text[:_LONGEST_VALUE]))
            and not _ONLY_MENTIONS_FILES.match(call.name)
            # In Russian and Ukrainian, one word means both "caption" and "signature".
            and (is_local(name) or not self._meaning(name).role)
            and (file := dialect.file_name(bare[1]))
        }
        self._images = {*self._files, *(name for name in filled if not self._meaning(name).role)}
        self._pairs = self._pair()
        numbered = sorted(filter(str.isdecimal, self._files), key=int)
        self._numbers = {name: number for number, name in enumerate(numbered, 1)}

    def uses(self) -> list[ImageSlot]:
        """Make a use of each bare file name."""
        return [self._use(self._call.parameters[name], file) for name, file in self._files.items()]

    def held(self, parameter: Parameter, uses: list[ImageSlot]) -> list[ImageSlot]:
        """Lend the parameter's caption to the images inside it that have none of their own."""
        call, name = self._call, parameter.name
        is_picture = (name, "caption") in self._pairs or self._meaning(name).words & WORDS["shown"]
        is_in_force = name in self._images and call.parameters[name] is parameter
        if framed := call.name == "image frame" and call.first_of("caption"):
            caption: Field | None = framed.field()
        elif self._kind == "infobox" and is_picture and is_in_force:
            caption = self._named_field(parameter, "caption")
        else:
            return uses
        caption = caption and replace(caption, shared=sum(not u.skip_reason for u in uses) > 1)
        if framed and len(uses) == 1 and uses[0].whole == parameter.value and uses[0].options:
            uses = [replace(uses[0], whole=Span(call.node.start, call.node.end))]
        return [
            use
            if use.kind != "inline" and _has_text(use.caption_field)
            else replace(use, kind=self._kind, caption_field=caption, expects_caption=bool(framed))
            for use in uses
        ]

    def _meaning(self, name: str) -> Name:
        return self._documented.get(name) or Name.of(name)

    def _pair(self) -> dict[tuple[str, FieldName], Parameter]:
        """Give each caption and alt parameter to the image whose name it fits best."""
        rivals: dict[object, dict[Name, str]] = {}
        for image in filter(self._images.__contains__, self._call.parameters):
            name = self._meaning(image)
            rivals.setdefault(name.place, {}).setdefault(name, image)
        pairs, merits = {}, dict[tuple[str, FieldName], tuple[bool, bool, int]]()
        for parameter in self._call.parameters.values():
            name = self._meaning(parameter.name)
            if not name.role or name.place not in rivals or parameter.name in self._images:
                continue
            fits = {image: _fit(rival, name) for rival, image in rivals[name.place].items()}
            best = max(fits, key=fits.__getitem__)
            key, merit = (best, name.role), (bool(parameter.text), name.is_sure, fits[best])
            if fits[best] and (key not in merits or merit > merits[key]):
                merits[key], pairs[key] = merit, parameter
        return pairs

    def _use(self, image: Parameter, file: str) -> ImageSlot:
        call, use = self._call, ImageSlot(file, self._kind, image.value.start)
        if _ICON_TEMPLATE.match(call.name):
            return replace(use, skip_reason="flag" if "flag" in call.name else "icon")
        layouts = NAMES["layouts"].get(call.name, [])
        if layout := next((one for one in layouts if image.name in one["file"]), None):
            caption, alt = (self._listed_field(layout[role]) for role in ("caption", "alt"))
            # The first caption of two pictures is shared if the second has none.
            first = call.first_of("6") if call.name == "double image" else None
            if first and first.text and not _has_text(self._listed_field(["7"])):
                caption = first.field(shared=True)
            whole = Span(call.node.start, call.node.end) if len(layouts) == 1 else None
            return ImageSlot(file, self._kind, use.position, caption, alt, True, whole=whole)
        if image.name.isdecimal():
            if call.name in WORDS["galleries"]:
                return self._in_gallery(image, use)
            return replace(use, skip_reason=f"placed by the template “{call.name}”")
        if "flag" in self._meaning(image.name).topic and self._kind == "infobox":
            return replace(use, skip_reason="flag")
        own, text = self._named_field(image, "caption"), self._named_field(image, "alt")
        several = self._is_for_several
        shared = call.first_of(*_SHARED_CAPTIONS) if several else None
        if shared and not _has_text(own) and (shared.text or self._is_montage):
            own = shared.field(shared=True)
        elif self._is_montage:
            own = replace(call.new_field("text", call.all[-1]), shared=True)
        # Other templates may show an error for an empty parameter.
        can_be_empty = self._kind == "infobox" or call.name in WORDS["multiple_images"]
        whole = image.value if can_be_empty else None
        return replace(use, caption_field=own, alt_field=text, expects_caption=several, whole=whole)

    def _in_gallery(self, image: Parameter, use: ImageSlot) -> ImageSlot:
        """An image's caption follows it. Without one, it has the gallery's footer or title."""
        following = str(int(image.name) + 1)
        caption = self._listed_field([following], image)
        if following in self._files:
            caption = Field(image.whole.end, image.whole.end, "positional", "|")
        shared = self._call.first_of(*_SHARED_CAPTIONS)
        if shared and shared.text and not _has_text(caption):
            caption = shared.field(shared=True)
        alt = self._listed_field([f"alt{self._numbers[image.name]}"], image)
        return replace(use, caption_field=caption, alt_field=alt, expects_caption=True)

    def _listed_field(self, names: list[str], after: Parameter | None = None) -> Field:
        if found := self._call.first_of(*names):
            return found.field()
        return self._call.new_field(names[0], after or self._call.all[-1])

    def _named_field(self, image: Parameter, role: FieldName) -> Field | None:
        """Give the field, or a new one. A template may have none, as for a seal or a signature."""
        call, place = self._call, self._meaning(image.name).place
        if paired := self._pairs.get((image.name, role)):
            return paired.field()
        if image.name in self._documented:
            known = (k for k, n in self._documented.items() if (n.role, n.place) == (role, place))
            name = next((key for key in known if key not in call.parameters), "")
        else:
            name = self._guessed_name(image.name, role)
        is_sure = image.name in self._documented or call.name in WORDS["multiple_images"]
        return call.new_field(name, image, "" if is_sure else _UNSURE) if name else None

    def _guessed_name(self, image: str, role: FieldName) -> str:
        name, template, local = Name.of(image), self._call.name, NAMES["local_captions"]
        if caption := local.get(image) or local.get(f"{self._dialect.language}:{image}"):
            return str(caption) if role == "caption" else ""
        if self._is_for_several:
            return f"{role}{name.number}"
        if is_local(image) or not (self._dialect.is_english and name.topic <= WORDS["captioned"]):
            return ""
        if template == "chembox":
            return f"Image{role.capitalize()}{name.number}"
        if _IMAGE_PREFIXED.fullmatch(template) and not name.topic:
            return f"image{name.number}_{role}"
        if not name.topic and "photo" not in name.words:
            return f"{role.capitalize() if image[0].isupper() else role}{name.number}"
        stem = re.sub(r"^image_(?=[a-z])|_name$", "", image)
        return f"{stem}{' ' if ' ' in stem else '_'}{role}"


def _has_text(field: Field | None) -> bool:
    return bool(field and field.start < field.end)


def _fit(image: Name, field: Name) -> int:
    if "photo" in field.words and "photo" not in image.words:
        return 0
    return 1 + 4 * (image.number == field.number) + len(image.words & field.words)
