"""Makes HTML: from the macros of templates/screen, of captions, and of the wiki's rendering."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import nh3
from markupsafe import Markup

from wiki_assist import Article, Caption, Citation, Entity
from wiki_assist.reports.rendering import templates

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
_STYLE_SHEET = re.compile(r"<style\b[^<>]*>([^<]*)</style>")
# A function that fetches, or an escape that could spell one.
_FETCHES = re.compile(r"(?i)(?:url|src|image|image-set)\(|\\")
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
    title: str = ""

    def draw(self, macro: str, *arguments: Any, **named: Any) -> None:
        """Fill the region that has the macro's name."""
        self.regions[macro.partition(".")[2].replace("_", "-")] = render(macro, *arguments, **named)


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


def article_html(article: Article, html: str) -> str:
    """Clean the wiki's rendering, which anyone may have written.

    Text, tables, pictures, videos, formulas and layout stay. Scripts, forms and the app's own
    marks go. The page's style sheets are passed apart, as text, for the browser to clean.
    """
    safe = nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | set(_WORDS["tags"]),
        attributes=nh3.ALLOWED_ATTRIBUTES | {t: set(a) for t, a in _WORDS["attributes"].items()},
        attribute_filter=partial(_harmless, article.url),
        id_prefix="wiki-",
        url_schemes={"http", "https"},
        set_tag_attribute_values={
            # The keyboard reaches the images through their list, not past a thousand links.
            "a": {"target": "_blank", "tabindex": "-1"},
            "img": {"loading": "lazy"},
            "video": {"controls": "", "preload": "none"},
            "audio": {"controls": "", "preload": "none"},
        },
    )
    style = "\n".join(_STYLE_SHEET.findall(html))
    return render("images.article", article, Markup(safe), style)


def _harmless(page_url: str, tag: str, attribute: str, value: str) -> str | None:
    if attribute == "class":
        return " ".join(name for name in value.split() if not name.startswith("wa-"))
    if attribute in ("href", "src", "poster"):
        try:
            return urljoin(page_url, value)
        except ValueError:
            return None
    if attribute == "style":
        return ";".join(part for part in value.split(";") if not _FETCHES.search(part))
    return value


def pieces_of(caption: Caption) -> Iterator[Piece]:
    """Cut a caption wherever its marking changes. The pieces join back to its text."""
    spans = [(entity.start, entity.end) for entity in caption.entities]
    spans += [(fault.start, fault.end) for fault in caption.faults]
    spans += [span for citation in caption.evidence for span in citation.spans]
    spans += [caption.reason] if caption.reason else []
    cuts = sorted({0, len(caption.text), *(edge for span in spans for edge in span)})
    for start, end in pairwise(cuts):
        entity = next((e for e in caption.entities if e.start <= start < e.end), None)
        faults = [("Fault", f.message) for f in caption.faults if f.start <= start < f.end]
        support = tuple(c for c in caption.evidence if any(a <= start < b for a, b in c.spans))
        is_reason, passages = start in range(*caption.reason or (0, 0)), faults + _labelled(support)
        yield Piece(caption.text[start:end], entity, bool(faults), is_reason, passages)


def reason_sentence(caption: Caption) -> str:
    """Give the article's sentence that the caption's reason comes from, if it has a reason."""
    return next((c.text for c in caption.evidence if c.spans == (caption.reason,)), "")


def label_of(kind: str) -> str:
    return str(_WORDS["passages"].get(kind, kind.capitalize()))


def _labelled(citations: tuple[Citation, ...]) -> Passages:
    return [(label_of(citation.kind), citation.text) for citation in citations]


_screen_templates = templates.overlay()
_screen_templates.filters = templates.filters | {
    "caption_pieces": pieces_of,
    "passages": lambda caption: _labelled(caption.evidence),
    "passage_label": label_of,
    "reason_sentence": reason_sentence,
    "json": json.dumps,
}
