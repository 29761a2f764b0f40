"""One line for everybody's captions. It batches them, and keeps the model fed with pictures."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TypeVar

from wiki_assist.captions.caption import Answer
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.errors import AssistError, BusyError, ModelError
from wiki_assist.wiki.contact import download_pool

Item = TypeVar("Item")
MAX_PREPARATIONS = 60
BULK_TURN = 4
"""Bulk work gets at least one batch in this many."""
_BULK_ROOM = 4


@dataclass(eq=False)
class Ticket:
    queue: "CaptionQueue"
    captioner: Captioner
    request: CaptionRequest
    future: Future[Answer] = field(default_factory=Future)

    @property
    def place(self) -> int:
        """From 1 while it waits; 0 once the model has it."""
        return self.queue.place_of(self)

    def result(self) -> Answer:
        return self.future.result()

    def cancel(self) -> None:
        self.queue.withdraw(self)


class CaptionQueue:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._single: list[Ticket] = []
        self._bulk: list[Ticket] = []
        self._lock = threading.Lock()
        self._batches = 0
        self.idle = threading.Event()
        self.idle.set()

    def submit(self, captioner: Captioner, request: CaptionRequest, bulk: bool = False) -> Ticket:
        ticket = Ticket(self, captioner, request)
        with self._lock:
            line = self._bulk if bulk else self._single
            if len(line) >= self._capacity * (_BULK_ROOM if bulk else 1):
                raise BusyError(
                    f"The server is busy: {len(line)} captions wait. Try again in a minute."
                )
            line.append(ticket)
            if self.idle.is_set():
                self.idle.clear()
                threading.Thread(target=self._work, name="captions", daemon=True).start()
        return ticket

    def place_of(self, ticket: Ticket) -> int:
        with self._lock:
            waiting = self._single + self._bulk
            return waiting.index(ticket) + 1 if ticket in waiting else 0

    def withdraw(self, ticket: Ticket) -> None:
        with self._lock:
            for line in (self._single, self._bulk):
                if ticket in line:
                    line.remove(ticket)
                    ticket.future.cancel()

    def _work(self) -> None:
        while batch := self._next_batch():
            self._run(batch)

    def _next_batch(self) -> list[Ticket]:
        with self._lock:
            self._batches += 1
            bulk_turn = self._bulk and (not self._single or self._batches % BULK_TURN == 0)
            if not (line := self._bulk if bulk_turn else self._single):
                self.idle.set()
                return []
            first = line[0]
            batch = [ticket for ticket in line if ticket.captioner is first.captioner]
            if bulk_turn:  # like lengths waste the least on padding
                batch.sort(key=lambda ticket: abs(_length(ticket) - _length(first)))
            batch = batch[: 2 if bulk_turn and self._single else first.captioner.backend.batch_size]
            line[:] = [ticket for ticket in line if ticket not in batch]
            return batch

    def _run(self, batch: list[Ticket]) -> None:
        try:
            results = batch[0].captioner.caption([ticket.request for ticket in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0].future.set_exception(error)
            else:  # one editor's request must not fail another's
                for ticket in batch:
                    self._run([ticket])
        else:
            for ticket, captions in zip(batch, results, strict=True):
                ticket.future.set_result(captions)


def _length(ticket: Ticket) -> int:
    context = ticket.request.context
    return min(len(context.description), 300) + min(len(context.section), 200)


def in_order(
    items: Iterable[Item], submit: Callable[[Item], Ticket], ahead: int
) -> Generator[Answer | AssistError, None, None]:
    """Yield each item's captions or its error. Closing the iterator withdraws the rest."""
    remaining, pool = iter(items), download_pool()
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
            # The newest article goes first, and its requests name the visitor who opened it.
            self._jobs.extendleft(partial(copy_context().run, job) for job in reversed(jobs))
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
