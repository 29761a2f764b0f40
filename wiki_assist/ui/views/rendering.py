"""Renders the macros of templates/screen, and holds what one round has drawn."""

import json
from dataclasses import dataclass, field
from typing import Any

from wiki_assist.reports.rendering import templates
from wiki_assist.ui.highlighting import passages_of, pieces_of

_screen_templates = templates.overlay()
_screen_templates.filters = templates.filters | {
    "caption_pieces": pieces_of,
    "passages": passages_of,
    "json": json.dumps,
}


@dataclass
class Screen:
    regions: dict[str, str] = field(default_factory=dict)
    """HTML, by its element's id less "wa-". A region that is left out stays as it is."""
    modes: dict[str, str] = field(default_factory=dict)
    """Data attributes of the whole app, by which the style sheet shows and hides."""
    form: dict[str, Any] | None = None
    marks: dict[str, Any] = field(default_factory=lambda: {"images": [], "sections": []})
    busy: str = ""

    def draw(self, region: str, macro: str, *arguments: Any, **named: Any) -> None:
        self.regions[region] = render(macro, *arguments, **named)


def render(name: str, *arguments: Any, **named: Any) -> str:
    """Render the macro `TEMPLATE.MACRO`."""
    template, macro = name.split(".")
    module = _screen_templates.get_template(f"screen/{template}.html").module
    return str(getattr(module, macro)(*arguments, **named)).strip()
