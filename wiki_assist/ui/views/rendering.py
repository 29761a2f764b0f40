"""Renders the macros of templates/screen, and cuts captions into their highlighted pieces."""

import json
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from wiki_assist.captions.caption import Caption
from wiki_assist.evidence.citations import Citation
from wiki_assist.evidence.entities import Entity
from wiki_assist.reports.rendering import templates

_PASSAGE_LABELS = {
    "editor's words": "Your words",
    "description": "The file's description",
    "machine translation": "A machine translation of the file's description",
    "structured caption": "The file's caption on Commons",
    "artwork title": "The artwork's title",
    "categories": "The file's categories",
    "depicts": "What the file depicts",
    "file name": "The file's name",
    "title": "The article's title",
    "heading": "The section's heading",
    "section": "This section",
    "article": "Elsewhere in the article",
}
Passages = list[tuple[str, str]]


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


@dataclass(frozen=True)
class Piece:
    text: str
    entity: Entity | None
    is_faulty: bool
    is_reason: bool
    passages: Passages
    """Each with its label: what is wrong with these words, and what supports them."""


def render(name: str, *arguments: Any, **named: Any) -> str:
    """Render the macro `TEMPLATE.MACRO`."""
    template, macro = name.split(".")
    module = _screen_templates.get_template(f"screen/{template}.html").module
    return str(getattr(module, macro)(*arguments, **named)).strip()


def pieces_of(caption: Caption) -> list[Piece]:
    """Cut a caption wherever its marking changes. The pieces join back to its text."""
    spans = [(entity.start, entity.end) for entity in caption.entities]
    spans += [(fault.start, fault.end) for fault in caption.faults]
    spans += [span for citation in caption.evidence for span in citation.spans]
    spans += [caption.reason] if caption.reason else []
    cuts = sorted({0, len(caption.text), *(edge for span in spans for edge in span)})
    return [_piece(caption, start, end) for start, end in pairwise(cuts)]


def reason_sentence(caption: Caption) -> str:
    """Give the article's sentence that the caption's reason comes from, if it has a reason."""
    return next((c.text for c in caption.evidence if c.spans == (caption.reason,)), "")


def label_of(kind: str) -> str:
    return _PASSAGE_LABELS.get(kind, kind.capitalize())


def _labelled(citations: tuple[Citation, ...]) -> Passages:
    return [(label_of(citation.kind), citation.text) for citation in citations]


def _piece(caption: Caption, start: int, end: int) -> Piece:
    entity = next((e for e in caption.entities if e.start <= start < e.end), None)
    faults = [("Fault", f.message) for f in caption.faults if f.start <= start < f.end]
    support = tuple(c for c in caption.evidence if any(a <= start < b for a, b in c.spans))
    is_reason = start in range(*caption.reason or (0, 0))
    passages = faults + _labelled(support)
    return Piece(caption.text[start:end], entity, bool(faults), is_reason, passages)


_screen_templates = templates.overlay()
_screen_templates.filters = templates.filters | {
    "caption_pieces": pieces_of,
    "passages": lambda caption: _labelled(caption.evidence),
    "passage_label": label_of,
    "reason_sentence": reason_sentence,
    "json": json.dumps,
}
