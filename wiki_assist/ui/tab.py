"""Where one browser tab is. It holds nothing that its address and the store cannot give again."""

import threading
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import Caption
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.store import Record, Store
from wiki_assist.editing.work import Preferences, Steered
from wiki_assist.editing.worklist import Worklists
from wiki_assist.errors import AssistError, InputError
from wiki_assist.evidence.passages import Passage
from wiki_assist.settings import ModelTextPolicy
from wiki_assist.site import Site
from wiki_assist.ui.desk import Desk
from wiki_assist.ui.jobs import Job, Jobs, ModelLoading
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.contact import Visitor
from wiki_assist.wikitext.references import Cited

Value = TypeVar("Value")
Tone = Literal["info", "done", "warning", "error"]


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
    """Slow work that the editor waits for, and what to do with its result."""

    label: str
    job: Job[Any]
    then: Callable[[Any], None]


@dataclass(frozen=True)
class PastedText:
    article: Article
    words: str


@dataclass
class Offers:
    """What the background work has found so far for the picture on the screen."""

    key: str = ""
    usable: list[Caption] = field(default_factory=list)
    for_reference: list[Caption] = field(default_factory=list)
    rejected: list[Caption] = field(default_factory=list)
    references: dict[str, Cited | None] = field(default_factory=dict)
    """For each caption that gives a reason, by its text, what the article cites for that."""
    notice: str = ""
    waiting: str = ""
    error: str = ""
    agrees: bool = False
    """Whether a draft is the present caption."""
    names: list[str] = field(default_factory=list)
    """Those that an editor may want to require or forbid."""
    subjects: tuple[str, ...] = ()
    """Who or what an upload may show, where the editor has not said."""
    rule: Rule | None = None
    """The one that the captions followed."""
    passages: tuple[Passage, ...] = ()
    """What else the file page says, beside its description."""
    checked: Caption | None = None
    """The editor's own caption, with its entities and faults."""
    alt_texts: dict[str, str] = field(default_factory=dict)
    """The file's alt texts in other articles, each with that article's title."""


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
        self.offers = Offers()
        self.shows_text_page = False
        self.pasted: PastedText | None = None
        self.pasted_picture: OwnPicture | None = None
        self.orders: dict[str, Any] = {}
        """What the next reply asks of the browser, such as moving the focus."""
        self.sent: dict[str, str] = {}
        """The regions as the browser has them."""

    @property
    def site(self) -> Site:
        return self.assistant.site

    @property
    def host(self) -> str:
        return self.site.host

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
        return chosen if chosen in self.assistant.model_names else self.site.settings.model

    @property
    def model_text(self) -> ModelTextPolicy:
        """The editor's choice for this wiki, else the server's setting."""
        setting, chosen = self.site.settings.model_text, self.preferences.model_text
        return chosen[1] if chosen and chosen[0] == setting else setting

    @property
    def uses_model(self) -> bool:
        return self.desk.article.page.dialect.is_english or self.preferences.wants_english

    @property
    def picture_key(self) -> str:
        """Name the picture on the screen, among all of every article."""
        if self.shows_text_page:
            return f"pasted text|{self.pasted_picture and self.pasted_picture.digest}"
        return f"{self.desk.session.key}|{self.desk.key}"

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

    def act(self, action: Callable[..., None], *arguments: object) -> None:
        """Do an action as one transaction. One that is refused keeps what it has learnt."""
        with self.store.transaction():
            if self.opened:
                self.opened.session.model_text = self.model_text
            try:
                action(*arguments)
            except AssistError as error:
                self.say("error", str(error))

    def begin(self, label: str, work: Callable[[], Value], then: Callable[[Value], None]) -> None:
        """Do slow work in the background. It takes the place of any that is still running."""
        self.task = Task(label, self.jobs.start(lambda _: work()), then)

    def finish_task(self, patience: float | None) -> None:
        """Act on the slow work's result, if it comes within `patience` seconds."""
        while (task := self.task) and wait([task.job.future], patience).done:
            self.task = None
            if task.job.error:
                self.say("error", task.job.error)
            else:
                self.act(task.then, task.job.value)
