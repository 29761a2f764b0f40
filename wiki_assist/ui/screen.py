"""The whole screen: the bars, the messages, the open dialog, and whichever page is shown."""

from typing import Any

from wiki_assist.editing.images import AddedImage, Image
from wiki_assist.editing.reviewing import FILTERS, ImageStatus
from wiki_assist.editing.store import Unreadable
from wiki_assist.editing.work import ArticleWork
from wiki_assist.reports.records import article_record
from wiki_assist.reports.writers import review_wikitext
from wiki_assist.review.alt_text import ALT_CHARACTERS, alt_prompt
from wiki_assist.review.licences import licence_table
from wiki_assist.review.reviews import review_notice
from wiki_assist.search.service import sections_wanting_images
from wiki_assist.search.suggestions import NONE_ALIKE
from wiki_assist.ui.rendering import Screen, render
from wiki_assist.ui.tab import Desk, Tab
from wiki_assist.ui.uploads import UPLOAD_WIZARD, name_on_the_wiki, upload_advice
from wiki_assist.wikitext.diff import diff
from wiki_assist.wikitext.escaping import file_link
from wiki_assist.wikitext.options import can_resize, options_in, side_of, upright_of
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.references import footnotes_of
from wiki_assist.wikitext.slots import FIELD_NAMES, ImageSlot

ENTRIES_BEFORE, ENTRIES_AFTER = 20, 200
"""How much of a long worklist is shown around the open article."""
MAX_UNFINISHED = 200
SIZES = {0.75: "Narrow", 1.0: "Default size", 1.35: "Wide", 1.8: "Widest"}


def screen_of(tab: Tab, dialog: str) -> Screen:
    """Draw everything. Nothing is changed, stored or started."""
    screen = Screen(modes={"filter": tab.filter, "page": "welcome"})
    if tab.shows_text_page:
        screen.modes["page"] = "text"
        screen.draw("drafts.text_picture", tab.pasted_picture)
        screen.draw("drafts.text_drafts", tab)
        screen.draw("drafts.text_steering", tab)
    elif desk := tab.opened:
        screen.modes["page"], screen.title = "article", desk.article.title
        statuses = desk.review.statuses()
        _draw_article(screen, tab, statuses)
        _draw_panel(screen, tab, statuses)
        screen.draw("frame.bottom", desk, statuses)
    else:
        _draw_start_page(screen, tab)
    _draw_dialog(screen, tab, dialog)
    _draw_frame(screen, tab)
    return screen


def _draw_article(screen: Screen, tab: Tab, statuses: list[ImageStatus]) -> None:
    """Draw the list of images, and the article with the pending changes in place."""
    desk, chosen = tab.desk, tab.filter
    counts = {name: sum(status.passes(name) for status in statuses) for name in FILTERS}
    shown = [s for s in statuses if s.passes(chosen) or s.image.key == desk.key or s.image.changes]
    bare = [(section, None) for section in (desk.review.bare_sections if chosen != "alt" else ())]
    rows = sorted([*((s.image.section, s) for s in shown), *bare], key=lambda row: row[0])
    screen.draw("images.images", desk, rows, counts, chosen)
    screen.regions["article"] = desk.html
    screen.draw("images.stale", desk.article, bool(desk.html), desk.rendering)
    screen.modes |= {"section": desk.article.sections[desk.section].anchor, "image": desk.key}
    screen.marks = {
        "images": [_mark(desk, s.image, edited) for s in statuses if (edited := s.image.edited)],
        "sections": [(s.anchor, s.label, s.index) for s in desk.session.sections],
    }


def _mark(desk: Desk, image: Image, edited: ImageSlot) -> dict[str, object]:
    """Tell the browser how to find an image in the rendering, and what caption to show there."""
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


def _draw_panel(screen: Screen, tab: Tab, statuses: list[ImageStatus]) -> None:
    """Draw the one form for any image, or the search for a new one."""
    desk, offers = tab.desk, tab.offers
    if not (image := desk.selected):
        return _draw_search(screen, tab)
    file = desk.file_of(image)
    status = next((status for status in statuses if status.image.key == desk.key), None)
    screen.modes["panel"] = "removed" if image.is_removed else "form"
    links, section = tab.orders.get("links"), desk.article.sections[image.section]
    screen.form = {"key": tab.picture_key, "fields": _fields(image), "links": links}
    screen.draw("panel.subject", file, section, offers.drafts.passages)
    screen.draw("dialogs.zoom", file)
    codes = {finding.code for finding in status.open} if status else set()
    alike = {code: sum(len(other.fixable(code)) for other in statuses) for code in codes}
    screen.regions["findings"] = _placement(desk, image) + render("panel.findings", status, alike)
    if image.is_removed:
        return
    can_cite = "caption" in image.fields and not desk.shows_upload
    footnotes = footnotes_of(image.page, section) if can_cite else []
    screen.draw("panel.checks", desk, offers.checked, footnotes)
    is_captioned = tab.filter != "alt" and "caption" in image.fields
    screen.modes["words"] = ""
    screen.regions |= {"drafts": "", "steering": ""}
    if is_captioned:
        screen.draw("drafts.gap", offers.notice)
        screen.draw("drafts.drafts", tab)
    if is_captioned and tab.uses_model:
        screen.modes["words"] = "wanted" if offers.asks_words else ""
        screen.draw("drafts.steering", tab)
    screen.draw("panel.alt_prompt", alt_prompt(file.name, image.plain("caption"), file))
    screen.draw("panel.alt_count", len(image.plain("alt")), ALT_CHARACTERS)
    screen.draw("panel.alt_checks", desk, offers.alt_texts)
    screen.regions["tools"] = _tools(desk, image)


