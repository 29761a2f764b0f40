"""One editor's work on one article, and the rules that keep its edit whole and truthful."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from wiki_assist.captions.caption import Caption
from wiki_assist.editing.attribution import Origin, Wording, judge_origin
from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.pending import PendingEdit, Resolution
from wiki_assist.errors import InputError
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, FieldName, ImageSlot


@dataclass
class EditSession:
    article: Article
    model_text: str
    pending: PendingEdit = field(default_factory=PendingEdit)
    shown: list[Wording] = field(default_factory=list)

    def resolve(self) -> Resolution:
        """Apply the pending edit to the article, and forget the changes that it already has."""
        resolution = self.pending.resolve(self.article.page)
        self.pending = self.pending.without(resolution.saved)
        return resolution

    def note_shown(self, file: str, drafts: Iterable[Caption]) -> None:
        self.shown += [Wording.of_draft(draft, file) for draft in drafts]

    def accepted(self, image: ImageSlot, name: FieldName) -> str:
        """Give a field's wikitext as the pending edit has it."""
        change = self.pending.change_to(self.article.page, image, name)
        return change.new if change else self.article.page.source(image.field(name))

    def accept(self, image: ImageSlot, caption: str, alt: str) -> None:
        pending = self.pending
        for name, wikitext in zip(FIELD_NAMES, (caption, alt), strict=True):
            if image.field(name) and wikitext != self.accepted(image, name):
                origin = self._origin(image.file, wikitext, getattr(image, name) or "")
                pending = pending.accept(self.article.page, image, name, wikitext, origin)
        self.pending = pending

    def place(self, image: NewImage, caption: str, alt: str) -> None:
        origin = self._origin(image.file, caption)
        image = replace(image, caption=caption.strip(), alt=alt.strip(), origin=origin)
        self.pending = self.pending.place(self.article.page, image)

    def drop(self, change_id: str) -> None:
        changes = (*self.pending.changes, *self.pending.images)
        self.pending = self.pending.without([c for c in changes if c.id == change_id])

    def follow(self, article: Article) -> None:
        """Go on with the article as it is now."""
        if article.title != self.article.title:
            raise InputError(f"The page is now at “{article.title}”. Redo these changes there.")
        self.article = article

    def hand_off(self) -> Resolution:
        """Give the edit for the wiki's diff, unless a conflict stands in its way."""
        if (resolution := self.resolve()).conflicts:
            raise InputError("The page has changed. Settle the conflict, then try again.")
        return resolution

    def _origin(self, file: str, wikitext: str, present: str = "") -> Origin:
        text = plain_text(wikitext, self.article.page.dialect)
        origin = judge_origin(text, [Wording(present), *(w for w in self.shown if w.file == file)])
        if origin.model and self.model_text == "reference-only":
            raise InputError("That is a model draft, and those are for reference only here.")
        return origin
