"""Applies a pending edit's changes to one revision, sorts out misfits, and writes the summary."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.changes import Change, LayoutChange, NewImage
from wiki_assist.errors import InputError
from wiki_assist.text.summary_phrases import ENGLISH, phrases_for
from wiki_assist.wikitext.edits import Edit, EditedPage, Removal, edit_page
from wiki_assist.wikitext.losses import empty_galleries
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.references import rescue_references
from wiki_assist.wikitext.slots import ImageSlot

AnyChange = Change | LayoutChange | NewImage
_EMPTY_GALLERY = "Leaves an empty gallery. Remove it, and any heading of its own, on the wiki."
MAX_SUMMARY_CHARACTERS = 500
_DEEDS = ("add", "replace", "remove", "move", "format")


@dataclass(frozen=True)
class Conflict:
    change: AnyChange
    reason: str
    is_typed: bool = False
    """Whether the change is text that was typed and not accepted."""

    @property
    def id(self) -> str:
        return f"typed|{self.change.id}" if self.is_typed else self.change.id


@dataclass(frozen=True)
class Comparison:
    edits: dict[AnyChange, list[Edit]]
    """The changes that carry over, with what each does to the page."""
    saved: list[AnyChange]
    """Those that are already there."""
    conflicts: list[Conflict]


@dataclass(frozen=True)
class Resolution:
    """A pending edit against one revision."""

    wikitext: str
    applied: list[tuple[Change, ImageSlot]] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    saved: list[AnyChange] = field(default_factory=list)
    """Already on the page."""
    placed: list[NewImage] = field(default_factory=list)
    arranged: list[LayoutChange] = field(default_factory=list)
    losses: dict[str, list[str]] = field(default_factory=dict)
    """For the id of each change that drops something or adds `thumb`, sentences that say so."""
    edited: EditedPage = field(default_factory=lambda: edit_page(Page(""), []), compare=False)
    """The new page, and where each of the revision's images is in it."""

    @property
    def done(self) -> list[AnyChange]:
        """Every change that `wikitext` holds."""
        return [*(change for change, _ in self.applied), *self.arranged, *self.placed]

    @property
    def count(self) -> int:
        return len(self.done)

    @property
    def summary(self) -> str:
        return self.summary_with({})

    def summary_with(self, own_phrases: Mapping[str, str]) -> str:
        """Write the summary in the wiki's language, but for the phrases that the settings give."""
        phrases = phrases_for(self.edited.page.dialect.language, own_phrases)
        changes = [change for change, _ in self.applied]
        return edit_summary(changes, self.placed, self.arranged, phrases)

    @property
    def has_model_text(self) -> bool:
        changes = [change for change, _ in self.applied]
        return any(origin.model for origin in origins_of(changes, self.placed))


def compare(page: Page, changes: Sequence[AnyChange]) -> Comparison:
    """Compare what each change began from, what it would write, and what the page has now."""
    saved: list[AnyChange] = []
    conflicts = []
    edits: dict[AnyChange, list[Edit]] = {}
    replaced = {
        new.replaces.file
        for new in changes
        if isinstance(new, NewImage) and new.replaces and page.uses_of(new.file)
    }
    for change in changes:
        try:
            if isinstance(change, NewImage) and page.uses_of(change.file):
                saved.append(change)
            elif change.file in replaced and not page.uses_of(change.file):
                saved.append(change)  # the layout went to the image that took its place
            elif isinstance(change, NewImage) and not change.replaces:
                edits[change] = []
            elif needed := change.edits(page):
                edits[change] = needed
            else:
                saved.append(change)
        except InputError as error:
            conflicts.append(Conflict(change, str(error)))
    return Comparison(edits, saved, conflicts)


def resolve_changes(page: Page, changes: Sequence[AnyChange]) -> Resolution:
    """Make every change that fits the page. Of two that clash, the later is the conflict."""
    comparison = compare(page, changes)
    edits, conflicts = comparison.edits, comparison.conflicts
    while True:
        try:
            edited, moved = _apply(page, edits)
            break
        except InputError as error:
            conflicts.append(_first_failure(page, edits, error))
            del edits[conflicts[-1].change]
    losses = {c.id: own for c in edits if (own := _losses(page, c, moved))}
    from_galleries = [c for c, own in edits.items() if any(map(_leaves_a_gallery, own))]
    if from_galleries and empty_galleries(edited.page) > empty_galleries(page):
        losses.setdefault(from_galleries[-1].id, []).append(_EMPTY_GALLERY)
    return Resolution(
        wikitext=edited.page.wikitext,
        applied=[(c, own[0].image) for c, own in edits.items() if isinstance(c, Change)],
        conflicts=conflicts,
        saved=comparison.saved,
        placed=[change for change in edits if isinstance(change, NewImage)],
        arranged=[change for change in edits if isinstance(change, LayoutChange)],
        losses=losses,
        edited=edited,
    )


