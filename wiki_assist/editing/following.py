"""Brings stored work up to a new revision: what is on the page now, and what others touched."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import chain
from typing import Any, Literal, TypeVar

from wiki_assist.editing.changes import AnyChange, Change, NewImage
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.resolution import Comparison, compare
from wiki_assist.editing.work import UNKNOWN_BASE, ArticleWork, Sent, Step
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.replies import PastRevision
from wiki_assist.wikitext.page import Page

Verdict = Literal["fits", "there", "differs"]
SomeChange = TypeVar("SomeChange", bound=AnyChange)
_TOUCHED = (
    "You sent this to the wiki, and an edit there has since touched the same place. "
    "That edit may be yours, or a revert of yours: see the page's history."
)
_UNCHECKED = (
    "You sent this to the wiki, and not every edit since then could be read. "
    "See in the page's history whether it was published and reverted."
)


@dataclass
class News:
    """What became of the editor's changes. Who saved a revision is never known."""

    published: list[AnyChange] = field(default_factory=list)
    """Sent, and on the page now."""
    reverted: list[AnyChange] = field(default_factory=list)
    """Sent, on the page for a while, and gone from it now."""
    anticipated: list[AnyChange] = field(default_factory=list)
    """Never sent, and yet on the page."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The headings that changes have followed."""

    @property
    def message(self) -> str:
        sentences = [f"The section “{old}” is now “{new}”." for old, new in self.renamed.items()]
        if self.published:
            sentences.append(f"The wiki now has {_yours(self.published)}.")
        if self.anticipated:
            sentences.append(f"The page already has {_yours(self.anticipated)}.")
        if self.reverted:
            sentences.append(
                f"The page had {_yours(self.reverted)}, but that has since been reverted or "
                "changed. Nothing is put back: see the page's history, and discuss it on the "
                "talk page first."
            )
        return " ".join(sentences)


def follow(work: ArticleWork, article: Article, later: Sequence[PastRevision]) -> News:
    """Settle `work` against the article. `later` are the revisions since the oldest hand-off."""
    news, page = News(), article.page
    if article.revision:
        _settle_sent(work, article, later, news)
        _follow_headings(work, [section.anchor for section in page.sections], news)
        work.revision = article.revision
        # A removal waits, since a page that is blanked for a while also lacks the image.
        saved = compare(page, work.pending.all).saved
        news.anticipated = [change for change in saved if change.name != "remove"]
        for change in news.anticipated:
            _leave_to_the_page(work, page, change, None, "already on the page")
    work.typed = [placed for typed in work.typed if (placed := _placed(work, page, typed))]
    return news


def _settle_sent(
    work: ArticleWork, article: Article, later: Sequence[PastRevision], news: News
) -> None:
    newest = article.revision or 0
    due = [sent for sent in work.sent if sent.revision < newest]
    earlier = (r for r in later if due and r.id < newest)
    pages = ((revision.id, Page(revision.wikitext, article.page.dialect)) for revision in earlier)
    verdicts: dict[Sent, list[Verdict]] = defaultdict(list)
    for number, page in chain(pages, [(newest, article.page)]):
        before = [sent for sent in dict.fromkeys(due) if sent.revision < number]
        comparison = compare(page, [sent.change for sent in before])
        for sent in before:
            verdicts[sent].append(_verdict(sent, page, comparison))

    for place in dict.fromkeys(_place_of(sent.change) for sent in due):
        versions = [sent for sent in due if _place_of(sent.change) == place]
        work.sent = [sent for sent in work.sent if sent not in versions]
        mine = [change for change in work.pending.all if _place_of(change) == place]
        is_touched = any(verdict != "fits" for sent in versions for verdict in verdicts[sent])
        if not is_touched and all(_is_whole(later, s.revision, newest) for s in versions):
            work.sent += [replace(sent, revision=newest) for sent in versions]
            continue
        _forget_steps(work, place)
        if there := next((s.change for s in versions if verdicts[s][-1] == "there"), None):
            news.published.append(there)
            others = {sent.change for sent in versions} - {there}
            _build_on(work, article.page, there, [c for c in mine if c not in others])
        elif gone := next((s.change for s in versions if "there" in verdicts[s]), None):
            news.reverted.append(gone)
            work.retire(mine, "reverted or changed on the wiki")
        doubtful = [sent.change for sent in versions] + ([] if there else mine)
        reason = _TOUCHED if is_touched else _UNCHECKED
        work.held += [(change, reason) for change in dict.fromkeys(doubtful)]


def _verdict(sent: Sent, page: Page, comparison: Comparison) -> Verdict:
    is_blanked = len(page.wikitext) <= sent.page_size / 2
    if sent.change in comparison.saved and not (is_blanked and sent.change.name == "remove"):
        return "there"
    return "fits" if sent.change in comparison.edits else "differs"


