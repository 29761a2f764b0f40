"""What one browser tab is working on. Nothing here is shared between editors."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import Caption
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.session_store import Preferences, load, save
from wiki_assist.editing.worklist import Worklist
from wiki_assist.errors import InputError
from wiki_assist.ui.desk import Desk, OwnPicture
from wiki_assist.ui.drafting import Drafts
from wiki_assist.ui.jobs import Job, Jobs
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.wiki.article import Article

Value = TypeVar("Value")
Tone = Literal["info", "done", "warning", "error"]
PASTED_TEXT = "pasted text"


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


class Tab:
    def __init__(self, assistant: Assistant, loading: ModelLoading, is_local: bool) -> None:
        self.home = self.assistant = assistant
        """`assistant` is that of the open article's wiki, and `home` the server's own."""
        self.loading = loading
        self.is_local = is_local
        self.lock = threading.Lock()
        self.storage: dict[str, str] = {}
        """A mirror of the browser's."""
        self.jobs = Jobs()
        self.task: Task | None = None
        self.opened: Desk | None = None
        self.filter = "all"
        self.typed_title = ""
        self.message: tuple[Tone, str] | None = None
        self.model = assistant.settings.model
        self.steering: dict[str, Steering] = {}
        """By the key of its image."""
        self.wants_english = False
        self.drafts: tuple[str, Drafts] | None = None
        """The latest that were shown, with their image's key."""
        self.suggestions: list[Caption] = []
        """Those on the screen, which the number keys refer to."""
        self.checked: tuple[str, Caption] | None = None
        """The latest check of a typed caption, with its image's key."""
        self.shows_text_page = False
        self.pasted: PastedText | None = None
        self.pasted_picture: OwnPicture | None = None
        self.orders: dict[str, Any] = {}
        """What the next reply asks of the browser, such as moving the focus."""
        self.sent: dict[str, str] = {}
        """The regions as the browser has them."""
        self._worklist = ("", Worklist())

    @property
    def host(self) -> str:
        return self.assistant.wiki.address.host

    @property
    def desk(self) -> Desk:
        if not self.opened:
            raise InputError("Open an article first.")
        return self.opened

    @property
    def steered_key(self) -> str:
        """Name the picture that the steering controls are about."""
        if self.shows_text_page:
            return PASTED_TEXT
        return self.desk.key

    @property
    def worklist(self) -> Worklist:
        """Change it only with `keep_worklist`."""
        key = f"wiki-assist-worklist|{self.host}"
        if (text := self.storage.get(key, "")) != self._worklist[0]:
            self._worklist = (text, load(self.storage, key, Worklist))
        return self._worklist[1]

    def keep_worklist(self, worklist: Worklist) -> None:
        save(self.storage, key := f"wiki-assist-worklist|{self.host}", worklist)
        self._worklist = (self.storage.get(key, ""), worklist)

    def has_read(self, notice: str) -> bool:
        return notice in load(self.storage, self._preferences_key, Preferences).read_notices

    def note_read(self, notice: str) -> None:
        preferences = load(self.storage, self._preferences_key, Preferences)
        preferences.read_notices = sorted({*preferences.read_notices, notice})
        save(self.storage, self._preferences_key, preferences)

    def say(self, tone: Tone, text: str) -> None:
        self.message = (tone, text)

    def begin(self, label: str, work: Callable[[], Value], then: Callable[[Value], None]) -> None:
        """Do slow work in the background. It takes the place of any that is still running."""
        self.task = Task(label, self.jobs.start(lambda _: work()), then)

    def finish_task(self, patience: float | None) -> None:
        """Act on the slow work's result, if it comes within `patience` seconds."""
        while (task := self.task) and task.job.ended.wait(patience):
            self.task = None
            if task.job.error:
                raise InputError(task.job.error)
            task.then(task.job.value)

    @property
    def _preferences_key(self) -> str:
        return f"wiki-assist-preferences|{self.host}"
