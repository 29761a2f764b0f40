"""The findings as an editor works through them: open, fixed or dismissed, and which is next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.planning import sections_without_images
from wiki_assist.editing.reviewing import review_edit
from wiki_assist.editing.session import EditSession
from wiki_assist.errors import InputError
from wiki_assist.review.findings import NO_ALT, Finding
from wiki_assist.review.reviews import ImageReview, review_article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

FILTERS = ("all", "to do", "alt")
_ABOUT_THE_FILE_PAGE = ("no-licence", "no-source", "non-free")


def is_to_do(finding: Finding) -> bool:
    """Leave out missing alt text, which has its own filter, and what no edit here can mend."""
    return finding.code not in (NO_ALT, *_ABOUT_THE_FILE_PAGE)


@dataclass(frozen=True)
class ImageStatus:
    target: ImageSlot | NewImage
    key: str
    open: tuple[Finding, ...]
    offers: tuple[Finding, ...]
    fixed: tuple[Finding, ...]
    dismissed: tuple[Finding, ...]
    is_changed: bool
    is_unconfirmed: bool
    is_removed: bool

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.open if is_to_do(finding)]

    @property
    def lacks_alt(self) -> bool:
        return any(finding.code == NO_ALT for finding in self.open)

    def passes(self, filter_name: str) -> bool:
        if filter_name == "alt":
            return self.lacks_alt
        return filter_name == "all" or bool(self.faults) or self.is_unconfirmed


class SessionReview:
    """`files` are the pages of the images that the edit adds."""

    def __init__(self, session: EditSession, files: Mapping[str, FileInfo]) -> None:
        self._session = session
        self._files = files
        self._reviewed: tuple[object, int] | None = None
        self._reviews: Mapping[ImageSlot | NewImage, ImageReview] = {}
        self._bare: tuple[object, list[int]] | None = None

    @property
    def reviews(self) -> Mapping[ImageSlot | NewImage, ImageReview]:
        resolution, known = self._session.resolution, self._reviewed
        if not known or known[0] is not resolution or known[1] != len(self._files):
            self._reviews = review_edit(self._session.article, resolution, self._files)
            self._reviewed = (resolution, len(self._files))
        return self._reviews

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
        session, reviews = self._session, self.reviews
        dismissed = set(session.store.notes.dismissed)
        statuses = []
        for target in session.targets:
            key, review = session.key_of(target), reviews.get(target)
            findings, offers = (review.findings, review.offers) if review else ((), ())
            hidden = tuple(f for f in (*findings, *offers) if f"{f.id}|{key}" in dismissed)
            is_removed = session.is_removed(target)
            statuses.append(
                ImageStatus(
                    target=target,
                    key=key,
                    open=tuple(finding for finding in findings if finding not in hidden),
                    offers=tuple(offer for offer in offers if offer not in hidden),
                    fixed=review.fixed if review else (),
                    dismissed=hidden,
                    is_changed=bool(session.changes_to(target)),
                    is_unconfirmed=bool(session.unconfirmed(target)) and not is_removed,
                    is_removed=is_removed,
                )
            )
        return statuses

    def undismissed(self) -> list[ImageReview]:
        """Review the article as the wiki has it, less the findings that the editor dismissed."""
        session = self._session
        dismissed, reviews = set(session.store.notes.dismissed), []
        for review in review_article(session.article):
            key = session.key_of(review.image)
            kept = tuple(f for f in review.findings if f"{f.id}|{key}" not in dismissed)
            reviews.append(replace(review, findings=kept))
        return reviews

    def neighbour(self, key: str, filter_name: str, step: int = 1) -> ImageStatus | None:
        """Find the nearest image after `key` that passes the filter; with -1, before it."""
        statuses = self.statuses()[::step]
        start = next((n + 1 for n, status in enumerate(statuses) if status.key == key), 0)
        return next((status for status in statuses[start:] if status.passes(filter_name)), None)

    def set_dismissed(self, key: str, finding_id: str, is_dismissed: bool) -> None:
        store, mark = self._session.store, f"{finding_id}|{key}"
        others = [other for other in store.notes.dismissed if other != mark]
        store.note(dismissed=[*others, mark] if is_dismissed else others)

    def fix(self, key: str, finding_id: str) -> None:
        """Apply a finding's fix. It never overwrites typed text."""
        session = self._session
        for status in self.statuses():
            for finding in (*status.open, *status.offers) if status.key == key else ():
                if finding.id == finding_id and finding.fix:
                    if status.is_unconfirmed and (finding.fix.texts or finding.fix.remove):
                        raise InputError("Accept or discard what you typed first.")
                    page = session.article.page
                    return session.commit(session.pending.fix(page, status.target, finding))
        raise InputError("That finding is gone.")

    def fix_all(self, code: str) -> None:
        """Apply every mechanical fix of one kind, as one step."""
        session, fixable = self._session, fixable_findings(self.statuses(), code)
        session.commit(session.pending.fix_all(session.article.page, fixable))


def fixable_findings(
    statuses: list[ImageStatus], code: str
) -> list[tuple[ImageSlot | NewImage, Finding]]:
    """List the findings that "Fix all" mends: not the dismissed, nor those under typed text."""
    return [
        (status.target, finding)
        for status in statuses
        for finding in status.open
        if finding.code == code and finding.fix and finding.fix.is_mechanical
        if not status.is_unconfirmed
    ]
