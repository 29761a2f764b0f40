"""The panel: one form for any image, or the search for a new one."""

from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.session import Target
from wiki_assist.editing.session_review import ImageStatus, fixable_findings
from wiki_assist.editing.session_uploads import UPLOAD_WIZARD, name_on_the_wiki, upload_advice
from wiki_assist.evidence.picture import Upload
from wiki_assist.review.alt_text import ALT_CHARACTERS, alt_prompt
from wiki_assist.search.service import NONE_ALIKE
from wiki_assist.ui.desk import Desk, Search
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.views import drafts
from wiki_assist.ui.views.rendering import Screen, render
from wiki_assist.wikitext.escaping import file_link
from wiki_assist.wikitext.options import can_align, can_resize, options_in, side_of, upright_of
from wiki_assist.wikitext.removal import can_move, can_remove
from wiki_assist.wikitext.slots import FIELD_NAMES, FieldName, ImageSlot

SIZES = {0.75: "Narrow", 1.0: "Default size", 1.35: "Wide", 1.8: "Widest"}


def draw(screen: Screen, tab: Tab, statuses: list[ImageStatus]) -> None:
    desk = tab.desk
    if not (target := desk.selected):
        return _draw_search(screen, tab, desk.search or Search(desk.section))
    session, file = desk.session, desk.file_of(target)
    status = next((status for status in statuses if status.key == desk.key), None)
    is_removed = session.is_removed(target)
    screen.modes["panel"] = "removed" if is_removed else "form"
    screen.form = {
        "key": session.store.typed_key(desk.key),
        "accepted": {name: session.accepted(target, name) for name in FIELD_NAMES},
        "editable": [*session.fields_of(target), "words"],
    }
    screen.draw("subject", "panel.subject", file, desk.article.sections[desk.section])
    screen.draw("zoom", "dialogs.zoom", file)
    alike = {f.code: len(fixable_findings(statuses, f.code)) for f in status.open} if status else {}
    screen.regions["findings"] = _placement(desk, target) + render(
        "panel.findings", status, alike, session.losses(target) if is_removed else []
    )
    if is_removed:
        return
    screen.draw(
        "checks",
        "panel.checks",
        drafts.checked_caption(tab, target),
        session.losses(target),
        _field_notes(desk, target, "caption"),
    )
    drafts.draw_suggestions(screen, tab, target)
    alt = session.plain(session.text(target, "alt"))
    prompt = alt_prompt(file.name, session.plain(session.text(target, "caption")), file)
    screen.draw("alt-prompt", "panel.alt_prompt", prompt)
    screen.draw("alt-count", "panel.alt_count", len(alt), ALT_CHARACTERS)
    elsewhere = drafts.other_alt_texts(tab, target) if tab.filter == "alt" else {}
    screen.draw("alt-checks", "panel.alt_checks", _field_notes(desk, target, "alt"), elsewhere)
    screen.regions["tools"] = _tools(desk, target)


def _field_notes(desk: Desk, target: Target, name: FieldName) -> dict[str, object]:
    """Gather what is said under a field: its state, and whose words the summary will call it."""
    session = desk.session
    field = target.field(name) if isinstance(target, ImageSlot) else None
    text = session.text(target, name)
    is_changed = text.strip() != desk.article.page.source(field).strip()
    has_origin = text.strip() and is_changed and not isinstance(target, Upload)
    return {
        "name": name,
        "file": desk.file_of(target).name,
        "is_editable": name in session.fields_of(target),
        "is_unconfirmed": name in session.unconfirmed(target) and not isinstance(target, Upload),
        "is_accepted": is_changed and not isinstance(target, Upload),
        "origin": session.origin(target, name)
        if has_origin and not isinstance(target, Upload)
        else None,
        "note": field.note if field and (is_changed or field.shared) else "",
    }


def _placement(desk: Desk, target: Target) -> str:
    """Say where a new picture will go, or what an upload still needs."""
    session = desk.session
    if isinstance(target, Upload):
        caption, alt = (session.text(target, name) for name in FIELD_NAMES)
        link = file_link(name_on_the_wiki(target.name), caption, desk.article.page.dialect, alt)
        return render("panel.upload", upload_advice(target.name), UPLOAD_WIZARD, link)
    if not isinstance(target, NewImage):
        return ""
    old = target.old_image(desk.article.page)
    plan = desk.plan if desk.is_considered(target) else None
    return render("panel.placement", target, plan, old, old and desk.file_of(old))


def _tools(desk: Desk, target: Target) -> str:
    if isinstance(target, Upload) or desk.is_considered(target):
        return render("panel.considering")
    image, is_own = desk.session.as_edited(target), isinstance(target, ImageSlot)
    if not image:
        return ""
    pixels = [option.text for option in options_in(image, "size") if option.name == "width"]
    size = pixels[-1] if pixels else upright_of(image) or 1.0
    is_movable = can_move(target) if isinstance(target, ImageSlot) else not target.replaces
    return render(
        "panel.tools",
        sizes={size: f"Size: {size}", **SIZES} if is_own and can_resize(image) else {},
        size=size,
        side=side_of(image) if is_own and can_align(image) else None,
        sections=desk.open_sections if is_movable else [],
        section=desk.section,
        can_replace=is_own,
        can_remove=not isinstance(target, ImageSlot) or can_remove(target),
    )


def _draw_search(screen: Screen, tab: Tab, search: Search) -> None:
    desk = tab.desk
    screen.modes["panel"] = "search"
    tab.jobs.is_waiting |= bool(search.job and not search.job.done)
    old = desk.session.find(search.replacing)
    screen.draw("search-form", "search.form", search, desk.open_sections, old and desk.file_of(old))
    screen.draw(
        "results",
        "search.results",
        search,
        desk.article.sections[search.section],
        hidden=[*desk.session.rejected, *(new.file for new in desk.session.pending.images)],
        rejected=len(desk.session.rejected),
        waiting=tab.loading.waiting_message("Looking for images"),
        none_alike=NONE_ALIKE,
    )
