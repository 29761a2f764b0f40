"""The list of images, and the article as readers see it with the pending changes in place."""

from dataclasses import replace

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.session_review import FILTERS, ImageStatus
from wiki_assist.ui.article_html import cleaned
from wiki_assist.ui.desk import Desk
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.views.rendering import Screen, render


def draw_list(screen: Screen, tab: Tab, statuses: list[ImageStatus]) -> None:
    desk = tab.desk
    counts = {name: sum(status.passes(name) for status in statuses) for name in FILTERS}
    shown = [s for s in statuses if s.passes(tab.filter) or s.key == desk.key or s.is_changed]
    rows: list[tuple[int, ImageStatus | None]] = [(desk.section_of(s.target), s) for s in shown]
    if tab.filter != "alt":
        rows += [(section, None) for section in desk.review.bare_sections]
    rows.sort(key=lambda row: row[0])
    screen.draw("images", "images.list", desk, rows, counts, tab.filter)


def draw_article(screen: Screen, tab: Tab, statuses: list[ImageStatus]) -> None:
    """The wiki renders once for each layout, and the browser puts the captions in."""
    desk, wiki, article = tab.desk, tab.assistant.wiki, tab.desk.article
    layout, is_first = _layout_of(desk), not desk.html

    def fetch(_: object) -> str:
        if layout == PendingEdit() and article.revision:
            html = wiki.render(article.title, revision=article.revision)
        elif is_first:
            html = wiki.render(article.title, wikitext=layout.resolve(article.page).wikitext)
        else:
            with wiki.optional():
                html = wiki.render(article.title, wikitext=layout.resolve(article.page).wikitext)
        return render("images.article", article, cleaned(html, article.url))

    job = tab.jobs.get(
        "render", ("render", tab.host, article.title, article.page.wikitext, layout), fetch
    )
    desk.html = job.value or desk.html
    screen.regions["article"] = desk.html or render("images.unrendered", article, job.error)
    screen.draw("stale", "images.stale", desk.html and job.error, desk.html and not job.done)
    screen.modes |= {"section": article.sections[desk.section].anchor, "image": desk.key}
    screen.marks = {
        "images": [_mark(desk, status) for status in statuses if not status.is_removed],
        "sections": [
            {"anchor": section.anchor, "label": section.label, "index": section.index}
            for section in desk.open_sections
        ],
    }


def _layout_of(desk: Desk) -> PendingEdit:
    """Give the pending edit without its texts."""
    resolution = desk.session.resolution
    blank = Origin()
    images = (
        replace(new, caption="", alt="", origin=blank, alt_origin=blank)
        for new in resolution.placed
    )
    return PendingEdit(images=tuple(images), layout=tuple(resolution.arranged))


def _mark(desk: Desk, status: ImageStatus) -> dict[str, object]:
    session, target = desk.session, status.target
    text = session.text(target, "caption")
    is_new = isinstance(target, NewImage) or text != desk.article.page.source(target.caption_field)
    return {
        "file": desk.file_of(target).name,
        "key": status.key,
        "caption": session.plain(text) if is_new else None,
        "unconfirmed": status.is_unconfirmed and "caption" in session.unconfirmed(target),
    }
