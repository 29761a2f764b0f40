"""Keeps the model fed: later images are fetched and embedded while it writes for earlier ones."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from wiki_assist.captions.caption import Answer
from wiki_assist.captions.queue import Ticket
from wiki_assist.errors import AssistError, ModelError

Item = TypeVar("Item")
DOWNLOADS = 2
MAX_PREPARATIONS = 60


def in_order(
    items: Iterable[Item], submit: Callable[[Item], Ticket], ahead: int
) -> Generator[Answer | AssistError, None, None]:
    """Yield each item's captions or its error. Closing the iterator withdraws the rest."""
    remaining, pool = iter(items), ThreadPoolExecutor(DOWNLOADS)
    window: deque[Future[Ticket]] = deque()
    try:
        while True:
            window += (pool.submit(submit, item) for item in islice(remaining, ahead - len(window)))
            if not window:
                return
            yield _outcome(window.popleft())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for future in window:
            future.add_done_callback(_withdraw)


def _outcome(future: Future[Ticket]) -> Answer | AssistError:
    """One item's failure stops no run. A model that cannot load would fail them all."""
    try:
        return future.result().result()
    except ModelError:
        raise
    except AssistError as error:
        return error
    except Exception as error:
        return AssistError(f"It could not be captioned ({type(error).__name__}: {error}).")


def _withdraw(future: Future[Ticket]) -> None:
    if not future.cancelled() and not future.exception():
        future.result().cancel()


class Preparer:
    """Does work that an editor will probably ask for, but only while nobody waits."""

    def __init__(self, idle: threading.Event) -> None:
        self._idle = idle
        self._jobs: deque[Callable[[], object]] = deque(maxlen=MAX_PREPARATIONS)
        self._lock = threading.Lock()
        self._running = False

    def add(self, jobs: list[Callable[[], object]]) -> None:
        with self._lock:
            self._jobs.extendleft(reversed(jobs))  # the newest article first
            if not self._running:
                self._running = True
                threading.Thread(target=self._work, name="prepare", daemon=True).start()

    def _work(self) -> None:
        while self._idle.wait():
            with self._lock:
                self._running = bool(self._jobs)
                if not self._running:
                    return
                job = self._jobs.popleft()
            # The request that needs it will meet the fault, and report it.
            with suppress(Exception):
                job()
