"""Slow work. A tab finds a result by what was asked, so it never lands on a later ask."""

import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, Generic, Literal, TypeVar

from cachetools import LRUCache

from wiki_assist import Assistant, AssistError

Value = TypeVar("Value")
KEPT_JOBS = 64

log = logging.getLogger(__name__)
_threads = ThreadPoolExecutor(max_workers=1000, thread_name_prefix="job")


class Job(Generic[Value]):
    """A future, as the screen reads it."""

    def __init__(self, announce: Callable[[], object] = str) -> None:
        self.future: Future[Value] = Future()
        self.progress: Callable[[], str] = str
        """The work may set this, to say how far it is."""
        self.so_far: Value | None = None
        self._announce = announce

    def share(self, so_far: Value, progress: str) -> None:
        """Show a part of the result while the work goes on."""
        self.so_far, self.progress = so_far, lambda: progress
        self._announce()

    @property
    def done(self) -> bool:
        return self.future.done()

    @property
    def error(self) -> str:
        return str(self.future.exception() or "") if self.done else ""

    @property
    def value(self) -> Value | None:
        return self.future.result() if self.done and not self.future.exception() else None


class Jobs:
    def __init__(self) -> None:
        self.news = threading.Event()
        """Set whenever a job ends, or shares a part."""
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
        return self.watch(job)

    def watch(self, job: Job[Value]) -> Job[Value]:
        """Have the browser ask again when there is news of this job."""
        self.is_waiting |= not job.done
        return job

    def start(self, work: Callable[[Job[Value]], Value]) -> Job[Value]:
        job: Job[Value] = Job(self.news.set)
        job.future = _threads.submit(copy_context().run, _explained, work, job)
        job.future.add_done_callback(lambda _: self.news.set())
        return job

    def forget_failures(self) -> None:
        for key in [key for key, job in self._jobs.items() if job.error]:
            del self._jobs[key]


def _explained(work: Callable[[Job[Value]], Value], job: Job[Value]) -> Value:
    try:
        return work(job)
    except AssistError:
        raise
    except Exception as error:
        log.exception("A job failed")
        raise AssistError(f"Something went wrong: {error}.") from error


class ModelLoading(Job[None]):
    """Loads the models once, in the background, so that the page is there while they load."""

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant

    @property
    def state(self) -> Literal["loading", "ready", "failed"]:
        return "failed" if self.error else "ready" if self.done else "loading"

    def start(self) -> None:
        self.future = _threads.submit(_explained, self._load, self)
        self.future.add_done_callback(lambda ended: log.info(ended.exception() or "Models ready"))

    def waiting_for(self, job: Job[Any], work: str) -> str:
        """Say what a job that needs the models is doing; nothing, once it has ended."""
        doing = f"{work}…" if self.done else f"{work} once the models have loaded…"
        return "" if job.done else job.progress() or doing

    def _load(self, job: Job[None]) -> None:
        def report(step: str) -> None:
            log.info(step)
            job.share(None, f"{step}. The first start downloads about 2 GB.")

        self._assistant.load_models(report)
