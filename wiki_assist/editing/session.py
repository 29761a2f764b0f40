"""One editor's work on one article, and the rules that keep its edit whole and truthful."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from wiki_assist.editing.changes import AnyChange, Change
from wiki_assist.editing.following import News, follow
from wiki_assist.editing.images import AddedImage, Image, PageImage
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.resolution import Conflict, Resolution, compare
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
        self.asked = asked
        self.news = News()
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

    def oldest_hand_off(self) -> int | None:
        """Give the revision after which `follow` needs the page's history, if it needs any."""
        works = [self.store.read(ArticleWork, key) for key in (self.key, *self._former_keys())]
        revisions = (sent.revision for work in works for sent in work.sent)
        return min((n for n in revisions if n < (self.article.revision or 0)), default=None)

    def follow(self, later: Sequence[PastRevision] = ()) -> None:
        """Bring the work up to this revision, also from a former title, and set `news`."""
        with self.changing() as work:
            for key in self._former_keys():
                work.take_in(self.store.read(ArticleWork, key))
                self.store.delete(ArticleWork, key)
            self.news = News() if self.is_behind else follow(work, self.article, later)

    @property
    def is_behind(self) -> bool:
        """Whether another tab has seen a later revision."""
        work = self.work
        return work.page_id == self.article.page_id and work.revision > (self.article.revision or 0)

    @property
    def left_behind(self) -> bool:
        """Whether the title that was asked for is another page's, which has unfinished work."""
        key = f"{self._wiki}|{self.asked}"
        return key != self.key and self.store.read(ArticleWork, key).is_unfinished

    @property
    def sections(self) -> list[Section]:
        """Those that can take an image. An edit box that holds one section has no lead."""
        lead, *others = self.article.sections
        has_lead = self.article.revision or self.article.page.wikitext[: lead.end].strip()
        return [lead, *others] if has_lead or not others else others

    @property
    def elsewhere(self) -> list[AnyChange]:
        """The changes to sections that the edit box does not hold. They wait for their turn."""
        if self.article.revision:
            return []
        anchors, work = {section.anchor for section in self.sections}, self.work
        every = (*work.pending.all, *(typed for typed in work.typed if typed.occurrences))
        return [change for change in every if change.section not in anchors]

    @property
    def pending(self) -> PendingEdit:
        return self.work.pending.without(self.elsewhere)

    @property
    def typed(self) -> list[Change]:
        elsewhere = self.elsewhere
        return [typed for typed in self.work.typed if typed not in elsewhere]

    @property
    def resolution(self) -> Resolution:
        """The pending edit, applied to the article. A change that is held is a conflict."""
        work, page = self.work, self.article.page
        state = (work.pending, tuple(work.held), page)
        if not self._resolved or self._resolved[0] != state:
            held = {change: why for change, why in work.held if change in self.pending.all}
            resolution = self.pending.without(held).resolve(page)
            now = {c.change: f" {c.reason}" for c in compare(page, list(held)).conflicts}
            resolution.conflicts.extend(Conflict(c, held[c] + now.get(c, "")) for c in held)
            self._resolved = (state, resolution)
        return self._resolved[1]

    @property
    def conflicts(self) -> list[Conflict]:
        """Those of the pending edit, then those of typed text."""
        page, found = self.article.page, []
        for conflict in compare(page, [one for one in self.typed if one.occurrences]).conflicts:
            change, reason = conflict.change, conflict.reason
            is_unknown = isinstance(change, Change) and change.old == UNKNOWN_BASE
            if is_unknown and isinstance(now := change.rebased(page), Change):
                reason = f"{_BASE_IS_UNKNOWN} It now says “{now.old}”."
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
                work.release(added)

    def undo(self, is_redo: bool = False) -> Step:
        """Take back the last step of any tab, or redo the last one undone. Give that step."""
        with self.changing() as work:
            source, target = (work.undone, work.steps) if is_redo else (work.steps, work.undone)
            if not source:
                raise InputError(f"There is nothing to {'redo' if is_redo else 'undo'}.")
            target.append(step := source.pop())
            done = step if is_redo else Step(step.added, step.removed)
            self._apply(work, done, "replaced by a later change" if is_redo else "undone")
        return step

    def rebased(self, conflict: Conflict) -> AnyChange | None:
        """Give the change as it would go over the page's present text, if it has a place."""
        rebased = conflict.change.rebased(page := self.article.page)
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
            self.commit(self.pending.without([change]).plus([rebased]))
            work.release([rebased])
            if still := [c for c in self.resolution.conflicts if c.change == rebased]:
                raise InputError(still[0].reason)

    def drop(self, change_id: str) -> None:
        """Move a change, or the typed text of a conflict, to the history."""
        with self.changing() as work:
            for typed in work.typed:
                if change_id == f"typed|{typed.id}":
                    work.set_typed(typed, None, "dropped")
            dropped = [change for change in work.pending.all if change.id == change_id]
            self.commit(self.pending.without(dropped), "dropped")

    @property
    def history(self) -> list[Past]:
        """What has left the edit and is not back in it, newest first."""
        work = self.work
        present = {True: work.typed, False: work.pending.all}
        return [past for past in work.history[::-1] if past.change not in present[past.is_typed]]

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
                self.commit(self.pending.plus([change]))

    def left_out(self) -> Image | None:
        """Find an image whose typed text has not been accepted."""
        return next((i for i in self.images if i.unconfirmed and not i.is_removed), None)

    def hand_off(self) -> Resolution:
        """Give the edit for the wiki, unless it would leave something out or break a rule."""
        if self.conflicts:
            raise InputError("The page has changed. Settle the conflict, then try again.")
        if image := self.left_out():
            advice = "Accept or discard it."
            raise InputError(f"Your work on {image.file} is not in your edit yet. {advice}")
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
            work.sent += [Sent(c, revision, size) for c in resolution.edits if c not in earlier]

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
        redirect = self.store.read(ArticleWork, prefix + self.asked)
        if redirect.is_unfinished and not redirect.page_id:
            keys.append(prefix + self.asked)
        return [key for key in keys if key != self.key]

    def _apply(self, work: ArticleWork, step: Step, why: str) -> None:
        # Typed text that only repeats the old edit would look unconfirmed beside the new one.
        for image in self.images if work.typed else ():
            for name in image.typed.keys() & {*image.fields} - {*image.unconfirmed}:
                work.set_typed(image.typed[name], None)
        ids = {change.id for change in step.added}
        work.retire([*step.removed, *(c for c in work.pending.all if c.id in ids)], why)
        work.pending = work.pending.plus(step.added)
