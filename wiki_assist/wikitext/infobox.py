"""The lead's infobox, and what it calls its image, caption and alt text."""

from dataclasses import dataclass, replace

from wiki_assist.wikitext.dialect import NAMES, WORDS, TemplateData
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.templates import INFOBOX, Name, Parameter, TemplateCall, documented_names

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
    return page.markup.comments(field.whole) if field else ""


def infobox_names(call: TemplateCall, data: TemplateData) -> InfoboxNames | None:
    """Find the names in TemplateData, else the built-in table, else the call's empty fields."""
    documented = documented_names(data)

    def meaning(group: list[str]) -> Name:
        return _within(call, documented.get(group[0]) or Name.of(group[0]))

    groups = [[name, *spec.aliases] for name, spec in data.items() if not spec.deprecated]
    if not any(_is_picture(meaning(group)) for group in groups):
        groups = [[name] for name in _BUILT_IN.get(call.name, ())]
    groups += [[name] for name in call.parameters if not data]
    if not (picture := next((group for group in groups if _is_picture(meaning(group))), None)):
        return None

    def written(group: list[str]) -> str:
        """Where the call already has the name or one of its aliases, that one."""
        return next((name for name in group if name in call.parameters), group[0])

    def field(role: str) -> str:
        place = meaning(picture).place
        fitting = [g for g in groups if (meaning(g).role, meaning(g).place) == (role, place)]
        return written(max(fitting, key=lambda group: meaning(group).is_sure, default=[""]))

    return InfoboxNames(call.name, written(picture), field("caption"), field("alt"))


def _picture_fields(call: TemplateCall) -> list[Parameter]:
    return [p for p in call.parameters.values() if _is_picture(_within(call, Name.of(p.name)))]


def _within(call: TemplateCall, name: Name) -> Name:
    """In a ship's infobox, `Ship image` is the image."""
    return replace(name, topic=name.topic.difference(call.name.split()))


def _is_picture(name: Name) -> bool:
    plain = not name.role and name.topic <= {"static"} and name.number in ("", "1")
    return plain and bool(name.words & WORDS["main_picture"])
