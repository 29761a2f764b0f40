"""The images of an edit session: the page's own, those that the edit adds, and uploads."""

from dataclasses import replace
from typing import TYPE_CHECKING

from wiki_assist.captions.caption import Caption
from wiki_assist.editing.attribution import LONG_WORDING, Origin, Wording, judge_origin
from wiki_assist.editing.changes import AnyChange, Change, NewImage, Texts
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.resolution import Conflict
from wiki_assist.editing.work import Shown, Stamp, note_shown
from wiki_assist.errors import InputError
from wiki_assist.text.words import words_of
from wiki_assist.wikitext.links import linked, names_to_link
from wiki_assist.wikitext.page import Section
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, FieldName, ImageSlot

if TYPE_CHECKING:
    from wiki_assist.editing.session import EditSession


class Image:
    """A picture with its fields. It holds no state: all of that is in the session's store.

    `key` names it in the page's address and in stored notes.
    """

    slot: ImageSlot | None = None
    """Where the article on the wiki has it."""

    def __init__(self, session: "EditSession", key: str, file: str, section: int) -> None:
        self.session, self.page = session, session.article.page
        self.key, self.file, self._section = key, file, section

    @property
    def section(self) -> int:
        """Where the edit leaves the image."""
        return edited.section if (edited := self.edited) else self._section

    @property
    def fields(self) -> list[FieldName]:
        """Those that the image can have where it stands."""
        return [name for name in FIELD_NAMES if not self.slot or self.slot.field(name)]

    @property
    def edited(self) -> ImageSlot | None:
        """The image as the edited page has it, unless it is removed or not yet placed."""
        return self.slot and self.session.resolution.edited.images.get(self.slot.index)

    @property
    def is_removed(self) -> bool:
        return bool(self.slot and not self.edited)

    @property
    def changes(self) -> list[AnyChange]:
        """What the edit does to this image. A change that is in conflict does nothing."""
        return list(filter(self._owns, self.session.resolution.edits))

    @property
    def conflicts(self) -> list[Conflict]:
        return [conflict for conflict in self.session.conflicts if self._owns(conflict.change)]

    @property
    def typed(self) -> dict[FieldName, Change]:
        own = filter(self._owns, reversed(self.session.typed))
        return {name: typed for typed in own for name in typed.texts}

    @property
    def unconfirmed(self) -> list[FieldName]:
        """The fields whose typed text is not in the edit."""
        typed = {name: text.new.strip() for name, text in self.typed.items()}
        return [n for n in self.fields if n in typed and typed[n] != self.accepted(n).strip()]

    @property
    def losses(self) -> list[str]:
        """What its changes, and its typed text, take out of the article."""
        unconfirmed, known = self.unconfirmed, self.session.resolution.losses
        losses = [loss for name in unconfirmed for loss in self.typed[name].losses(self.page)]
        standing = (change for change in self.changes if change.name not in unconfirmed)
        return list(dict.fromkeys(losses + [x for c in standing for x in known.get(c.id, [])]))

    def on_the_page(self, name: FieldName) -> str:
        """Give a field's wikitext as the wiki has it."""
        return self.page.source(self.slot.field(name)) if self.slot else ""

    def accepted(self, name: FieldName) -> str:
        """Give a field's wikitext as the edit would leave it."""
        return self._in_the_edit().get(name, (self.on_the_page(name),))[0]

    def text(self, name: FieldName) -> str:
        """Give a field's wikitext as the editor last left it, accepted or not."""
        return typed.new if (typed := self.typed.get(name)) else self.accepted(name)

    def plain(self, name: FieldName) -> str:
        return plain_text(self.text(name), self.page.dialect)

    @property
    def words(self) -> str:
        """The editor's own words on this one picture."""
        return self.session.work.words.get(self.key, "").strip()

    def stamp(self, name: FieldName | None) -> Stamp:
        """Describe a field, or with None the editor's words, for a browser to type into."""
        return Stamp(
            owner=self.session.store.owner,
            article=self.session.key,
            page_id=self.session.article.page_id,
            image=self.key,
            change=name and self._typing(name, ""),
            accepted=self.accepted(name) if name else "",
        )

    def type(self, name: FieldName, text: str, why: str = "replaced by a suggestion") -> None:
        """Put text in a field. What was typed there goes to the history."""
        with self.session.changing() as work:
            work.set_typed(self.typed.get(name), self._typing(name, text), why)

    def discard(self, name: FieldName) -> None:
        with self.session.changing() as work:
            work.set_typed(self.typed.get(name), None, "discarded")

    def cite(self, reference: str) -> None:
        """Put a reference at the end of the caption, unless it has that one."""
        if not (text := self.text("caption").rstrip()):
            raise InputError("Write the caption first. The reference goes at its end.")
        if reference not in text:
            self.type("caption", text + reference, why="")

    def take(self, draft: Caption) -> None:
        """Write a draft in the caption's field, with the names linked that the article links."""
        if draft.machine_written and not self.session.allows_model_text:
            raise InputError("That is a model's draft, and those are for reference only here.")
        if "caption" not in self.fields:
            raise InputError("This image can have no caption where it stands.")
        names = [(entity.start, entity.end) for entity in draft.entities]
        targets = names_to_link(self.page, self.session.article.title)
        self.type("caption", linked(draft.text, names, targets))

    def origin(self, name: FieldName) -> Origin:
        """Tell whose words a field holds: as the editor has stated, else by the drafts shown."""
        text = self.plain(name)
        stated = self.session.work.corrections.get(f"{name}|{self.key}")
        if stated and stated[0] == text:
            return stated[1]
        return judge_origin(text, self._wordings(name, text))

    def note_shown(self, drafts: list[Caption]) -> None:
        """Record that drafts are on the screen. A caption typed before that is not from them."""
        before = self.origin("caption") if "caption" in self.typed else None
        note_shown(self.session.store, [Wording.of_draft(draft, self.file) for draft in drafts])
        if before and self.origin("caption") != before:
            self.state_origin("caption", before)

    def state_origin(self, name: FieldName, origin: Origin) -> None:
        """Take the editor's word for a field's origin, for as long as its text stays the same."""
        with self.session.changing() as work:
            work.corrections[f"{name}|{self.key}"] = (self.plain(name), origin)
            if name in self._in_the_edit() and name not in self.unconfirmed:
                self.session.commit(self._with({name: (self.accepted(name), origin)}))

    @property
    def needs_author(self) -> list[FieldName]:
        """The typed fields that pass for a model's words, where those may not be used."""
        if self.session.allows_model_text:
            return []
        return [name for name in self.unconfirmed if self.origin(name).model]

    def accept(self) -> None:
        """Put the typed fields, and a new image itself, into the edit. Other fields stay."""
        if conflict := next((c for c in self.conflicts if c.is_typed), None):
            raise InputError(f"{conflict.reason} Choose between that and your text first.")
        if self.needs_author:
            raise InputError("This reads like a model's draft. Say whose words they are.")
        typed = [self.typed.get(name) for name in self.fields]
        texts = {name: (self.text(name), self.origin(name)) for name in self.unconfirmed}
        with self.session.changing() as work:
            self.session.commit(self._with(texts))
            work.typed = [other for other in work.typed if other not in typed]

    def move(self, section: Section) -> None:
        raise InputError("This picture is not in the article.")

    def remove(self) -> None:
        self.take_back("taken out of the edit")

    def take_back(self, why: str) -> None:
        """Drop all that the edit does to this image."""
        self.session.commit(self.session.pending.without(self.changes), why)

    def _owns(self, change: AnyChange) -> bool:
        if self.slot:
            return change.is_about(self.page, self.slot)
        return change.file == self.key and (isinstance(change, NewImage) or not change.occurrences)

    def _with(self, texts: Texts) -> PendingEdit:
        """Give the pending edit with these texts in it."""
        raise InputError("This picture is not on the wiki yet. Upload it to Commons first.")

    def _in_the_edit(self) -> Texts:
        return {name: text for change in self.changes for name, text in change.texts.items()}

    def _typing(self, name: FieldName, text: str) -> Change:
        """Give typed text, begun from what its field held when the typing began."""
        if typed := self.typed.get(name):
            return replace(typed, new=text)
        if self.slot:
            return Change.of(self.page, self.slot, name, text)
        return Change(self.key, "", 0, 0, name, self.accepted(name), text)

    def _wordings(self, name: FieldName, text: str) -> list[Wording]:
        """List what `text` may have begun with. Of equal wordings, the first decides."""
        dialect, words = self.page.dialect, words_of(text)
        wordings = [Wording(plain_text(self.on_the_page(own), dialect)) for own in FIELD_NAMES]
        if accepted := self._in_the_edit().get(name):
            wordings.append(Wording(plain_text(accepted[0], dialect), accepted[1]))
        # Another picture's draft counts only if it was plainly pasted.
        shown = [
            wording
            for wording in self.session.store.read(Shown).wordings
            if wording.file == self.file
            or (len(words) >= LONG_WORDING and words_of(wording.text) == words)
        ]
        return wordings + sorted(shown, key=lambda w: (w.file != self.file, w.origin.model))


