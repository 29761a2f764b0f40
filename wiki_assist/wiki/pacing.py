"""Decides when a request may go: each host's own pause, and Wikimedia's requests a minute."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from time import monotonic, sleep
from typing import Literal

from cachetools import LRUCache

from wiki_assist.errors import WikiError
from wiki_assist.wiki.contact import identifies_someone

UNIDENTIFIED_REQUESTS = 10
IDENTIFIED_REQUESTS = 190
"""Wikimedia allows 200. The rest is left for the editor's other tools."""
WINDOW_SECONDS = 61
"""A minute, and a second for the request to arrive."""
RESERVED_REQUESTS = 3
"""What optional requests leave over, so that the article can be shown and handed off."""
LONGEST_WAIT_SECONDS = WINDOW_SECONDS
LONGEST_PATIENT_WAIT_SECONDS = 3600
_KEPT_CLIENTS = 1000
_LOGGED_EVERY = 10  # seconds

Urgency = Literal["needed", "optional", "patient"]
_urgency: ContextVar[Urgency] = ContextVar("urgency", default="needed")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pause:
    """A wait that is in progress."""

    host: str
    seconds: int
    allowance: int = 0
    """The requests a minute that are used up. It is 0 where the host itself is the cause."""
    is_asked: bool = True
    """False for the wait between two tries at a host that failed."""

    @property
    def message(self) -> str:
        return f"{self.cause} Going on in {self.seconds} s."

    @property
    def cause(self) -> str:
        if self.allowance == UNIDENTIFIED_REQUESTS:
            return f"Without a contact, Wikimedia allows {self.allowance} requests a minute."
        if self.allowance:
            return "This minute's requests to Wikimedia are used up."
        return f"{self.host} {'asks for a pause' if self.is_asked else 'does not answer'}."


class PausedError(WikiError):
    """A request that was not sent, because it would have had to wait too long."""


@contextmanager
def urgency(level: Urgency) -> Iterator[None]:
    """Set how long this thread's requests wait. Within a patient block, all of them do."""
    token = _urgency.set("patient" if _urgency.get() == "patient" else level)
    try:
        yield
    finally:
        _urgency.reset(token)


@dataclass
class _Client:
    """What the gateway knows of one User-Agent. It keeps a count for each."""

    allowance: int
    sent: deque[float] = field(default_factory=lambda: deque(maxlen=IDENTIFIED_REQUESTS))
    paused_until: dict[str, float] = field(default_factory=dict)
    asked_until: dict[str, float] = field(default_factory=dict)
    waits: list[tuple[float, str]] = field(default_factory=list)
    turns: dict[str, threading.Semaphore] = field(default_factory=dict)


class Pacer:
    def __init__(self, agent: Callable[[], str]) -> None:
        """`agent` gives the User-Agent that the calling thread would send now."""
        self._agent = agent
        self._clients: LRUCache[str, _Client] = LRUCache(_KEPT_CLIENTS)
        self._lock = threading.RLock()

    @property
    def _client(self) -> _Client:
        agent = self._agent()
        allowance = IDENTIFIED_REQUESTS if identifies_someone(agent) else UNIDENTIFIED_REQUESTS
        with self._lock:
            return self._clients.setdefault(agent, _Client(allowance))

    @property
    def pause(self) -> Pause | None:
        """The longest wait that one of this client's requests is in."""
        until, host = max(self._client.waits, default=(0.0, ""))
        seconds = math.ceil(until - monotonic())
        return self._pause_of(host, seconds) if host and seconds > 0 else None

    def turn_at(self, script: str) -> threading.Semaphore:
        """Give what a request holds while it is out. A client sends one at a time to a script."""
        return self._client.turns.setdefault(script, threading.Semaphore())

    def hold(self, host: str, seconds: float, is_asked: bool = True) -> None:
        """Send nothing to one host for a while. Other hosts go on."""
        client, until = self._client, monotonic() + seconds
        with self._lock:
            client.paused_until[host] = max(until, client.paused_until.get(host, 0.0))
            if is_asked:
                client.asked_until[host] = until

    def is_held(self, host: str) -> bool:
        """Tell whether a host is in a pause of its own."""
        return self._client.paused_until.get(host, 0.0) > monotonic()

    def wait_for_turn(self, host: str, is_counted: bool) -> None:
        """Wait until a request may go to `host`, or raise `PausedError` if that is too long."""
        for waited in count():
            if (seconds := self._take_turn(host, is_counted)) <= 0:
                return
            pause = self._pause_of(host, math.ceil(seconds))
            if seconds > self._patience():
                raise PausedError(f"{pause.cause} Try again in {pause.seconds} seconds.")
            if seconds > 1 and waited % _LOGGED_EVERY == 0:
                log.info(pause.message)
            waits, wait = self._client.waits, (monotonic() + seconds, host)
            waits.append(wait)
            try:
                sleep(min(seconds, 1))  # in steps: a contact that is given meanwhile ends the wait
            finally:
                waits.remove(wait)

    def _pause_of(self, host: str, seconds: int) -> Pause:
        client = self._client
        allowance = 0 if self.is_held(host) else client.allowance
        return Pause(host, seconds, allowance, client.asked_until.get(host, 0.0) > monotonic())

    def _take_turn(self, host: str, is_counted: bool) -> float:
        """Count the request if it may go now. Else give the seconds until it may."""
        client = self._client
        allowed = client.allowance - (RESERVED_REQUESTS if _urgency.get() == "optional" else 0)
        with self._lock:
            now = monotonic()
            ready = client.paused_until.get(host, now)
            if is_counted and len(client.sent) >= allowed:
                ready = max(ready, client.sent[-allowed] + WINDOW_SECONDS)
            if is_counted and ready <= now:
                client.sent.append(now)
            return ready - now

    def _patience(self) -> float:
        if _urgency.get() == "patient":
            return LONGEST_PATIENT_WAIT_SECONDS
        if _urgency.get() == "optional" and self._client.allowance == UNIDENTIFIED_REQUESTS:
            return 0
        return LONGEST_WAIT_SECONDS
