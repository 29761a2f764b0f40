"""The article that a tab has open, and where in it the editor is."""

from dataclasses import dataclass, replace

from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.planning import Plan
from wiki_assist.editing.session import EditSession, Target
from wiki_assist.editing.session_review import SessionReview
from wiki_assist.errors import InputError
from wiki_assist.evidence.picture import AnyImage, Upload
from wiki_assist.search.finder import Suggestions
from wiki_assist.search.service import Proposal
from wiki_assist.ui.jobs import Job
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.sections import Section
from wiki_assist.wikitext.slots import ImageSlot


@dataclass
class Search:
    """A search for an image to add to a section, or to put in another's place."""

    section: int
    replacing: str = ""
    """The key of the image to replace."""
    words: str = ""
    like: FileInfo | Upload | None = None
    job: Job[Suggestions] | None = None
    """None until the search is started."""


@dataclass(frozen=True)
class OwnPicture:
    """An upload that the wiki does not have."""

    upload: Upload
    preview: str
    section: int = 0


class Desk:
    def __init__(self, session: EditSession, edit_box_origin: str = "") -> None:
        self.session = session
        self.edit_box_origin = edit_box_origin
        """The wiki's origin, if the article is the unsaved text of its edit box."""
        self.files: dict[str, FileInfo] = {}
        """The pages of the images that are not in the article yet."""
        self.review = SessionReview(session, self.files)
        self.key = ""
        """Names the selected image. It is empty while the panel shows the search."""
        self.search: Search | None = None
        self.proposals: Job[list[Proposal]] | None = None
        """The set of images for the whole article, once it has been asked for."""
        self.plan: Plan | None = None
        """For the file that the editor chose last. It joins the edit only when accepted."""
        self.own_picture: OwnPicture | None = None
        self.asks_words_for = ""
        """The key of the image whose field for the editor's own words has been opened."""
        self.html = ""
        """The latest rendering, which stays until the next has come."""

    @property
    def open_sections(self) -> list[Section]:
        """The sections that can take an image. An edit box that holds one section has no lead."""
        lead, *others = self.article.sections
        has_no_lead = (
            self.edit_box_origin and others and not self.article.page.wikitext[: lead.end].strip()
        )
        return others if has_no_lead else [lead, *others]

    @property
    def article(self) -> Article:
        return self.session.article

    @property
    def selected(self) -> Target | None:
        if found := self.session.find(self.key):
            return found
        if self.plan and self.plan.image.file == self.key:
            return self.plan.image
        upload = self.own_picture and self.own_picture.upload
        return upload if upload and self.session.key_of(upload) == self.key else None

    @property
    def target(self) -> Target:
        if not (target := self.selected):
            raise InputError("Select an image first.")
        return target

    @property
    def section(self) -> int:
        """The section of what the panel shows."""
        if target := self.selected:
            return self.section_of(target)
        return self.search.section if self.search else self.article.opened_at

    def section_of(self, target: Target) -> int:
        if isinstance(target, Upload):
            return self.own_picture.section if self.own_picture else 0
        return self.session.section_of(target)

    def is_considered(self, target: Target) -> bool:
        """Tell whether this is a chosen file that has not been accepted."""
        return isinstance(target, NewImage) and not self.session.placed(target)

    def is_upload(self, target: Target | None) -> bool:
        return isinstance(target, Upload)

    def file_of(self, target: Target) -> FileInfo:
        if isinstance(target, Upload):
            return FileInfo(
                target.name, thumb_url=self.own_picture.preview if self.own_picture else ""
            )
        file = self.article.file_of(target) if isinstance(target, ImageSlot) else None
        return file or self.files.get(target.file) or FileInfo(target.file)

    def image_of(self, target: Target) -> AnyImage:
        """Give the image in the form that the assistant takes."""
        return self.file_of(target) if isinstance(target, NewImage) else target

    def follow_sections(self, old: Article) -> None:
        """After a new revision, keep the search and the upload in their sections."""

        def moved(index: int) -> int:
            section = self.article.page.find_section(old.sections[index].anchor)
            return section.index if section else 0

        if self.search:
            self.search.section = moved(self.search.section)
        if self.own_picture:
            self.own_picture = replace(self.own_picture, section=moved(self.own_picture.section))