class PageImage(Image):
    """An image that the article has on the wiki."""

    slot: ImageSlot

    def __init__(self, session: "EditSession", slot: ImageSlot) -> None:
        earlier = sum(use.index < slot.index for use in session.article.page.uses_of(slot.file))
        key = f"{slot.file}|{earlier + 1}" if earlier else slot.file
        super().__init__(session, key, slot.file, slot.section)
        self.slot = slot

    def move(self, section: Section) -> None:
        self.session.commit(self.session.pending.move(self.page, self.slot, section))

    def remove(self) -> None:
        pending = self.session.pending.remove(self.page, self.slot)
        self.session.commit(pending, "its image was removed")

    def _with(self, texts: Texts) -> PendingEdit:
        pending = self.session.pending
        for name, (wikitext, origin) in texts.items():
            pending = pending.accept(self.page, self.slot, name, wikitext, origin)
        return pending


class AddedImage(Image):
    """A file that the edit adds, or that the editor is considering."""

    def __init__(self, session: "EditSession", new: NewImage) -> None:
        section = next((s.index for s in session.article.sections if s.anchor == new.section), 0)
        super().__init__(session, new.file, new.file, section)
        self._planned = new

    @property
    def new(self) -> NewImage:
        """The image as the edit has it, else as it is planned."""
        return next((c for c in self.changes if isinstance(c, NewImage)), self._planned)

    @property
    def fields(self) -> list[FieldName]:
        if infobox := self.new.infobox:
            return [name for name in FIELD_NAMES if getattr(infobox, name)]
        old = self.new.old_image(self.page)
        return [name for name in FIELD_NAMES if not old or old.field(name)]

    @property
    def edited(self) -> ImageSlot | None:
        uses = self.session.resolution.edited.page.uses_of(self.file)
        return uses[0] if uses and self.changes else None

    @property
    def losses(self) -> list[str]:
        typed = replace(self.new, caption=self.text("caption"), alt=self.text("alt"))
        try:
            return typed.losses(self.page)
        except InputError as error:  # the image that it is to replace has changed
            return [str(error)]

    def move(self, section: Section) -> None:
        if not self.changes:
            return super().move(section)
        moved = replace(self.new, section=section.anchor, infobox=None)
        self.session.commit(self.session.pending.place(self.page, moved))

    def inherit(self, upload: Image) -> None:
        """Take over what was written for this very picture while it was still an upload."""
        with self.session.changing() as work:
            for name, typed in upload.typed.items():
                if not self.text(name):
                    work.set_typed(typed, self._typing(name, typed.new))
            if upload.words:
                work.words.setdefault(self.key, upload.words)

    def _with(self, texts: Texts) -> PendingEdit:
        new = self.new.with_texts({name: (t.strip(), by) for name, (t, by) in texts.items()})
        pending = self.session.pending
        return pending if new in self.changes else pending.place(self.page, new)


class UploadedImage(Image):
    """A picture from the editor's own disk, named by the SHA-1 of its bytes."""

    def __init__(
        self, session: "EditSession", digest: str, name: str = "", section: int = 0
    ) -> None:
        super().__init__(session, f"upload|{digest}", name, section)
