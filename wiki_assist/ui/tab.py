"""Where one browser tab is. It holds nothing that its address and the store cannot give again."""

import threading
import types
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import wait
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from wiki_assist import Article, Assistant, FileInfo, ImageSlot, Plan, Proposal, Suggestions
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.images import AddedImage, Image, UploadedImage
from wiki_assist.editing.reviewing import SessionReview
from wiki_assist.editing.session import EditSession
from wiki_assist.editing.store import Record, Store
from wiki_assist.editing.work import Preferences, Steered
from wiki_assist.editing.worklist import Worklists
from wiki_assist.errors import AssistError, InputError
from wiki_assist.settings import ModelTextPolicy
from wiki_assist.ui.jobs import Job, Jobs, ModelLoading
from wiki_assist.ui.offers import Offers, Subject
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wiki.contact import Visitor
from wiki_assist.wiki.site import Wiki

T = TypeVar("T")
Tone = Literal["info", "done", "warning", "error"]
Steps = Coroutine[Any, None, None]


class Contact(Record):
    """What a visitor of a shared server gave as their contact."""

    kind = "contact"
    contact: str = ""


@dataclass(frozen=True)
class Press:
    """What came with an action: the control's value, and the fields of its form."""

    value: str = ""
    fields: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def number(self, limit: int) -> int:
        """Read the value as a place in a list of this length."""
        if not (self.value.isdecimal() and len(self.value) < 9 and int(self.value) < limit):
            raise InputError("That list has just changed. Choose again.")
        return int(self.value)


@dataclass(frozen=True)
class Task:
    """An action that waits for a job. With no label, the screen does not show the wait."""

    label: str
    job: Job[Any]
    steps: Steps


@dataclass
class Search:
    """A search for an image to add to a section, or to put in another's place."""

    section: int
    replacing: str = ""
    """The key of the image to replace."""
    words: str = ""
    like: FileInfo | OwnPicture | None = None
    is_asked: bool = True
    job: Job[Suggestions] | None = field(default=None, init=False)
    offers: dict[str, Offers] = field(default_factory=dict, init=False)
    """The captions of the alternatives, by their files."""


class Desk:
    """A tab's open article, and where in it the editor is. An edit box's has no revision."""

    def __init__(self, session: EditSession) -> None:
        self.session = session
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
        if (own := self.own_picture) and self.shows_upload:
            return UploadedImage(self.session, own.digest, own.name, self.search.section)
        return None

    @property
    def shows_upload(self) -> bool:
        return bool(self.own_picture and self.key.endswith(f"|{self.own_picture.digest}"))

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

    def source_of(self, image: Image) -> ImageSlot | FileInfo | OwnPicture:
        """Tell where an image's pixels and file page come from."""
        if isinstance(image, UploadedImage) and self.own_picture:
            return self.own_picture
        return image.slot or self.file_of(image)

    def file_of(self, image: Image | ImageSlot) -> FileInfo:
        if isinstance(image, UploadedImage) and self.own_picture:
            return FileInfo(image.file, thumb_url=self.own_picture.preview)
        own = (self.article.files or {}).get(image.file)
        return own or self.files.get(image.file) or FileInfo(image.file)


