"""The findings as an editor works through them, with the pending edit in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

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


def is_to_do(finding: Finding) -> bool:
    """Leave out missing alt text, which has its own filter, and what no edit here can mend."""
    return finding.code != NO_ALT and finding.topic != "file page"


def review_edit(
    article: Article,
    resolution: Resolution,
    files: Mapping[str, FileInfo] | None = None,
    compared: Mapping[Texts, Sequence[Finding]] | None = None,
) -> dict[ImageSlot | NewImage, ImageReview]:
    """Review the article's own images and the edit's new ones, with the edit in place.

    A key is what `PendingEdit.fix` takes. An image that the edit removes or replaces has only
    `fixed` findings. `files` has the pages of the new images; without one, no licence is checked.
    """
    before = review_article(article, compared)
    if not resolution.count:
        return {review.image: review for review in before}
    page = resolution.edited.page
    known = None if article.files is None else {**article.files, **(files or {})}
    unknown = {new.file for new in resolution.placed} - set(known or ())
    if known is not None:
        known |= {name: FileInfo(name) for name in unknown}
    after = review_article(replace(article, page=page, files=known), compared)

    reviews: dict[ImageSlot | NewImage, ImageReview] = {}
    for old in before:
        now = resolution.edited.images.get(old.image.index)
        review = (
            after[now.index] if now and now.file == old.image.file else ImageReview(old.image, ())
        )
        left = {finding.id for finding in review.findings}
        fixed = tuple(finding for finding in old.findings if finding.id not in left)
        if now and not review.is_compared:  # the models have yet to read the new text
            unread = (compared or {}).get(texts_of(article.page, old.image), ())
            fixed = tuple(finding for finding in fixed if finding not in unread)
        reviews[old.image] = replace(review, image=old.image, fixed=fixed)
    for new in resolution.placed:
        for image in page.uses_of(new.file):
            review = after[image.index]
            unchecked = ("file", "file page") if new.file in unknown else ()
            findings = (finding for finding in review.findings if finding.topic not in unchecked)
            reviews[new] = replace(review, findings=tuple(findings))
    return reviews


@dataclass(frozen=True)
class ImageStatus:
    image: Image
    open: tuple[Finding, ...]
    offers: tuple[Finding, ...]
    fixed: tuple[Finding, ...]
    dismissed: tuple[Finding, ...]
    is_changed: bool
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

    def __init__(self, session: EditSession, files: Mapping[str, FileInfo]) -> None:
        self._session = session
        self._files = files
        self.compared: dict[Texts, Sequence[Finding]] = {}
        """The models' findings, which come in one image at a time."""
        self._reviewed: tuple[object, int] | None = None
        self._reviews: Mapping[ImageSlot | NewImage, ImageReview] = {}
        self._bare: tuple[object, list[int]] | None = None

    @property
    def bare_sections(self) -> list[int]:
        """The long sections that the edit leaves without an image, and a bare article's lead."""
        session = self._session
        resolution = session.resolution
        # Texts alone hardly move an image, and laying out a long page is slow.
        layout = (session.article.page, resolution.placed, resolution.arranged)
        if not self._bare or self._bare[0] != layout:
            page, files = resolution.edited.page, {**(session.article.files or {}), **self._files}
            bare = [section.index for section, _ in sections_without_images(page, files)]
            self._bare = (layout, bare if page.images else sorted({0, *bare}))
        return self._bare[1]

    def statuses(self) -> list[ImageStatus]:
        """Describe each image, in the article's order."""
        session, known = self._session, self._reviewed
        learnt = len(self._files) + sum(map(bool, self.compared.values()))
        if not known or known[0] is not session.resolution or known[1] != learnt:
            article, resolution = session.article, session.resolution
            self._reviews = review_edit(article, resolution, self._files, self.compared)
            self._reviewed = (resolution, learnt)
        dismissed, has_conflicts = set(session.work.dismissed), bool(session.conflicts)
        statuses = []
        for image in session.images:
            review = self._reviews.get(_reviewed_as(image))
            findings, offers = (review.findings, review.offers) if review else ((), ())
            hidden = tuple(f for f in (*findings, *offers) if f"{f.id}|{image.key}" in dismissed)
            statuses.append(
                ImageStatus(
                    image=image,
                    open=tuple(finding for finding in findings if finding not in hidden),
                    offers=tuple(offer for offer in offers if offer not in hidden),
                    fixed=review.fixed if review else (),
                    dismissed=hidden,
                    is_changed=bool(image.changes),
                    is_unconfirmed=bool(image.unconfirmed) and not image.is_removed,
                    is_in_conflict=has_conflicts and bool(image.conflicts),
                )
            )
        return statuses

    def undismissed(self) -> list[ImageReview]:
        """Review the article as the wiki has it, less the findings that the editor dismissed."""
        session = self._session
        dismissed, reviews = set(session.work.dismissed), []
        for review in review_article(session.article, self.compared):
            key = PageImage(session, review.image).key
            kept = tuple(f for f in review.findings if f"{f.id}|{key}" not in dismissed)
            reviews.append(replace(review, findings=kept))
        return reviews

    def next_to_compare(self, key: str) -> tuple[Texts, Article, ImageSlot] | None:
        """Find texts that the models have not read, as the edit leaves them. `key` goes first."""
        session, article = self._session, self._session.article
        files = None if article.files is None else {**article.files, **self._files}
        edited = replace(article, page=session.resolution.edited.page, files=files)
        images = sorted(session.images, key=lambda image: image.key != key)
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

    def set_dismissed(self, key: str, finding_id: str, is_dismissed: bool) -> None:
        mark = f"{finding_id}|{key}"
        with self._session.changing() as work:
            others = [other for other in work.dismissed if other != mark]
            work.dismissed = [*others, mark] if is_dismissed else others

    def fix(self, key: str, finding_id: str) -> None:
        """Apply a finding's fix. It never writes over typed text or a conflict."""
        session = self._session
        for status in self.statuses():
            for finding in (*status.open, *status.offers) if status.image.key == key else ():
                if finding.id == finding_id and finding.fix:
                    if status.is_in_conflict:
                        raise InputError("Settle this image's conflict first.")
                    if status.is_unconfirmed and (finding.fix.texts or finding.fix.remove):
                        raise InputError("Accept or discard what you typed first.")
                    page, image = session.article.page, _reviewed_as(status.image)
                    return session.commit(session.pending.fix(page, image, finding))
        raise InputError("That finding is gone.")

    def fix_all(self, code: str) -> None:
        """Apply every mechanical fix of one kind, as one step."""
        session = self._session
        fixable = [(_reviewed_as(s.image), f) for s in self.statuses() for f in s.fixable(code)]
        session.commit(session.pending.fix_all(session.article.page, fixable))


def _reviewed_as(image: Image) -> ImageSlot | NewImage:
    assert isinstance(image, PageImage | AddedImage)
    return image.slot if isinstance(image, PageImage) else image.new
