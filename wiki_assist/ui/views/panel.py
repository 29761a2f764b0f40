"""The panel: one form for any image, or the search for a new one."""

from wiki_assist.editing.images import AddedImage, Image, PageImage
from wiki_assist.editing.reviewing import ImageStatus
from wiki_assist.review.alt_text import ALT_CHARACTERS, alt_prompt
from wiki_assist.search.suggestions import NONE_ALIKE
from wiki_assist.ui.desk import Desk
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.uploads import UPLOAD_WIZARD, name_on_the_wiki, upload_advice
from wiki_assist.ui.views.rendering import Screen, render
from wiki_assist.wikitext.escaping import file_link
from wiki_assist.wikitext.options import can_resize, options_in, side_of, upright_of
from wiki_assist.wikitext.references import footnotes_of
from wiki_assist.wikitext.slots import FIELD_NAMES, FieldName

SIZES = {0.75: "Narrow", 1.0: "Default size", 1.35: "Wide", 1.8: "Widest"}


def draw(screen: Screen, tab: Tab, statuses: list[ImageStatus]) -> None:
    desk, offers = tab.desk, tab.offers
    if not (image := desk.selected):
        return _draw_search(screen, tab)
    file = desk.file_of(image)
    status = next((status for status in statuses if status.image.key == desk.key), None)
    screen.modes["panel"] = "removed" if image.is_removed else "form"
    screen.form = {
        "key": tab.picture_key,
        "fields": _fields(image),
        "links": tab.orders.get("links"),
    }
    section = desk.article.sections[image.section]
    screen.draw("subject", "panel.subject", file, section, offers.passages)
    screen.draw("zoom", "dialogs.zoom", file)
    codes = {finding.code for finding in status.open} if status else set()
    alike = {code: sum(len(other.fixable(code)) for other in statuses) for code in codes}
    screen.regions["findings"] = _placement(desk, image) + render("panel.findings", status, alike)
    if image.is_removed:
        return
    can_cite = "caption" in image.fields and not desk.shows_upload
    footnotes = footnotes_of(image.page, section) if can_cite else []
    notes = _notes(desk, "caption")
    screen.draw("checks", "panel.checks", offers.checked, image.losses, notes, footnotes)
    is_captioned = tab.filter != "alt" and "caption" in image.fields
    asks_words = is_captioned and tab.uses_model and desk.asks_words_for == desk.key
    screen.modes["words"] = "wanted" if asks_words else ""
    screen.regions |= {"drafts": "", "steering": ""}
    if is_captioned:
        screen.draw("gap", "drafts.gap", offers.notice)
        screen.draw("drafts", "drafts.suggestions", tab, "caption" in image.unconfirmed, asks_words)
    if is_captioned and tab.uses_model:
        screen.draw("steering", "drafts.steering", "steering", tab)
    screen.draw(
        "alt-prompt", "panel.alt_prompt", alt_prompt(file.name, image.plain("caption"), file)
    )
    screen.draw("alt-count", "panel.alt_count", len(image.plain("alt")), ALT_CHARACTERS)
    screen.draw("alt-checks", "panel.alt_checks", _notes(desk, "alt"), offers.alt_texts)
    screen.regions["tools"] = _tools(desk, image)


def _fields(image: Image) -> dict[str, dict[str, object]]:
    """Give each field's text, and the stamp that comes back with what is typed into it."""
    words = image.session.work.words.get(image.key, "")
    fields: dict[str, dict[str, object]] = {
        "words": {"text": words, "stamp": image.stamp(None).model_dump()}
    }
    for name in FIELD_NAMES:
        stamp = image.stamp(name).model_dump() if name in image.fields else None
        fields[name] = {"text": image.text(name), "stamp": stamp}
    return fields


def _notes(desk: Desk, name: FieldName) -> dict[str, object]:
    """Gather what is said under a field: its state, and whose words the summary will call it."""
    image = desk.image
    field = image.slot.field(name) if isinstance(image, PageImage) else None
    text = image.text(name).strip()
    is_changed = text != image.on_the_page(name).strip() and not desk.shows_upload
    return {
        "name": name,
        "file": desk.file_of(image).name,
        "is_editable": name in image.fields,
        "is_unconfirmed": name in image.unconfirmed and not desk.shows_upload,
        "is_accepted": is_changed,
        "needs_author": name in image.needs_author and not desk.shows_upload,
        "origin": image.origin(name) if text and is_changed else None,
        "note": field.note if field and (is_changed or field.shared) else "",
    }


def _placement(desk: Desk, image: Image) -> str:
    """Say where a new picture will go, or what an upload still needs."""
    if desk.shows_upload:
        caption, alt = map(image.text, FIELD_NAMES)
        link = file_link(name_on_the_wiki(image.file), caption, image.page.dialect, alt)
        return render("panel.upload", upload_advice(image.file), UPLOAD_WIZARD, link)
    if not isinstance(image, AddedImage):
        return ""
    old, plan = image.new.old_image(image.page), None if image.placed else desk.plan
    return render("panel.placement", image.new, plan, old, old and desk.file_of(old))


def _tools(desk: Desk, image: Image) -> str:
    if not (edited := image.edited):
        return render("panel.considering")
    pixels = [option.text for option in options_in(edited, "size") if option.name == "width"]
    size = pixels[-1] if pixels else upright_of(edited) or 1.0
    slot = image.slot if isinstance(image, PageImage) else None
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
    screen.draw("search-form", "search.form", search, session.sections, old and desk.file_of(old))
    screen.draw(
        "results",
        "search.results",
        search,
        desk.article.sections[search.section],
        hidden=[*session.work.rejected, *(new.file for new in session.pending.images)],
        rejected=len(session.work.rejected),
        waiting=tab.loading.waiting_message("Looking for images"),
        none_alike=NONE_ALIKE,
    )