class Tab:
    def __init__(
        self, assistant: Assistant, store: Store, loading: ModelLoading, visitor: Visitor | None
    ) -> None:
        self.home = self.assistant = assistant
        """`assistant` is that of the open article's wiki, and `home` the server's own."""
        self.store = store
        self.loading = loading
        self.visitor = visitor
        """None for the one user of a local app."""
        self.lock = threading.Lock()
        self.used_at = 0.0
        self.jobs = Jobs()
        self.task: Task | None = None
        self.opened: Desk | None = None
        self.keeps_address = False
        """Whether the address names an article that has not opened."""
        self.filter = "all"
        self.typed_title = ""
        self.titles: list[str] = []
        """Those that begin with `typed_title`."""
        self.message: tuple[Tone, str] | None = None
        self.shows_text_page = False
        self.pasted_picture: OwnPicture | None = None
        self.pasted: Subject | None = None
        self.orders: dict[str, Any] = {}
        """What the next reply asks of the browser, such as moving the focus."""
        self.sent: dict[str, str] = {}
        """The regions as the browser has them."""
        self._offers: dict[object, Offers] = {}

    @property
    def wiki(self) -> Wiki:
        return self.assistant.site.wiki

    @property
    def host(self) -> str:
        return self.wiki.address.host

    @property
    def desk(self) -> Desk:
        if not self.opened:
            raise InputError("Open an article first.")
        return self.opened

    @property
    def worklists(self) -> Worklists:
        return Worklists(self.store, self.host)

    @property
    def preferences(self) -> Preferences:
        return self.store.read(Preferences, self.host)

    def change_preferences(self) -> AbstractContextManager[Preferences]:
        return self.store.change(Preferences, self.host)

    @property
    def model(self) -> str:
        chosen = self.preferences.model
        return chosen if chosen in self.assistant.model_names else self.assistant.settings.model

    @property
    def model_text(self) -> ModelTextPolicy:
        """The editor's choice for this wiki, else the server's setting."""
        setting, chosen = self.assistant.settings.model_text, self.preferences.model_text
        return chosen[1] if chosen and chosen[0] == setting else setting

    @property
    def uses_model(self) -> bool:
        is_english = self.shows_text_page or self.desk.article.page.dialect.is_english
        return is_english or self.preferences.wants_english

    @property
    def picture_key(self) -> str:
        """Name the picture on the screen, among all of every article."""
        if self.shows_text_page or not self.opened:
            return f"pasted text|{self.pasted_picture and self.pasted_picture.digest}"
        return f"{self.desk.session.key}|{self.desk.key}"

    @property
    def offers(self) -> Offers:
        """Those for the picture on the screen. Another picture or another text begins anew."""
        key = (self.picture_key, self.opened and self.opened.article.page.wikitext)
        if key not in self._offers:
            self._offers = {key: Offers()}
        return self._offers[key]

    @property
    def steering(self) -> Steering:
        return self.store.read(Steered, self.picture_key).steering

    def steer(self, steering: Steering) -> None:
        with self.store.change(Steered, self.picture_key) as steered:
            steered.steering = steering

    def say(self, tone: Tone, text: str) -> None:
        self.message = (tone, text)

    def fill(self, field_id: str, text: str = "") -> None:
        """Have the browser put text in one of its own fields, such as the box at the top."""
        self.orders.setdefault("fills", {})[field_id] = text

    def select(self, key: str) -> None:
        """Show an image in the panel, with the focus where its work begins."""
        self.desk.key = key
        fields = self.desk.image.fields[:: -1 if self.filter == "alt" else 1]
        self.orders["focus"] = fields[0] if fields else "panel"

    def select_first(self, section: int = 0) -> None:
        """Select the first image that needs work, of a section if one is named."""
        desk, wanted = self.desk, "alt" if self.filter == "alt" else "to do"
        statuses = [s for s in desk.review.statuses() if section in (0, s.image.section)]
        if statuses := [status for status in statuses if status.passes(wanted)] or statuses:
            return self.select(statuses[0].image.key)
        desk.key, desk.search, self.orders["focus"] = "", Search(section, is_asked=False), "panel"

    def keep_a_selection(self, section: int = 0) -> None:
        """Go to another image if the selected one has gone."""
        if self.desk.key and not self.desk.selected:
            self.select_first(section)

    def step(self, direction: int) -> bool:
        """Go to the next image of the list, or with -1 to the previous, if there is one."""
        if neighbour := self.desk.review.neighbour(self.desk.key, self.filter, direction):
            self.select(neighbour.key)
        return bool(neighbour)

    def act(self, action: Callable[[], Steps | None]) -> None:
        """Do an action up to its next wait, as one transaction. A refusal keeps what was learnt."""
        with self.store.transaction(), suppress(StopIteration):
            if self.opened:
                self.opened.session.model_text = self.model_text
            try:
                if steps := action():
                    label, job = steps.send(None)
                    self.task = Task(label, job, steps)
            except AssistError as error:
                self.say("error", str(error))

    @types.coroutine
    def slowly(self, label: str, work: Callable[..., T], *args: Any) -> Generator[Any, None, T]:
        """Await work in the background. An action that was waiting before is given up."""
        yield label, (job := self.jobs.start(lambda _: work(*args)))
        return job.future.result()

    def finish_task(self, patience: float | None) -> None:
        """Go on with the waiting action, if its job ends within `patience` seconds."""
        while (task := self.task) and wait([task.job.future], patience).done:
            self.task = None
            self.act(lambda: task.steps)
