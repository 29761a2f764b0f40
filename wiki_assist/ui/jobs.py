"""Slow work. A tab finds a result by what was asked, so it never lands on a later ask."""

import logging
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from cachetools import LRUCache

from wiki_assist.assistant import Assistant
from wiki_assist.errors import AssistError

Value = TypeVar("Value")
KEPT_JOBS = 64

log = logging.getLogger(__name__)


@dataclass
class Job(Generic[Value]):
    value: Value | None = None
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)
    progress: Callable[[], str] = str
    """The work may set this, to say how far it is."""

    @property
    def done(self) -> bool:
        return self.ended.is_set()


class Jobs:
    def __init__(self) -> None:
        self.news = threading.Event()
        """Set whenever a job ends."""
        self.is_waiting = False
        """Whether an unfinished job was asked for since `begin_round`."""
        self._jobs: LRUCache[Hashable, Job[Any]] = LRUCache(KEPT_JOBS)
        self._lanes: dict[str, Job[Any]] = {}

    def begin_round(self) -> None:
        self.news.clear()
        self.is_waiting = False

    def get(self, lane: str, key: Hashable, work: Callable[[Job[Value]], Value]) -> Job[Value]:
        """Give the job for `key`, and start it if it is new and its lane is free.

        Nothing queues: a job that finds its lane busy starts only if it is asked for again. So
        the images that an editor merely passes cost no drafts.
        """
        job: Job[Value] | None = self._jobs.get(key)
        if job is None:
            job = Job()
            if lane not in self._lanes or self._lanes[lane].done:
                self._jobs[key] = self._lanes[lane] = job = self.start(work)
        self.is_waiting |= not job.done
        return job

    def start(self, work: Callable[[Job[Value]], Value]) -> Job[Value]:
        job: Job[Value] = Job()
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()
        return job

    def forget_failures(self) -> None:
        for key in [key for key, job in self._jobs.items() if job.error]:
            del self._jobs[key]

    def _run(self, job: Job[Value], work: Callable[[Job[Value]], Value]) -> None:
        try:
            job.value = work(job)
        except AssistError as error:
            job.error = str(error)
        except Exception as error:  # the page must not say "loading" for ever
            log.exception("A job failed")
            job.error = f"Something went wrong: {error}."
        job.ended.set()
        self.news.set()


class ModelLoading:
    """Loads the models once, in the background, so that the page is there while they load."""

    def __init__(self, assistant: Assistant) -> None:
        self.status = "Loading the models"
        self._assistant = assistant
        self._job: Job[None] = Job()

    @property
    def done(self) -> bool:
        return self._job.done

    @property
    def error(self) -> str:
        return self._job.error

    @property
    def state(self) -> Literal["loading", "ready", "failed"]:
        return "failed" if self.error else "ready" if self.done else "loading"

    def start(self) -> None:
        self._job = Jobs().start(self._load)

    def waiting_message(self, work: str) -> str:
        return f"{work}…" if self.done else f"{work} once the models have loaded…"

    def _load(self, job: Job[None]) -> None:
        try:
            self._assistant.load_models(self._report)
        except AssistError as error:
            log.error(error)
            raise
        self.status = "Models ready"
        log.info(self.status)

    def _report(self, step: str) -> None:
        log.info(step)
        self.status = f"{step}. The first start downloads about 2 GB."
