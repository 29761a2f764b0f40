"""The findings as an editor works through them, with the pending edit in place."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from wiki_assist.editing.changes import NewImage
from wiki_assist.editing.images import AddedImage, Image, PageImage
from wiki_assist.editing.planning import sections_without_images
from wiki_assist.editing.resolution import Resolution
from wiki_assist.editing.session import EditSession
from wiki_assist.errors import InputError
from wiki_assist.review.findings import NO_ALT, Finding
from wiki_assist.review.reviews import ImageReview, Texts, review_article, texts_of
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

FILTERS = ("all", "to do", "alt")
Files = Mapping[str, FileInfo]


def is_to_do(finding: Finding) -> bool:
    """Leave out missing alt text, which has its own filter, and what no edit here can mend."""
    return finding.code != NO_ALT and finding.topic != "file page"


def edited_article(article: Article, resolution: Resolution, files: Files) -> Article:
    """Give the article with the edit in place. `files` has the pages of the new images."""
    known = None if article.files is None else {**files, **article.files}
    return replace(article, page=resolution.edited.page, files=known)


def review_edit(
    article: Article,
    resolution: Resolution,
    files: Files | None = None,
    compared: Mapping[Texts, Sequence[Finding]] | None = None,
) -> dict[ImageSlot | NewImage, ImageReview]:
    """Review the article's own images and the edit's new ones, with the edit in place.

    A key is what `PendingEdit.fix` takes. An image that the edit removes or replaces has only
    `fixed` findings. `files` has the pages of the new images; without one, no licence is checked.
    """
    before = review_article(article, compared)
    if not resolution.count:
        return {review.image: review for review in before}
    unknown = {n.file: FileInfo(n.file) for n in resolution.placed if n.file not in (files or {})}
    edited = edited_article(article, resolution, {**unknown, **(files or {})})
    after = review_article(edited, compared)

    reviews: dict[ImageSlot | NewImage, ImageReview] = {}
    for old in before:
        now = resolution.edited.images.get(old.image.index)
        gone = ImageReview(old.image, ())
        review = after[now.index] if now and now.file == old.image.file else gone
        left = {finding.id for finding in review.findings}
        fixed = tuple(finding for finding in old.findings if finding.id not in left)
        if now and not review.is_compared:  # the models have yet to read the new text
            unread = (compared or {}).get(texts_of(article.page, old.image), ())
            fixed = tuple(finding for finding in fixed if finding not in unread)
        reviews[old.image] = replace(review, image=old.image, fixed=fixed)
    for new in resolution.placed:
        for image in edited.page.uses_of(new.file):
            review = after[image.index]
            unchecked = ("file", "file page") if new.file in unknown else ()
            findings = (finding for finding in review.findings if finding.topic not in unchecked)
            reviews[new] = replace(review, findings=tuple(findings))
    return reviews


@dataclass(frozen=True)
class ImageStatus:
    image: Image
    subject: ImageSlot | NewImage
    """The image as `PendingEdit.fix` takes it."""
    open: tuple[Finding, ...]
    offers: tuple[Finding, ...]
    fixed: tuple[Finding, ...]
    dismissed: tuple[Finding, ...]
    is_unconfirmed: bool
    is_in_conflict: bool

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.open if is_to_do(finding)]

    def fixable(self, code: str) -> list[Finding]:
        """List what "Fix all" mends here. It never writes over typed text or a conflict."""
        if self.is_unconfirmed or self.is_in_conflict:
            return []
        return [f for f in self.open if f.code == code and f.fix and f.fix.is_mechanical]

    def passes(self, filter_name: str) -> bool:
        if filter_name == "alt":
            return any(finding.code == NO_ALT for finding in self.open)
        is_unsettled = self.is_unconfirmed or self.is_in_conflict
        return filter_name == "all" or bool(self.faults) or is_unsettled


class SessionReview:
    """`files` are the pages of the images that the edit adds."""

    def __init__(self, session: EditSession, files: Files) -> None:
        self.session = session
        self._files = files
        self.compared: dict[Texts, Sequence[Finding]] = {}
        """The models' findings, which come in one image at a time."""
        # Reviewing and laying out a long page are slow, so the last result of each is kept.
        self._reviews: dict[object, Mapping[ImageSlot | NewImage, ImageReview]] = {}
        self._bare: dict[object, list[int]] = {}

    @property
    def edited(self) -> Article:
        return edited_article(self.session.article, self.session.resolution, self._files)

    @property
    def bare_sections(self) -> list[int]:
        """The long sections that the edit leaves without an image, and a bare article's lead."""
        if (key := (self.session.article.page, self.session.resolution.layout)) not in self._bare:
            page, files = self.edited.page, self.edited.files
            bare = [section.index for section, _ in sections_without_images(page, files)]
            self._bare = {key: bare if page.images else sorted({0, *bare})}
        return self._bare[key]

    def statuses(self) -> list[ImageStatus]:
        """Describe each image, in the article's order."""
        session, resolution = self.session, self.session.resolution
        key = (resolution, len(self._files), sum(map(bool, self.compared.values())))
        if key not in self._reviews:
            reviews = review_edit(session.article, resolution, self._files, self.compared)
            self._reviews = {key: reviews}
        statuses, has_conflicts = [], bool(session.conflicts)
        for image in session.images:
            subject = image.new if isinstance(image, AddedImage) else cast(ImageSlot, image.slot)
            review = self._reviews[key][subject]
            hidden = self._dismissed(image, [*review.findings, *review.offers])
            status = ImageStatus(
                image,
                subject,
                open=tuple(finding for finding in review.findings if finding not in hidden),
                offers=tuple(offer for offer in review.offers if offer not in hidden),
                fixed=review.fixed,
                dismissed=hidden,
                is_unconfirmed=bool(image.unconfirmed) and not image.is_removed,
                is_in_conflict=has_conflicts and bool(image.conflicts),
            )
            statuses.append(status)
        return statuses

    def undismissed(self) -> Iterator[ImageReview]:
        """Review the article as the wiki has it, less the findings that the editor dismissed."""
        for review in review_article(self.session.article, self.compared):
            hidden = self._dismissed(PageImage(self.session, review.image), review.findings)
            yield replace(review, findings=tuple(f for f in review.findings if f not in hidden))

    def next_to_compare(self, key: str) -> tuple[Texts, Article, ImageSlot] | None:
        """Find texts that the models have not read, as the edit leaves them. `key` goes first."""
        article, edited = self.session.article, self.edited
        images = sorted(self.session.images, key=lambda image: image.key != key)
        due = [(edited, slot) for image in images if (slot := image.edited)]
        for there, slot in (*due, *((article, slot) for slot in article.images)):
            if (texts := texts_of(there.page, slot)) not in self.compared:
                return texts, there, slot
        return None

    def neighbour(self, key: str, filter_name: str, step: int = 1) -> Image | None:
        """Find the nearest image after `key` that passes the filter; with -1, before it."""
        statuses = self.statuses()[::step]
        start = next((n + 1 for n, status in enumerate(statuses) if status.image.key == key), 0)
        return next((s.image for s in statuses[start:] if s.passes(filter_name)), None)

    def toggle_dismissed(self, key: str, finding_id: str) -> None:
        with self.session.changing() as work:
            work.dismissed = sorted({*work.dismissed} ^ {f"{finding_id}|{key}"})

    def fix(self, key: str, finding_id: str) -> None:
        """Apply a finding's fix. It never writes over typed text or a conflict."""
        own = (status for status in self.statuses() if status.image.key == key)
        for status, finding in ((s, f) for s in own for f in (*s.open, *s.offers)):
            if finding.id == finding_id and finding.fix:
                if status.is_in_conflict:
                    raise InputError("Settle this image's conflict first.")
                if status.is_unconfirmed and (finding.fix.texts or finding.fix.remove):
                    raise InputError("Accept or discard what you typed first.")
                session, page = self.session, self.session.article.page
                return session.commit(session.pending.fix(page, status.subject, finding))
        raise InputError("That finding is gone.")

    def fix_all(self, code: str) -> None:
        """Apply every mechanical fix of one kind, as one step."""
        session = self.session
        fixable = [(s.subject, f) for s in self.statuses() for f in s.fixable(code)]
        session.commit(session.pending.fix_all(session.article.page, fixable))

    def _dismissed(self, image: Image, findings: Sequence[Finding]) -> tuple[Finding, ...]:
        marks = self.session.work.dismissed
        return tuple(finding for finding in findings if f"{finding.id}|{image.key}" in marks)
