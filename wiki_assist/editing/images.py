"""The images of an edit session: the page's own, those that the edit adds, and uploads."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING

from wiki_assist.captions.caption import Caption
from wiki_assist.editing.attribution import LONG_WORDING, Origin, Wording, judge_origin
from wiki_assist.editing.changes import Change, NewImage
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.resolution import AnyChange, Conflict
from wiki_assist.editing.work import Shown, Stamp
from wiki_assist.errors import InputError
from wiki_assist.text.words import words_of
from wiki_assist.wikitext.links import linked, names_to_link
from wiki_assist.wikitext.losses import field_losses
from wiki_assist.wikitext.page import Section
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, FieldName, ImageSlot

if TYPE_CHECKING:
    from wiki_assist.editing.session import EditSession

Texts = dict[FieldName, tuple[str, Origin]]


class Image(ABC):
    """A picture with its fields. It holds no state: all of that is in the session's store."""

    key: str
    """Names the image in the page's address and in stored notes."""
    file: str

    def __init__(self, session: "EditSession") -> None:
        self.session = session
        self.page = session.article.page

    @property
    @abstractmethod
    def section(self) -> int:
        """Where the edit leaves the image."""

    @property
    def fields(self) -> list[FieldName]:
        """Those that the image can have where it stands."""
        return list(FIELD_NAMES)

    @property
    def edited(self) -> ImageSlot | None:
        """The image as the edited page has it, unless it is removed or not yet placed."""
        return None

    @property
    def is_removed(self) -> bool:
        return False

    @property
    def changes(self) -> list[AnyChange]:
        """What the edit does to this image."""
        return []

    @property
    def losses(self) -> list[str]:
        """What its changes, and its typed text, take out of the article."""
        return []

    @property
    def conflicts(self) -> list[Conflict]:
        return []

    def on_the_page(self, name: FieldName) -> str:
        """Give a field's wikitext as the wiki has it."""
        return ""

    def accepted(self, name: FieldName) -> str:
        """Give a field's wikitext as the edit would leave it."""
        return self._in_the_edit().get(name, (self.on_the_page(name),))[0]

    def text(self, name: FieldName) -> str:
        """Give a field's wikitext as the editor last left it, accepted or not."""
        typed = self._typed(name)
        return typed.new if typed else self.accepted(name)

    def plain(self, name: FieldName) -> str:
        return plain_text(self.text(name), self.page.dialect)

    @property
    def words(self) -> str:
        """The editor's own words on this one picture."""
        return self.session.work.words.get(self.key, "").strip()

    @property
    def unconfirmed(self) -> list[FieldName]:
        """The fields whose typed text is not in the edit."""
        typed = ((name, self._typed(name)) for name in self.fields)
        return [n for n, text in typed if text and text.new.strip() != self.accepted(n).strip()]

    def stamp(self, name: FieldName | None) -> Stamp:
        """Describe a field, or with None the editor's words, for a browser to type into."""
        session = self.session
        return Stamp(
            owner=session.store.owner,
            article=session.key,
            page_id=session.article.page_id,
            image=self.key,
            change=name and replace(self._typed(name) or self._blank(name), new=""),
            accepted=self.accepted(name) if name else "",
        )

    def type(self, name: FieldName, text: str, why: str = "replaced by a suggestion") -> None:
        """Put text in a field. What was typed there goes to the history."""
        old = self._typed(name)
        with self.session.changing() as work:
            work.set_typed(old, replace(old or self._blank(name), new=text), why)

    def discard(self, name: FieldName) -> None:
        with self.session.changing() as work:
            work.set_typed(self._typed(name), None, "discarded")

    def tidy(self) -> None:
        """Forget typed text that the edit has."""
        for name in self.fields:
            if (typed := self._typed(name)) and name not in self.unconfirmed:
                with self.session.changing() as work:
                    work.set_typed(typed, None)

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
        typed = [self._typed(name) for name in self.fields]
        texts = {name: (self.text(name), self.origin(name)) for name in self.unconfirmed}
        with self.session.changing() as work:
            self.session.commit(self._with(texts))
            work.typed = [other for other in work.typed if other not in typed]

    def move(self, section: Section) -> None:
        raise InputError("This picture is not in the article.")

    def remove(self) -> None:
        raise InputError("This picture is not in the article.")

    @abstractmethod
    def _with(self, texts: Texts) -> PendingEdit:
        """Give the pending edit with these texts in it."""

    def _in_the_edit(self) -> Texts:
        return {}

    def _blank(self, name: FieldName) -> Change:
        """Give the start of a typed text: its field, and what that holds now."""
        return Change(self.key, "", 0, 0, name, self.accepted(name), "")

    def _typed(self, name: FieldName) -> Change | None:
        loose = (typed for typed in self.session.work.typed if not typed.occurrences)
        return next((t for t in loose if (t.file, t.name) == (self.key, name)), None)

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

    def __init__(self, session: "EditSession", slot: ImageSlot) -> None:
        super().__init__(session)
        self.slot, self.file = slot, slot.file
        earlier = sum(other.index < slot.index for other in self.page.uses_of(slot.file))
        self.key = f"{slot.file}|{earlier + 1}" if earlier else slot.file

    @property
    def section(self) -> int:
        return (self.edited or self.slot).section

    @property
    def fields(self) -> list[FieldName]:
        return [name for name in FIELD_NAMES if self.slot.field(name)]

    @property
    def edited(self) -> ImageSlot | None:
        return self.session.resolution.edited.images.get(self.slot.index)

    @property
    def is_removed(self) -> bool:
        return not self.edited

    @property
    def changes(self) -> list[AnyChange]:
        arranged = PendingEdit(layout=tuple(self.session.resolution.arranged))
        return [*self._applied().values(), *arranged.layout_of(self.page, self.slot).values()]

    @property
    def losses(self) -> list[str]:
        losses, unconfirmed = [], self.unconfirmed
        for name in unconfirmed:
            if field := self.slot.field(name):
                losses += field_losses(self.page, field, self.text(name), on_purpose=True)
        for change in self.changes:
            if not (isinstance(change, Change) and change.name in unconfirmed):
                losses += self.session.resolution.losses.get(change.id, [])
        return list(dict.fromkeys(losses))

    @property
    def conflicts(self) -> list[Conflict]:
        def is_about_this(change: AnyChange) -> bool:
            if isinstance(change, NewImage):
                return change.old_image(self.page) == self.slot
            if isinstance(change, Change):
                return bool(PendingEdit((change,)).change_to(self.page, self.slot, change.name))
            return change.image_in(self.page) == self.slot

        return [conflict for conflict in self.session.conflicts if is_about_this(conflict.change)]

    def on_the_page(self, name: FieldName) -> str:
        return self.page.source(self.slot.field(name))

    def move(self, section: Section) -> None:
        self.session.commit(self.session.pending.move(self.page, self.slot, section))

    def remove(self) -> None:
        pending = self.session.pending.remove(self.page, self.slot)
        self.session.commit(pending, "its image was removed")

    def _with(self, texts: Texts) -> PendingEdit:
        pending = self.session.pending.without(self.session.elsewhere)
        for name, (wikitext, origin) in texts.items():
            pending = pending.accept(self.page, self.slot, name, wikitext, origin)
        return pending.plus(c for c in self.session.elsewhere if c in self.session.pending.all)

    def _applied(self) -> dict[FieldName, Change]:
        """Find the changes that set its fields. One that is in conflict sets nothing."""
        applied = self.session.resolution.applied
        return {c.name: c for c, at in applied if at.field(c.name) == self.slot.field(c.name)}

    def _in_the_edit(self) -> Texts:
        return {name: (change.new, change.origin) for name, change in self._applied().items()}

    def _blank(self, name: FieldName) -> Change:
        return Change(*Change.address(self.page, self.slot), name, self.on_the_page(name), "")

    def _typed(self, name: FieldName) -> Change | None:
        if not (typed := self.session.work.typed):
            return None
        here = PendingEdit(tuple(typed)).without(self.session.elsewhere)
        return here.change_to(self.page, self.slot, name)