def _is_whole(later: Sequence[PastRevision], first: int, last: int) -> bool:
    """Tell whether `later` has every revision after `first`, up to `last`."""
    parents = {revision.id: revision.parent for revision in later}
    while last != first and last in parents:
        last = parents.pop(last)
    return last == first


def _build_on(work: ArticleWork, page: Page, published: AnyChange, mine: list[AnyChange]) -> None:
    """What the editor wrote after the hand-off now begins from their own published text."""
    sent = published if isinstance(published, NewImage) else None
    for change in mine:
        if change == published or isinstance(change, NewImage):
            _leave_to_the_page(work, page, change, sent, "published")
        elif (rebased := change.rebased(page)) and rebased.new != rebased.old:
            work.pending = work.pending.without([change]).plus([rebased])
    for typed in work.typed:
        if isinstance(published, Change) and _place_of(typed) == _place_of(published):
            work.set_typed(typed, typed.rebased(page) or typed)


def _leave_to_the_page(
    work: ArticleWork, page: Page, change: AnyChange, sent: NewImage | None, why: str
) -> None:
    """Retire a change that the page has. A new image's texts stay, unless the page has them too."""
    work.retire([change], why)
    _forget_steps(work, _place_of(change))
    for name, (new, origin) in change.texts.items() if isinstance(change, NewImage) else ():
        text = Change.of(page, page.uses_of(change.file)[0], name, new, origin)
        text = replace(text, old=getattr(sent, name, ""))
        if new != text.old and not compare(page, [text]).saved:
            work.pending = work.pending.plus([text])


def _follow_headings(work: ArticleWork, anchors: list[str], news: News) -> None:
    """Take a heading that stands in another's place to be its new name."""
    renamed: dict[str, str] = {}
    matcher = SequenceMatcher(None, work.anchors, anchors, autojunk=False)
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        if action == "replace" and end - start == new_end - new_start:
            pairs = zip(work.anchors[start:end], anchors[new_start:new_end], strict=True)
            renamed |= {a: b for a, b in pairs if a not in anchors and b not in work.anchors}
    work.anchors = anchors

    def moved(change: SomeChange) -> SomeChange:
        names = ("section", "old", "new") if change.name == "move" else ("section",)
        found = {name: old for name in names if (old := getattr(change, name)) in renamed}
        if change in work.pending.all:
            news.renamed |= {old: renamed[old] for old in found.values()}
        fields: dict[str, Any] = {name: renamed[old] for name, old in found.items()}
        return replace(change, **fields)

    if renamed:
        work.typed = [moved(typed) for typed in work.typed]
        work.sent = [replace(sent, change=moved(sent.change)) for sent in work.sent]
        work.held = [(moved(change), reason) for change, reason in work.held]
        work.history = [replace(past, change=moved(past.change)) for past in work.history]
        for steps in (work.steps, work.undone):
            steps[:] = [Step((*map(moved, s.removed),), (*map(moved, s.added),)) for s in steps]
        work.pending = PendingEdit().plus(map(moved, work.pending.all))


def _placed(work: ArticleWork, page: Page, typed: Change) -> Change | None:
    """Tie typed text to its picture once the page has that. Text that says nothing new goes."""
    uses = page.uses_of(typed.file)
    if not typed.occurrences and typed.occurrence < len(uses):
        image, old = uses[typed.occurrence], typed.old
        typed = Change.of(page, image, typed.name, typed.new)
        accepted = work.pending.changes_to(page, image).get(typed.name)
        if old == UNKNOWN_BASE and isinstance(accepted, Change):
            old = accepted.old
        if old != UNKNOWN_BASE or typed.old:  # an empty field is safe to write over
            typed = replace(typed, old=old)
    is_accepted = any(_place_of(change) == _place_of(typed) for change in work.pending.changes)
    is_idle = typed.new.strip() == typed.old.strip() or compare(page, [typed]).saved
    return None if typed.occurrences and is_idle and not is_accepted else typed


def _forget_steps(work: ArticleWork, place: object) -> None:
    """Undo and Redo must not bring back what the wiki has had."""
    for steps in (work.steps, work.undone):
        steps[:] = [s for s in steps if place not in map(_place_of, (*s.removed, *s.added))]


def _place_of(change: AnyChange) -> object:
    """Name the field that a change is about, whatever its text and wherever its image stands."""
    if isinstance(change, NewImage):
        return change.file
    return change.file, change.occurrence, change.name


def _yours(changes: list[AnyChange]) -> str:
    if len(changes) == 1:
        return f"your change “{changes[0].description}”"
    return f"{len(changes)} of your changes"
