"""Applies a pending edit's changes to one revision, sorts out misfits, and writes the summary."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.changes import AnyChange, Change, NewImage
from wiki_assist.errors import InputError
from wiki_assist.text.summary_phrases import ENGLISH, phrases_for
from wiki_assist.wikitext.edits import Edit, EditedPage, Removal, edit_page
from wiki_assist.wikitext.losses import empty_galleries
from wiki_assist.wikitext.options import OptionGroup
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.references import rescue_references
from wiki_assist.wikitext.slots import ImageSlot

_RESCUED = " It is cited elsewhere, so its text moves to its next use."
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


@dataclass(frozen=True, eq=False)
class Comparison:
    edits: dict[AnyChange, list[Edit]]
    """The changes that carry over, with what each does to the page."""
    saved: list[AnyChange]
    """Those that are already there."""
    conflicts: list[Conflict]


@dataclass(frozen=True, eq=False)
class Resolution(Comparison):
    """A pending edit against one revision."""

    losses: dict[str, list[str]]
    """For the id of each change that drops something or adds `thumb`, sentences that say so."""
    edited: EditedPage
    """The new page, and where each of the revision's images is in it."""

    @property
    def wikitext(self) -> str:
        return self.edited.page.wikitext

    @property
    def count(self) -> int:
        return len(self.edits)

    @property
    def applied(self) -> list[tuple[Change, ImageSlot]]:
        """The captions and alt texts that are written, each with its image."""
        edits = self.edits.items()
        return [(c, own[0].image) for c, own in edits if isinstance(c, Change) and c.texts]

    @cached_property
    def placed(self) -> list[NewImage]:
        return [change for change in self.edits if isinstance(change, NewImage)]

    @cached_property
    def layout(self) -> tuple[AnyChange, ...]:
        """The changes that decide where pictures stand, without their texts."""
        added = (new.with_texts(dict.fromkeys(new.texts, ("", Origin()))) for new in self.placed)
        return (*(change for change in self.edits if not change.texts), *added)

    @property
    def has_model_text(self) -> bool:
        return any(origin.model for origin in _origins(self.edits))

    def summary_with(self, own_phrases: Mapping[str, str]) -> str:
        """Write the summary in the wiki's language, but for the phrases that the settings give."""
        return edit_summary(self.edits, phrases_for(self.edited.page.dialect.language, own_phrases))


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
            elif (needed := change.edits(page)) or isinstance(change, NewImage):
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
    losses: dict[str, list[str]] = {}
    for change, loss in ((one, loss) for one in edits for loss in one.losses(page)):
        is_rescued = any(definition in loss for definition in moved)
        losses.setdefault(change.id, []).append(loss + _RESCUED if is_rescued else loss)
    removals = [(c, e) for c, own in edits.items() for e in own if isinstance(e, Removal)]
    from_galleries = [change for change, removal in removals if removal.image.kind == "gallery"]
    if from_galleries and empty_galleries(edited.page) > empty_galleries(page):
        losses.setdefault(from_galleries[-1].id, []).append(_EMPTY_GALLERY)
    return Resolution(edits, comparison.saved, conflicts, losses, edited)


def _apply(page: Page, edits: dict[AnyChange, list[Edit]]) -> tuple[EditedPage, list[str]]:
    """Give the edited page, and the definitions of the references that had to move."""
    edited = edit_page(page, (edit for own in edits.values() for edit in own))
    new = edited.page
    for change in reversed(edits):  # each goes to the top of its section, so the first goes last
        if isinstance(change, NewImage) and not change.replaces:
            new = change.insert(new)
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


def _origins(changes: Iterable[AnyChange]) -> list[Origin]:
    """List where each new caption and alt text came from."""
    return [origin for change in changes for text, origin in change.texts.values() if text]


def edit_summary(changes: Collection[AnyChange], phrases: Mapping[str, str] = ENGLISH) -> str:
    """Say what was done, disclose model drafts, and credit copied text, as the licence asks."""
    counts = Counter[str](change.name for change in changes)
    counts.update("replace" if c.replaces else "add" for c in changes if isinstance(c, NewImage))
    formatted = (c for c in changes if isinstance(c, Change) and c.name in get_args(OptionGroup))
    counts["format"] = len({(change.file, change.occurrence) for change in formatted})

    deeds = [_filled(phrases[deed], counts[deed]) for deed in _DEEDS if counts[deed]]
    texts = [_filled(phrases[name], counts[name]) for name in ("caption", "alt") if counts[name]]
    if texts or not deeds:
        deeds.append(_filled(phrases["edit"], f" {phrases['and']} ".join(texts)).strip())
    done = _filled(phrases["tool"], ", ".join(deeds))

    origins = _origins(changes)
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