def _apply(page: Page, edits: dict[AnyChange, list[Edit]]) -> tuple[EditedPage, list[str]]:
    """Give the edited page, and the definitions of the references that had to move."""
    edited = edit_page(page, (edit for own in edits.values() for edit in own))
    new = edited.page
    for change in reversed(edits):  # each goes to the top of its section, so the first goes last
        if isinstance(change, NewImage) and not change.replaces:
            new = change.apply(new)
    new, moved = rescue_references(page, new) if edits else (new, [])
    return edited.followed_to(new), moved


def _first_failure(page: Page, edits: dict[AnyChange, list[Edit]], error: InputError) -> Conflict:
    """Find, by halving, the first change that cannot be made together with those before it."""
    items = list(edits.items())
    works, fails = 0, len(items)
    while fails - works > 1:
        middle = (works + fails) // 2
        try:
            _apply(page, dict(items[:middle]))
            works = middle
        except InputError as earlier:
            fails, error = middle, earlier
    return Conflict(items[fails - 1][0], str(error))


def _leaves_a_gallery(edit: Edit) -> bool:
    return isinstance(edit, Removal) and edit.image.kind == "gallery"


def _losses(page: Page, change: AnyChange, moved: list[str]) -> list[str]:
    elsewhere = " It is cited elsewhere, so its text moves to its next use."
    return [
        loss + elsewhere if any(definition in loss for definition in moved) else loss
        for loss in change.losses(page)
    ]


def origins_of(changes: Sequence[Change], images: Sequence[NewImage]) -> list[Origin]:
    """List where each new caption and alt text came from."""
    texts = [(change.new, change.origin) for change in changes]
    for image in images:
        texts += [(image.caption, image.origin), (image.alt, image.alt_origin)]
    return [origin for text, origin in texts if text]


def edit_summary(
    changes: Sequence[Change],
    images: Sequence[NewImage] = (),
    layout: Sequence[LayoutChange] = (),
    phrases: Mapping[str, str] = ENGLISH,
) -> str:
    """Say what was done, disclose model drafts, and credit copied text, as the licence asks."""
    counts = Counter[str](change.name for change in changes)
    counts.update("replace" if image.replaces else "add" for image in images)
    counts.update(change.name for change in layout)
    formatted = (change for change in layout if change.name not in ("move", "remove"))
    counts["format"] = len({(change.file, change.occurrence) for change in formatted})

    deeds = [_filled(phrases[deed], counts[deed]) for deed in _DEEDS if counts[deed]]
    texts = [_filled(phrases[name], counts[name]) for name in ("caption", "alt") if counts[name]]
    if texts or not deeds:
        deeds.append(_filled(phrases["edit"], f" {phrases['and']} ".join(texts)).strip())
    done = _filled(phrases["tool"], ", ".join(deeds))

    origins = origins_of(changes, images)
    drafted = sum(origin.model for origin in origins)
    disclosure = f"; {_filled(phrases['drafted'], drafted)}" if drafted else ""
    # The wiki cuts a long summary at its end, where the disclosure is.
    done = done[: MAX_SUMMARY_CHARACTERS // 2]
    summary = done[0].upper() + done[1:] + disclosure
    return summary + _credits(origins, phrases, MAX_SUMMARY_CHARACTERS - len(summary))


def _credits(origins: Sequence[Origin], phrases: Mapping[str, str], room: int) -> str:
    """Link the pages that text was copied from, as many as there is room for."""
    titles = dict.fromkeys(origin.copied_from for origin in origins if origin.copied_from)
    links = [f"[[:{title}]]" for title in titles]
    credits = f"; {_filled(phrases['copied'], '…')}" if links else ""
    for count in range(1, len(links) + 1):
        listed = ", ".join(links[:count]) + (f" {phrases['others']}" if links[count:] else "")
        longer = f"; {_filled(phrases['copied'], listed)}"
        if len(longer) > room:
            break
        credits = longer
    return credits


def _filled(phrase: str, value: int | str) -> str:
    forms = phrase.split("|")
    return (forms[0] if value == 1 else forms[-1]).replace("{}", str(value))
