"""The article that a tab has open, and where in it the editor is."""

from dataclasses import dataclass, field

from wiki_assist.captions.caption import Caption
from wiki_assist.editing.images import AddedImage, Image, PageImage, UploadedImage
from wiki_assist.editing.planning import Plan
from wiki_assist.editing.reviewing import SessionReview
from wiki_assist.editing.session import EditSession
from wiki_assist.errors import InputError
from wiki_assist.search.service import Proposal
from wiki_assist.search.suggestions import Suggestions
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

Source = ImageSlot | FileInfo | OwnPicture
"""Where an image's pixels and file page come from."""


@dataclass
class Search:
    """A search for an image to add to a section, or to put in another's place."""

    section: int
    replacing: str = ""
    """The key of the image to replace."""
    words: str = ""
    like: FileInfo | OwnPicture | None = None
    is_asked: bool = True
    job: Job[Suggestions] | None = None
    captions: dict[str, tuple[Caption | None, bool]] = field(default_factory=dict)
    """For each alternative that has been captioned, its caption and whether that may be taken."""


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
        self.search = Search(session.article.opened_at, is_asked=False)
        self.proposals: Job[list[Proposal]] | None = None
        """The set of images for the whole article."""
        self.plan: Plan | None = None
        """For the file that the editor chose last. It joins the edit only when accepted."""
        self.own_picture: OwnPicture | None = None
        self.asks_words_for = ""
        """The key of the image whose field for the editor's own words has been opened."""
        self.rendering: Job[str] = Job()
        self.html = ""
        """The latest rendering, which stays until the next has come."""
        self.caught_up_with = 0
        """The latest of other tabs' revisions for which the article was fetched again."""

    @property
    def article(self) -> Article:
        return self.session.article

    @property
    def selected(self) -> Image | None:
        if found := self.session.image(self.key):
            return found
        if self.plan and self.plan.image.file == self.key:
            return AddedImage(self.session, self.plan.image)
        if not (picture := self.own_picture):
            return None
        upload = UploadedImage(self.session, picture.digest, picture.name, self.search.section)
        return upload if upload.key == self.key else None

    @property
    def image(self) -> Image:
        if not (image := self.selected):
            raise InputError("Select an image first.")
        return image

    @property
    def section(self) -> int:
        """The section of what the panel shows."""
        return image.section if (image := self.selected) else self.search.section

    @property
    def is_considering(self) -> bool:
        """Whether the panel shows a picture that is in neither the article nor the edit."""
        return bool(self.selected) and not self.session.image(self.key)

    @property
    def shows_upload(self) -> bool:
        return isinstance(self.selected, UploadedImage)

    def source_of(self, image: Image) -> Source:
        if isinstance(image, PageImage):
            return image.slot
        if isinstance(image, UploadedImage) and self.own_picture:
            return self.own_picture
        return self.files.get(image.file) or FileInfo(image.file)

    def file_of(self, image: Image | ImageSlot) -> FileInfo:
        source = image if isinstance(image, ImageSlot) else self.source_of(image)
        if isinstance(source, OwnPicture):
            return FileInfo(source.name, thumb_url=source.preview)
        if isinstance(source, ImageSlot):
            return self.article.file_of(source) or FileInfo(source.file)
        return source
