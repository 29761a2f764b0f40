"""The lead's infobox, and what it calls its image, caption and alt text."""

import re
from dataclasses import dataclass, replace

from wiki_assist.wikitext.dialect import NAMES
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.template_fields import Name, TemplateData, documented_names
from wiki_assist.wikitext.template_images import INFOBOX
from wiki_assist.wikitext.template_parameters import Parameter, TemplateCall

_PICTURE_WORDS = frozenset("image img photo picture skyline cover screenshot".split())
_BUILT_IN = {box: names.split() for names, boxes in NAMES["infoboxes"].items() for box in boxes}


@dataclass(frozen=True)
class InfoboxNames:
    """A name is empty where the template is not known to have that field."""

    template: str
    image: str
    caption: str = ""
    alt: str = ""


def lead_infobox(page: Page) -> TemplateCall | None:
    """Find the lead's first infobox. Of one in several parts, find the part for the picture."""
    lead = (n for n in page.markup.nodes if n.kind == "template" and n.start < page.sections[0].end)
    calls = (TemplateCall(page.markup, node) for node in lead)
    boxes = [call for call in calls if INFOBOX.match(call.name)]
    if boxes and (boxes[0].name.endswith("begin") or page.markup.is_in_table(boxes[0].node.start)):
        return next(filter(_picture_fields, boxes), boxes[0])
    return boxes[0] if boxes else None


def has_picture(call: TemplateCall) -> bool:
    """Tell whether an image field has any value: a name, a link or a montage."""
    return any(parameter.text for parameter in _picture_fields(call))


def field_comment(call: TemplateCall, names: InfoboxNames, page: Page) -> str:
    field = call.parameters.get(names.image)
    return comments_in(page.wikitext[field.whole.start : field.whole.end]) if field else ""


def comments_in(wikitext: str) -> str:
    return " ".join(" ".join(re.findall(r"(?s)<!--(.*?)(?:-->|\Z)", wikitext)).split())


def infobox_names(call: TemplateCall, data: TemplateData) -> InfoboxNames | None:
    """Find the names in TemplateData, else the built-in table, else the call's empty fields."""
    documented = documented_names(data)

    def meaning(group: list[str]) -> Name:
        return _within(call, documented.get(group[0]) or Name.of(group[0]))

    groups = [
        [name, *spec.get("aliases", [])]
        for name, spec in data.items()
        if not spec.get("deprecated")
    ]
    if not any(_is_picture(meaning(group)) for group in groups):
        groups = [[name] for name in _BUILT_IN.get(call.name, ())]
    pictures = [group for group in groups if _is_picture(meaning(group))]
    groups += [[name] for name in call.parameters if not data]
    pictures = pictures or [group for group in groups if _is_picture(meaning(group))]
    if not pictures:
        return None

    def written(choices: list[list[str]]) -> str:
        """Where the call already has one of the names or aliases, that one."""
        present = (name for group in choices for name in group if name in call.parameters)
        return next(present, choices[0][0] if choices else "")

    image = meaning(pictures[0])
    surest_first = sorted(groups, key=lambda group: not meaning(group).is_sure)
    caption, alt = (
        written([g for g in surest_first if _belongs(meaning(g), role, image)][:1])
        for role in ("caption", "alt")
    )
    return InfoboxNames(call.name, written(pictures[:1]), caption, alt)


def _belongs(name: Name, role: str, image: Name) -> bool:
    return name.role == role and name.topic == image.topic and name.number in ("", "1")


def _picture_fields(call: TemplateCall) -> list[Parameter]:
    return [p for p in call.parameters.values() if _is_picture(_within(call, Name.of(p.name)))]


def _within(call: TemplateCall, name: Name) -> Name:
    """In a ship's infobox, `Ship image` is the image."""
    return replace(name, topic=name.topic.difference(call.name.split()))


def _is_picture(name: Name) -> bool:
    plain = not name.role and name.topic <= {"static"} and name.number in ("", "1")
    return plain and bool(name.words & _PICTURE_WORDS)
