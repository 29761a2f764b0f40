"""The list of images, and the article as readers see it with the pending changes in place."""

import re
from functools import partial
from urllib.parse import urljoin

import nh3
from markupsafe import Markup

from wiki_assist.editing.images import Image
from wiki_assist.editing.reviewing import FILTERS, ImageStatus
from wiki_assist.ui.desk import Desk
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.views.rendering import Screen, render
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.plain_text import plain_text

_FORMULA_TAGS = """math semantics annotation mrow mi mo mn ms mtext mspace mstyle mpadded mphantom
    msub msup msubsup munder mover munderover mmultiscripts mprescripts mfrac msqrt mroot menclose
    mtable mtr mtd"""
_ATTRIBUTES = """class id style lang dir title typeof role align valign bgcolor cellpadding
    cellspacing display displaystyle mathvariant scriptlevel stretchy fence accent linethickness
    minsize maxsize movablelimits"""
_STYLE_SHEET = re.compile(r"<style\b[^<>]*>([^<]*)</style>")
# A function that fetches, or an escape that could spell one.
_FETCHES = re.compile(r"(?i)(?:url|src|image|image-set)\(|\\")


def article_html(article: Article, html: str) -> str:
    """Clean the wiki's rendering, which anyone may have written.

    Text, tables, pictures, videos, formulas and layout stay. Scripts, forms and the app's own
    marks go. The page's style sheets are passed apart, as text, for the browser to clean.
    """
    safe = nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | {"video", "audio", "source", "big", *_FORMULA_TAGS.split()},
        attributes={
            **nh3.ALLOWED_ATTRIBUTES,
            "video": {"src", "poster", "width", "height"},
            "audio": {"src"},
            "source": {"src", "type"},
            "*": set(_ATTRIBUTES.split()),
        },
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


def draw_list(screen: Screen, tab: Tab, statuses: list[ImageStatus]) -> None:
    desk = tab.desk
    counts = {name: sum(status.passes(name) for status in statuses) for name in FILTERS}
    shown = [s for s in statuses if s.passes(tab.filter) or s.image.key == desk.key or s.is_changed]
    rows: list[tuple[int, ImageStatus | None]] = [(s.image.section, s) for s in shown]
    if tab.filter != "alt":
        rows += [(section, None) for section in desk.review.bare_sections]
    rows.sort(key=lambda row: row[0])
    screen.draw("images", "images.list", desk, rows, counts, tab.filter)


def draw_article(screen: Screen, desk: Desk, statuses: list[ImageStatus]) -> None:
    job = desk.rendering
    screen.regions["article"] = desk.html
    screen.draw("stale", "images.stale", desk.article, bool(desk.html), job.done, job.error)
    screen.modes |= {"section": desk.article.sections[desk.section].anchor, "image": desk.key}
    screen.marks = {
        "images": [_mark(desk, status.image) for status in statuses if status.image.edited],
        "sections": [
            {"anchor": section.anchor, "label": section.label, "index": section.index}
            for section in desk.session.sections
        ],
    }


def _mark(desk: Desk, image: Image) -> dict[str, object]:
    """Tell the browser how to find an image in the rendering, and what caption to show there."""
    edited = image.edited
    assert edited
    field, old = edited.caption_field, image.on_the_page("caption")
    return {
        "file": desk.file_of(image).name,
        "key": image.key,
        "kind": edited.kind,
        "section": desk.session.resolution.edited.page.sections[edited.section].anchor,
        "shared": bool(field and field.shared),
        "old": plain_text(old, image.page.dialect),
        "caption": image.plain("caption") if image.text("caption") != old else None,
        "unconfirmed": "caption" in image.unconfirmed,
    }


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
