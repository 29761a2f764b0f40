"""One editor's work on one article, and the rules that keep its edit whole and truthful."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from wiki_assist.editing.changes import Change, NewImage
from wiki_assist.editing.following import News, follow
from wiki_assist.editing.images import AddedImage, Image, PageImage
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.resolution import AnyChange, Conflict, Resolution, compare
from wiki_assist.editing.store import Store
from wiki_assist.editing.work import UNKNOWN_BASE, ArticleWork, Past, Sent, Step
from wiki_assist.errors import InputError
from wiki_assist.settings import ModelTextPolicy
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.replies import PastRevision
from wiki_assist.wikitext.page import Section

MAX_STEPS = 100
_BASE_IS_UNKNOWN = "An earlier wiki-assist did not note what the page said when you typed this."


class EditSession:
    """Keeps all its state in `store`, so a reload, a restart or a second tab loses nothing.

    An article with no revision is the text of an edit box, which may hold a single section.
    `asked` is the title that led to the article.
    """

    def __init__(
        self, article: Article, store: Store, model_text: ModelTextPolicy = "warn", asked: str = ""
    ) -> None:
        self.article = article
        self.store = store
        self.model_text = model_text
        self._asked = asked
        self._resolved: tuple[object, Resolution] | None = None

    @property
    def key(self) -> str:
        return f"{self._wiki}|{self.article.title}"

    @property
    def work(self) -> ArticleWork:
        return self.store.read(ArticleWork, self.key)

    @contextmanager
    def changing(self) -> Iterator[ArticleWork]:
        with self.store.change(ArticleWork, self.key) as work:
            # A page that has taken over the title must not inherit the moved page's work.
            if not (work.page_id and work.is_unfinished):
                work.page_id = self.article.page_id
            yield work
            work.tally()

    def oldest_hand_off(self) -> int | None:
        """Give the revision after which `follow` needs the page's history, if it needs any."""
        works = [self.store.read(ArticleWork, key) for key in (self.key, *self._former_keys())]
        revisions = (sent.revision for work in works for sent in work.sent)
        return min((n for n in revisions if n < (self.article.revision or 0)), default=None)

    def follow(self, article: Article, later: Sequence[PastRevision] = ()) -> News:
        """Go on with a new fetch of the article. Work under a former title moves along."""
        self.article = article
        with self.changing() as work:
            for key in self._former_keys():
                work.take_in(self.store.read(ArticleWork, key))
                self.store.delete(ArticleWork, key)
            return News() if self.is_behind else follow(work, article, later)

    @property
    def is_behind(self) -> bool:
        """Whether another tab has seen a later revision."""
        work = self.work
        return work.page_id == self.article.page_id and work.revision > (self.article.revision or 0)

    @property
    def left_behind(self) -> bool:
        """Whether the title that was asked for is another page's, which has unfinished work."""
        key = f"{self._wiki}|{self._asked}"
        return key != self.key and self.store.read(ArticleWork, key).is_unfinished

    @property
    def sections(self) -> list[Section]:
        """Those that can take an image. An edit box that holds one section has no lead."""
        lead, *others = self.article.sections
        has_lead = self.article.revision or self.article.page.wikitext[: lead.end].strip()
        return [lead, *others] if has_lead or not others else others

    @property
    def pending(self) -> PendingEdit:
        return self.work.pending

    @property
    def elsewhere(self) -> list[AnyChange]:
        """The changes to sections that the edit box does not hold. They wait for their turn."""
        if self.article.revision:
            return []
        anchors = {section.anchor for section in self.sections}
        every = (*self.pending.all, *(typed for typed in self.work.typed if typed.occurrences))
        return [change for change in every if change.section not in anchors]

    @property
    def resolution(self) -> Resolution:
        """The pending edit, applied to the article. A change that is held is a conflict."""
        work, page = self.work, self.article.page
        state = (work.pending, tuple(work.held), page)
        if not self._resolved or self._resolved[0] != state:
            here = work.pending.without(self.elsewhere)
            held = {change: why for change, why in work.held if change in here.all}
            resolution = here.without(list(held)).resolve(page)
            now = {c.change: f" {c.reason}" for c in compare(page, list(held)).conflicts}
            doubts = [Conflict(change, why + now.get(change, "")) for change, why in held.items()]
            self._resolved = (state, replace(resolution, conflicts=resolution.conflicts + doubts))
        return self._resolved[1]

    @property
    def conflicts(self) -> list[Conflict]:
        """Those of the pending edit, then those of typed text."""
        elsewhere, found = self.elsewhere, []
        typed = [one for one in self.work.typed if one.occurrences and one not in elsewhere]
        for conflict in compare(self.article.page, typed).conflicts:
            change, reason = conflict.change, conflict.reason
            if isinstance(change, Change) and change.old == UNKNOWN_BASE:
                now = change.rebased(self.article.page)
                reason = f"{_BASE_IS_UNKNOWN} It now says “{now.old}”." if now else reason
            found.append(Conflict(change, reason, is_typed=True))
        return self.resolution.conflicts + found

    @property
    def images(self) -> list[Image]:
        """The article's images in order, with the new ones where they will stand."""
        page = self.article.page
        added = [AddedImage(self, new) for new in self.resolution.placed]
        replacing = {image.new.old_image(page): image for image in added if image.new.replaces}
        own = [replacing.get(slot) or PageImage(self, slot) for slot in page.images]
        inserted = [image for image in added if not image.new.replaces]
        return sorted([*inserted, *own], key=lambda image: image.section)

    def image(self, key: str) -> Image | None:
        """Find an image by its file's name, with "|2" for the file's second use."""
        file, page, placed = key.partition("|")[0], self.article.page, self.resolution.placed
        replaced = [new.old_image(page) for new in placed]
        found: list[Image] = [AddedImage(self, new) for new in placed]
        found += [PageImage(self, slot) for slot in page.uses_of(file) if slot not in replaced]
        return next((image for image in found if image.key == key), None)

    def commit(self, pending: PendingEdit, why: str = "replaced by a later change") -> None:
        """Make `pending` the edit, as one step that `undo` takes back."""
        before, after = self.pending.all, pending.all
        removed = tuple(change for change in before if change not in after)
        added = tuple(change for change in after if change not in before)
        if removed or added:
            with self.changing() as work:
                self._apply(work, Step(removed, added), why)
                work.steps, work.undone = [*work.steps, Step(removed, added)][-MAX_STEPS:], []
                _release(work, added)

    def undo(self) -> Step:
        """Take back the last step of any tab, and give that step."""
        with self.changing() as work:
            if not work.steps:
                raise InputError("There is nothing to undo.")
            work.undone.append(step := work.steps.pop())
            self._apply(work, Step(step.added, step.removed), "undone")
        return step

    def redo(self) -> Step:
        with self.changing() as work:
            if not work.undone:
                raise InputError("There is nothing to redo.")
            work.steps.append(step := work.undone.pop())
            self._apply(work, step, "replaced by a later change")
        return step

    def rebased(self, conflict: Conflict) -> AnyChange | None:
        """Give the change as it would go over the page's present text, if it has a place."""
        change, page = conflict.change, self.article.page
        if not isinstance(change, NewImage):
            rebased: AnyChange | None = change.rebased(page)
        elif old := change.old_image(page):
            rebased = replace(change, replaces=NewImage.instead_of(page, old, change.file).replaces)
        else:
            rebased = change if page.find_section(change.section) else None
        return rebased if rebased and not compare(page, [rebased]).conflicts else None

    def keep_mine(self, conflict_id: str) -> None:
        """Settle a conflict in the editor's favour. Typed text must still be accepted."""
        if not (conflict := next((c for c in self.conflicts if c.id == conflict_id), None)):
            raise InputError("That conflict is settled already.")
        change, rebased = conflict.change, self.rebased(conflict)
        if not rebased:
            raise InputError(f"{conflict.reason} Your change has no place left, so drop it.")
        with self.changing() as work:
            if conflict.is_typed and isinstance(change, Change) and isinstance(rebased, Change):
                return work.set_typed(change, rebased)
            self.commit(work.pending.without([change]).plus([rebased]))
            _release(work, [rebased])
            if still := [c for c in self.resolution.conflicts if c.change == rebased]:
                raise InputError(still[0].reason)

    def drop(self, change_id: str) -> None:
        """Move a change, or the typed text of a conflict, to the history."""
        with self.changing() as work:
            for typed in work.typed:
                if change_id == f"typed|{typed.id}":
                    work.set_typed(typed, None, "dropped")
            dropped = [change for change in work.pending.all if change.id == change_id]
            self.commit(work.pending.without(dropped), "dropped")

    @property
    def history(self) -> list[Past]:
        """What has left the edit and is not back in it, newest first."""
        work = self.work
        return [
            past
            for past in reversed(work.history)
            if past.change not in (work.typed if past.is_typed else work.pending.all)
        ]

    def put_back(self, past: Past) -> None:
        """Take something out of the history. If the page has changed there, it is a conflict."""
        change = past.change
        with self.changing() as work:
            if past.is_typed and isinstance(change, Change):
                old = next((typed for typed in work.typed if typed.id == change.id), None)
                work.set_typed(old, change, "replaced from the history")
            elif compare(self.article.page, [change]).saved:
                raise InputError("The page already has that change.")
            else:
                self.commit(work.pending.plus([change]))

    def left_out(self) -> Image | None:
        """Find an image whose typed text has not been accepted."""
        return next((i for i in self.images if i.unconfirmed and not i.is_removed), None)

    def hand_off(self) -> Resolution:
        """Give the edit for the wiki, unless it would leave something out or break a rule."""
        if self.conflicts:
            raise InputError("The page has changed. Settle the conflict, then try again.")
        if image := self.left_out():
            raise InputError(
                f"Your work on {image.file} is not in your edit yet. Accept or discard it."
            )
        if self.resolution.has_model_text and not self.allows_model_text:
            raise InputError(
                "Your edit holds a model's draft, and drafts are not usable here. Reword it, or "
                "switch model drafts to “usable with disclosure”."
            )
        return self.resolution

    def note_sent(self) -> None:
        """Remember the edit as handed off, so that the page's history can settle it."""
        resolution = self.resolution
        revision, size = self.article.revision or 0, len(resolution.wikitext)
        with self.changing() as work:
            earlier = [sent.change for sent in work.sent]
            work.sent += [Sent(c, revision, size) for c in resolution.done if c not in earlier]

    @property
    def allows_model_text(self) -> bool:
        return self.model_text in ("allow", "warn")

    @property
    def _wiki(self) -> str:
        # Changes to unsaved text are stored apart from those to the saved article.
        return self.article.host if self.article.revision else f"{self.article.host} edit box"

    def _former_keys(self) -> list[str]:
        """Find the work on this page that is stored under a title from before a move."""
        article, prefix = self.article, f"{self._wiki}|"
        keys = self.store.keys(ArticleWork, prefix, page_id=article.page_id)
        # The first releases stored no page id, so there only a redirect can tell.
        redirect = self.store.read(ArticleWork, prefix + self._asked)
        if redirect.is_unfinished and not redirect.page_id:
            keys.append(prefix + self._asked)
        return [key for key in keys if key != self.key]

    def _apply(self, work: ArticleWork, step: Step, why: str) -> None:
        # Typed text that only repeats the old edit would look unconfirmed beside the new one.
        for image in self.images if work.typed else ():
            image.tidy()
        ids = {change.id for change in step.added}
        work.retire([*step.removed, *(c for c in work.pending.all if c.id in ids)], why)
        work.pending = work.pending.plus(step.added)


def _release(work: ArticleWork, changes: Iterable[AnyChange]) -> None:
    """Let changes that the editor has just asked for join a hand-off again."""
    asked = set(changes)
    work.held = [(change, why) for change, why in work.held if change not in asked]