def _fields(image: Image) -> dict[str, dict[str, Any]]:
    """Give each field's text, and the stamp that comes back with what is typed into it."""
    words = image.session.work.words.get(image.key, "")
    fields: dict[str, Any] = {"words": {"text": words, "stamp": image.stamp(None).model_dump()}}
    for name in FIELD_NAMES:
        stamp = image.stamp(name).model_dump() if name in image.fields else None
        fields[name] = {"text": image.text(name), "stamp": stamp}
    return fields


def _placement(desk: Desk, image: Image) -> str:
    """Say where a new picture will go, or what an upload still needs."""
    if desk.shows_upload:
        caption, alt = map(image.text, FIELD_NAMES)
        link = file_link(name_on_the_wiki(image.file), caption, image.page.dialect, alt)
        return render("panel.upload", upload_advice(image.file), UPLOAD_WIZARD, link)
    if not isinstance(image, AddedImage):
        return ""
    old, plan = image.new.old_image(image.page), None if image.changes else desk.plan
    return render("panel.placement", image.new, plan, old, old and desk.file_of(old))


def _tools(desk: Desk, image: Image) -> str:
    if not (edited := image.edited):
        return render("panel.considering")
    pixels = [option.text for option in options_in(edited, "size") if option.name == "width"]
    size = pixels[-1] if pixels else upright_of(edited) or 1.0
    slot = image.slot
    is_inserted = isinstance(image, AddedImage) and not image.new.replaces
    return render(
        "panel.tools",
        sizes={size: f"Size: {size}", **SIZES} if slot and can_resize(edited) else {},
        size=size,
        side=side_of(edited) if slot and edited.stands_free else None,
        sections=desk.session.sections if is_inserted or (slot and slot.stands_free) else [],
        section=image.section,
        can_replace=bool(slot),
        can_remove=not slot or slot.whole is not None,
    )


def _draw_search(screen: Screen, tab: Tab) -> None:
    desk, search, session = tab.desk, tab.desk.search, tab.desk.session
    screen.modes["panel"] = "search"
    old = session.image(search.replacing)
    screen.draw("search.search_form", search, session.sections, old and desk.file_of(old))
    hidden = [*session.work.rejected, *(new.file for new in session.pending.images)]
    waiting = search.job and tab.loading.waiting_for(search.job, "Looking for images")
    screen.draw("search.results", desk, hidden, waiting, NONE_ALIKE)


def _draw_start_page(screen: Screen, tab: Tab) -> None:
    store = tab.store
    keys = store.keys(ArticleWork, is_unfinished=True)[:MAX_UNFINISHED]
    unfinished = [(*key.split("|", 1), store.read(ArticleWork, key)) for key in keys]
    unreadable = [store.read(Unreadable, key) for key in store.keys(Unreadable)]
    screen.draw("frame.resume", tab, unfinished, unreadable)


def _draw_dialog(screen: Screen, tab: Tab, dialog: str) -> None:
    """Draw the dialog that is open, and no other."""
    if dialog == "worklist":
        worklist = tab.worklists.current
        first = max(0, worklist.position - ENTRIES_BEFORE)
        entries = worklist.entries[first : worklist.position + ENTRIES_AFTER]
        screen.draw("dialogs.worklist", tab.worklists, first, entries)
    if not (desk := tab.opened):
        return
    session = desk.session
    if dialog == "edit":
        resolution = session.resolution
        hunks = diff(desk.article.page.wikitext, resolution.wikitext) if resolution.count else []
        screen.draw("dialogs.edit", session, hunks, tab.assistant.summary(resolution))
    if dialog == "set" and (job := desk.proposals):
        waiting = tab.loading.waiting_for(job, "Looking for images")
        added = [new.file for new in session.pending.images]
        bare = [section.anchor for section in sections_wanting_images(desk.review.edited)]
        screen.draw("search.set", job, waiting, bare, added, session.work.rejected)
    if dialog == "review":
        wikitext = review_wikitext(article_record(desk.article, [*desk.review.undismissed()], {}))
        screen.draw("dialogs.review", desk.article, licence_table(desk.article), wikitext)


def _draw_frame(screen: Screen, tab: Tab) -> None:
    wiki, read = tab.wiki, tab.preferences.read_notices
    label = tab.task.label if tab.task else ""
    if (label or tab.jobs.is_waiting) and (pause := wiki.pause):
        screen.busy = f"{label}: {pause.message}" if label else pause.message
    elif label:
        screen.busy = f"{label}…"
    screen.modes["models"] = tab.loading.state
    screen.draw("frame.message", screen.busy, tab.message)
    screen.draw("frame.progress", tab)
    shown = tab.opened.article if tab.opened and not tab.shows_text_page else None
    language_notice = review_notice(shown) if shown and "language" not in read else ""
    asks_name = wiki.needs_contact and not tab.shows_text_page and "contact" not in read
    count = len(tab.store.keys(Unreadable))
    unread = f"unreadable {count}" if count and f"unreadable {count}" not in read else ""
    screen.draw("frame.banners", tab, shown, asks_name, language_notice, unread)
    screen.draw("frame.titles", tab.titles, tab.typed_title)
