"""One editor's work on one article, and the rules that keep its edit whole and truthful."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wiki_assist.captions.caption import Caption
from wiki_assist.editing.attribution import LONG_WORDING, Origin, Wording, judge_origin
from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.pending import AnyChange, Change, PendingEdit, Resolution
from wiki_assist.editing.planning import Plan
from wiki_assist.editing.session_history import former_stores, settle_published
from wiki_assist.editing.session_store import ArticleStore, HandedOff, Storage
from wiki_assist.errors import InputError
from wiki_assist.evidence.picture import Upload
from wiki_assist.text.words import words_of
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.history import PastRevision
from wiki_assist.wikitext.links import linked, names_to_link
from wiki_assist.wikitext.losses import field_losses
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.sections import Section
from wiki_assist.wikitext.slots import FIELD_NAMES, FieldName, ImageSlot

Target = ImageSlot | NewImage | Upload
"""What a caption is for: an image of the article, one for the edit to add, or an upload."""

MAX_HAND_OFFS = 5
_FOR_REFERENCE = "That text comes from a model draft, and those are for reference only here."


class EditSession:
    """Keeps all its state in `storage`, so a reload, a restart or a second tab loses nothing."""

    def __init__(self, article: Article, storage: Storage, host: str, model_text: str) -> None:
        self.article = article
        self.store = ArticleStore(storage, host, article.title)
        self.model_text = model_text
        self._resolved: tuple[PendingEdit, Article, Resolution] | None = None
        self._steps: list[tuple[PendingEdit, PendingEdit]] = []
        self._undone: list[tuple[PendingEdit, PendingEdit]] = []

    def follow(self, article: Article, later: Sequence[PastRevision] = (), asked: str = "") -> str:
        """Go on with the article as it is now, and say what became of a published edit.

        Work stored under a former title moves along. `later` are the revisions since the first
        hand-off, and `asked` is the title that led to the article.
        """
        storage, host = self.store.storage, self.store.host
        self.article, self.store = article, ArticleStore(storage, host, article.title)
        for former in former_stores(storage, host, article, asked):
            self.store.take_over(former)
        outcome = settle_published(self.store, later, article.page.dialect)
        if saved := self.resolution.saved:
            self.store.pending = self.pending.without(saved)
        return outcome

    @property
    def pending(self) -> PendingEdit:
        return self.store.pending

    @property
    def resolution(self) -> Resolution:
        """The pending edit, applied to the article."""
        pending, known = self.pending, self._resolved
        if not known or known[0] != pending or known[1] is not self.article:
            known = self._resolved = (pending, self.article, pending.resolve(self.article.page))
        return known[2]

    @property
    def targets(self) -> list[ImageSlot | NewImage]:
        """The article's images in order, with the new ones where they will stand."""
        page, placed = self.article.page, self.resolution.placed
        replacing = {new.old_image(page): new for new in placed if new.replaces}
        added = [new for new in placed if not new.replaces]
        images = [replacing.get(image, image) for image in page.images]
        return sorted([*added, *images], key=self.section_of)

    def key_of(self, target: Target) -> str:
        """Name an image in a way that outlasts other people's edits."""
        if isinstance(target, Upload):
            return f"upload|{hashlib.sha1(target.data, usedforsecurity=False).hexdigest()}"
        earlier = self.article.images[: target.index] if isinstance(target, ImageSlot) else []
        uses = sum(image.file == target.file for image in earlier)
        return f"{target.file}|{uses + 1}" if uses else target.file

    def find(self, key: str) -> ImageSlot | NewImage | None:
        file = key.partition("|")[0]
        placed = self.resolution.placed
        replaced = [new.old_image(self.article.page) for new in placed if new.replaces]
        own = (image for image in self.article.images if image.file == file)
        found: list[ImageSlot | NewImage] = [*placed, *(i for i in own if i not in replaced)]
        return next((target for target in found if self.key_of(target) == key), None)

    def section_of(self, target: ImageSlot | NewImage) -> int:
        """Give the section where the edit leaves an image."""
        if isinstance(target, ImageSlot):
            return (self.as_edited(target) or target).section
        return next((s.index for s in self.article.sections if s.anchor == target.section), 0)

    def as_edited(self, target: Target) -> ImageSlot | None:
        """Give an image as the edited page has it, unless it is removed or not yet placed."""
        edited = self.resolution.edited
        if isinstance(target, ImageSlot):
            return edited.images.get(target.index)
        new = self.placed(target)
        return next(iter(edited.page.uses_of(new.file)), None) if new else None

    def is_removed(self, target: Target) -> bool:
        return isinstance(target, ImageSlot) and not self.as_edited(target)

    def changes_to(self, target: Target) -> list[AnyChange]:
        """List what the edit does to one image."""
        if not isinstance(target, ImageSlot):
            return [new] if (new := self.placed(target)) else []
        texts = (self._change_to(target, name) for name in FIELD_NAMES)
        return [*filter(None, texts), *self.pending.layout_of(self.article.page, target).values()]

    def losses(self, target: Target) -> list[str]:
        """Say what the image's changes, and its typed text, take out of the article."""
        page = self.article.page
        if isinstance(target, Upload):
            return []
        if isinstance(target, NewImage):
            texts = {name: self.text(target, name) for name in FIELD_NAMES}
            return replace(target, caption=texts["caption"], alt=texts["alt"]).losses(page)
        losses = []
        for name in (unconfirmed := self.unconfirmed(target)):
            if field := target.field(name):
                losses += field_losses(page, field, self.text(target, name), on_purpose=True)
        for change in self.changes_to(target):
            if not (isinstance(change, Change) and change.name in unconfirmed):
                losses += self.resolution.losses.get(change.id, [])
        return list(dict.fromkeys(losses))

    def fields_of(self, target: Target) -> list[FieldName]:
        """List the fields that the image can have where it stands."""
        if isinstance(target, NewImage) and target.infobox:
            return [name for name in FIELD_NAMES if getattr(target.infobox, name)]
        slot = target.old_image(self.article.page) if isinstance(target, NewImage) else target
        return [name for name in FIELD_NAMES if not isinstance(slot, ImageSlot) or slot.field(name)]

    def accepted(self, target: Target, name: FieldName) -> str:
        """Give a field's wikitext as the edit would leave it."""
        if isinstance(target, ImageSlot):
            change = self._change_to(target, name)
            return change.new if change else self.article.page.source(target.field(name))
        placed = self.placed(target)
        return str(getattr(placed, name)) if placed else ""

    def placed(self, target: Target) -> NewImage | None:
        """Give a new image as the edit has it; None while it is only being considered."""
        file = target.file if isinstance(target, NewImage) else None
        return next((new for new in self.resolution.placed if new.file == file), None)

    def text(self, target: Target, name: FieldName) -> str:
        """Give a field's wikitext as the editor last left it, accepted or not."""
        typed: str | None = getattr(self.store.typed(self.key_of(target)), name)
        return self.accepted(target, name) if typed is None else typed

    def plain(self, wikitext: str) -> str:
        return plain_text(wikitext, self.article.page.dialect)

    def words(self, target: Target) -> str:
        """Give the editor's own words on this one picture."""
        return (self.store.typed(self.key_of(target)).words or "").strip()

    def type(self, target: Target, **fields: str | None) -> None:
        self.store.type(self.key_of(target), **fields)

    def unconfirmed(self, target: Target) -> list[FieldName]:
        """List the fields whose typed text is not in the edit."""
        typed = self.store.typed(self.key_of(target))
        return [
            name
            for name in self.fields_of(target)
            if (text := getattr(typed, name)) is not None
            and text.strip() != self.accepted(target, name).strip()
        ]

    def note_shown(self, file: str, drafts: Iterable[Caption]) -> None:
        self.store.add_shown([Wording.of_draft(draft, file) for draft in drafts])

    def origin(self, target: ImageSlot | NewImage, name: FieldName) -> Origin:
        """Tell whose words a field holds: as the editor has stated, else by the drafts shown."""
        text = self.plain(self.text(target, name))
        stated = self.store.notes.corrections.get(self._field_key(target, name))
        if stated and stated[0] == text:
            return stated[1]
        return judge_origin(text, self._wordings(target, name, text))

    def correct_origin(self, target: ImageSlot | NewImage, name: FieldName, origin: Origin) -> None:
        """Take the editor's word for a field's origin, for as long as its text stays the same."""
        text = self.plain(self.text(target, name))
        if origin.model or self._is_a_model_draft(text):
            self._refuse_if_for_reference()
        stated = {self._field_key(target, name): (text, origin)}
        self.store.note(corrections=self.store.notes.corrections | stated)
        is_in_the_edit = self._accepted_origin(target, name) is not None
        if is_in_the_edit and name not in self.unconfirmed(target):
            self.commit(self._with_fields(target, [name]))

    def accept(self, target: Target) -> None:
        """Put the typed fields, and a new image itself, into the edit. Other fields stay."""
        if isinstance(target, Upload):
            raise InputError("This picture is not on the wiki yet. Upload it to Commons first.")
        self.commit(self._with_fields(target, self.unconfirmed(target)))
        self.type(target, caption=None, alt=None)

    def take(self, target: Target, draft: Caption) -> None:
        """Write a draft in the caption's field, with the names linked that the article links."""
        if not draft.allowed_under(self.model_text):
            raise InputError(_FOR_REFERENCE)
        if "caption" not in self.fields_of(target):
            raise InputError("This image can have no caption where it stands.")
        names = [(entity.start, entity.end) for entity in draft.entities]
        targets = names_to_link(self.article.page, self.article.title)
        self.type(target, caption=linked(draft.text, names, targets))

    def move(self, target: ImageSlot | NewImage, section: Section) -> None:
        page = self.article.page
        if isinstance(target, ImageSlot):
            self.commit(self.pending.move(page, target, section))
        else:
            moved = replace(target, section=section.anchor, infobox=None)
            self.commit(self.pending.place(page, moved))

    def remove(self, target: ImageSlot | NewImage) -> None:
        """Remove one of the article's images, or take a new one out of the edit."""
        if isinstance(target, ImageSlot):
            self.commit(self.pending.remove(self.article.page, target))
        else:
            self.commit(self.pending.without(self.changes_to(target)))

    def beside_the_edit(self, plan: Plan) -> Plan:
        """Turn a plan for the infobox into a thumbnail, if the edit already fills the infobox."""
        if plan.image.infobox and any(new.infobox for new in self.resolution.placed):
            note = "Your edit fills the infobox, so this is a thumbnail below it."
            return Plan(replace(plan.image, infobox=None), note)
        return plan

    @property
    def rejected(self) -> list[str]:
        """The files that the editor does not want in this article."""
        return self.store.notes.rejected

    def reject(self, files: Iterable[str]) -> None:
        self.store.note(rejected=list(dict.fromkeys([*self.rejected, *files])))

    def forget_rejections(self) -> None:
        self.store.note(rejected=[])

    def keep_mine(self, change_id: str) -> None:
        """Settle a conflict by writing the editor's text over the other person's."""
        page = self.article.page
        for change in self.pending.changes:
            if change.id == change_id and (image := change.image_in(page)):
                others = self.pending.without([change])
                self.commit(others.accept(page, image, change.name, change.new, change.origin))

    def drop(self, change_id: str) -> None:
        self.commit(self.pending.without([c for c in self.pending.all if c.id == change_id]))

    def commit(self, pending: PendingEdit) -> None:
        """Make `pending` the edit, as one step that `undo` takes back."""
        if pending != self.pending:
            self._steps.append((self.pending, pending))
            self._undone.clear()
            self._become(pending)
            self.store.note(page_id=self.article.page_id)

    def undo(self) -> None:
        """Take back the last step; after a reload or another tab's work, the last change."""
        now = self.pending
        if self._steps and self._steps[-1][1] == now:
            before = self._steps.pop()[0]
        elif now.all:
            before = now.without(now.all[-1:])
        else:
            raise InputError("There is nothing to undo.")
        self._undone.append((before, now))
        self._become(before)

    @property
    def can_undo(self) -> bool:
        return bool(self.pending.all or (self._steps and self._steps[-1][1] == self.pending))

    @property
    def can_redo(self) -> bool:
        return bool(self._undone) and self._undone[-1][0] == self.pending

    def redo(self) -> None:
        if self.can_redo:
            self._steps.append(self._undone.pop())
            self._become(self._steps[-1][1])

    def left_out(self, considered: Target | None = None) -> ImageSlot | NewImage | None:
        """Find an image whose typed text, or which itself, has not been accepted."""
        if isinstance(considered, NewImage) and not self.placed(considered):
            return considered
        kept = (target for target in self.targets if not self.is_removed(target))
        return next((target for target in kept if self.unconfirmed(target)), None)

    def hand_off(self, considered: Target | None = None) -> Resolution:
        """Give the edit for the wiki's diff, unless it would leave something out."""
        if self.resolution.conflicts:
            raise InputError("The page has changed. Settle the conflict, then try again.")
        if target := self.left_out(considered):
            raise InputError(
                f"Your work on {target.file} is not in your edit yet. Accept or discard it."
            )
        return self.resolution

    def note_handed_off(self, summary: str) -> None:
        """Remember the edit, so that the page's history can show that it was published."""
        revision, pending = self.article.revision or 0, self.pending.to_json()
        handed = HandedOff(revision=revision, pending=pending, summary=summary)
        earlier = [other for other in self.store.notes.handed_off if other != handed]
        self.store.note(
            page_id=self.article.page_id, handed_off=[*earlier, handed][-MAX_HAND_OFFS:]
        )

    def _become(self, pending: PendingEdit) -> None:
        # Typed text that only repeats the old edit would look unconfirmed beside the new one.
        for target in self.targets:
            unconfirmed = self.unconfirmed(target)
            if self.store.has_typed(self.key_of(target)):
                self.type(target, **{name: None for name in FIELD_NAMES if name not in unconfirmed})
        self.store.pending = pending

    def _with_fields(self, target: ImageSlot | NewImage, names: list[FieldName]) -> PendingEdit:
        page, pending = self.article.page, self.pending
        fields = {name: (self.text(target, name), self.origin(target, name)) for name in names}
        if any(origin.model for _, origin in fields.values()):
            self._refuse_if_for_reference()
        if isinstance(target, ImageSlot):
            for name, (wikitext, origin) in fields.items():
                pending = pending.accept(page, target, name, wikitext, origin)
            return pending
        new = self.placed(target) or target
        if caption := fields.get("caption"):
            new = replace(new, caption=caption[0].strip(), origin=caption[1])
        if alt := fields.get("alt"):
            new = replace(new, alt=alt[0].strip(), alt_origin=alt[1])
        return pending if new == self.placed(target) else pending.place(page, new)

    def _wordings(self, target: ImageSlot | NewImage, name: FieldName, text: str) -> list[Wording]:
        """List what `text` may have begun with. Of equal wordings, the first decides."""
        wordings = []
        if isinstance(target, ImageSlot):
            wordings += [Wording(getattr(target, field) or "") for field in FIELD_NAMES]
        if (origin := self._accepted_origin(target, name)) is not None:
            wordings.append(Wording(self.plain(self.accepted(target, name)), origin))
        words = words_of(text)
        # Another picture's draft counts only if it was plainly pasted.
        shown = [
            wording
            for wording in self.store.shown
            if wording.file == target.file
            or (len(words) >= LONG_WORDING and words_of(wording.text) == words)
        ]
        return wordings + sorted(shown, key=lambda w: (w.file != target.file, w.origin.model))

    def _accepted_origin(self, target: ImageSlot | NewImage, name: FieldName) -> Origin | None:
        if isinstance(target, ImageSlot):
            change = self._change_to(target, name)
            return change.origin if change else None
        if not (placed := self.placed(target)):
            return None
        return placed.origin if name == "caption" else placed.alt_origin

    def _change_to(self, image: ImageSlot, name: FieldName) -> Change | None:
        """Find the change that sets a field. One that is in conflict sets nothing."""
        field = image.field(name)
        changes = (c for c, at in self.resolution.applied if at.field(name) == field)
        return next((change for change in changes if change.name == name), None)

    def _is_a_model_draft(self, text: str) -> bool:
        return any(w.origin.model and words_of(w.text) == words_of(text) for w in self.store.shown)

    def _refuse_if_for_reference(self) -> None:
        if self.model_text == "reference-only":
            raise InputError(_FOR_REFERENCE)

    def _field_key(self, target: Target, name: FieldName) -> str:
        return f"{name}|{self.key_of(target)}"