class AddedImage(Image):
    """A file that the edit adds, or that the editor is considering."""

    def __init__(self, session: "EditSession", new: NewImage) -> None:
        super().__init__(session)
        self.key = self.file = new.file
        self._planned = new

    @property
    def placed(self) -> NewImage | None:
        """The image as the edit has it; None while it is only being considered."""
        return next((n for n in self.session.resolution.placed if n.file == self.file), None)

    @property
    def new(self) -> NewImage:
        return self.placed or self._planned

    @property
    def section(self) -> int:
        return next((s.index for s in self.page.sections if s.anchor == self.new.section), 0)

    @property
    def fields(self) -> list[FieldName]:
        if infobox := self.new.infobox:
            return [name for name in FIELD_NAMES if getattr(infobox, name)]
        old = self.new.old_image(self.page)
        return [name for name in FIELD_NAMES if not old or old.field(name)]

    @property
    def edited(self) -> ImageSlot | None:
        uses = self.session.resolution.edited.page.uses_of(self.file)
        return uses[0] if uses and self.placed else None

    @property
    def changes(self) -> list[AnyChange]:
        return [self.placed] if self.placed else []

    @property
    def losses(self) -> list[str]:
        typed = replace(self.new, caption=self.text("caption"), alt=self.text("alt"))
        try:
            return typed.losses(self.page)
        except InputError as error:  # the image that it is to replace has changed
            return [str(error)]

    def move(self, section: Section) -> None:
        if not self.placed:
            return super().move(section)
        moved = replace(self.new, section=section.anchor, infobox=None)
        self.session.commit(self.session.pending.place(self.page, moved))

    def remove(self) -> None:
        self.session.commit(self.session.pending.without(self.changes), "taken out of the edit")

    def inherit(self, upload_key: str) -> None:
        """Take over what was written for this very picture while it was still an upload."""
        with self.session.changing() as work:
            for typed in work.typed:
                if typed.file == upload_key and not self.text(typed.name):
                    work.set_typed(typed, replace(self._blank(typed.name), new=typed.new))
            if words := work.words.get(upload_key):
                work.words.setdefault(self.key, words)

    def _with(self, texts: Texts) -> PendingEdit:
        new, pending = self.new, self.session.pending
        if caption := texts.get("caption"):
            new = replace(new, caption=caption[0].strip(), origin=caption[1])
        if alt := texts.get("alt"):
            new = replace(new, alt=alt[0].strip(), alt_origin=alt[1])
        return pending if new == self.placed else pending.place(self.page, new)

    def _in_the_edit(self) -> Texts:
        if not (new := self.placed):
            return {}
        return {"caption": (new.caption, new.origin), "alt": (new.alt, new.alt_origin)}


class UploadedImage(Image):
    """A picture from the editor's own disk, which the wiki does not have."""

    def __init__(self, session: "EditSession", digest: str, name: str, section: int) -> None:
        super().__init__(session)
        self.key, self.file, self._section = upload_key(digest), name, section

    @property
    def section(self) -> int:
        return self._section

    def _with(self, texts: Texts) -> PendingEdit:
        raise InputError("This picture is not on the wiki yet. Upload it to Commons first.")


def upload_key(digest: str) -> str:
    """Name a picture by the SHA-1 of its bytes."""
    return f"upload|{digest}"
