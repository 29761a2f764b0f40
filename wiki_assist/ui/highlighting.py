"""Cuts a caption into the pieces that are highlighted, underlined or backed by a passage."""

from dataclasses import dataclass
from itertools import pairwise

from wiki_assist.captions.caption import Caption
from wiki_assist.evidence.entities import Entity

_PASSAGE_LABELS = {
    "editor's words": "Your words",
    "description": "The file's description",
    "structured caption": "The file's caption on Commons",
    "depicts": "What the file depicts",
    "file name": "The file's name",
    "title": "The article's title",
    "heading": "The section's heading",
    "section": "This section",
    "article": "Elsewhere in the article",
}
Passages = list[tuple[str, str]]


@dataclass(frozen=True)
class Piece:
    text: str
    entity: Entity | None
    is_faulty: bool
    passages: Passages
    """Each with its label: what is wrong with these words, and what supports them."""


def pieces_of(caption: Caption) -> list[Piece]:
    """The pieces join back to the caption's text."""
    spans = [(entity.start, entity.end) for entity in caption.entities]
    spans += [(fault.start, fault.end) for fault in caption.faults]
    spans += [span for citation in caption.evidence for span in citation.spans]
    cuts = sorted({0, len(caption.text), *(edge for span in spans for edge in span)})
    return [_piece(caption, start, end) for start, end in pairwise(cuts)]


def passages_of(caption: Caption) -> Passages:
    return [(_label(citation.kind), citation.text) for citation in caption.evidence]


def _piece(caption: Caption, start: int, end: int) -> Piece:
    entity = next((e for e in caption.entities if e.start <= start < e.end), None)
    faults = [("Fault", f.message) for f in caption.faults if f.start <= start < f.end]
    support = [
        (_label(citation.kind), citation.text)
        for citation in caption.evidence
        if any(first <= start < last for first, last in citation.spans)
    ]
    return Piece(caption.text[start:end], entity, bool(faults), faults + support)


def _label(kind: str) -> str:
    return _PASSAGE_LABELS.get(kind, kind.capitalize())
