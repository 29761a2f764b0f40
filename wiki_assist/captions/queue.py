"""One line for everybody's captions: it batches them, and lets one pass a whole article."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field

from wiki_assist.captions.caption import Answer
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.errors import BusyError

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
