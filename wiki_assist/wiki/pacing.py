"""Decides when a request may go: each host's own pause, and Wikimedia's requests a minute."""

import logging
import math
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count
from time import monotonic, sleep
from typing import Literal

from wiki_assist.errors import WikiError

UNIDENTIFIED_REQUESTS = 10
IDENTIFIED_REQUESTS = 190
"""Wikimedia allows 200. The rest is left for the editor's other tools."""
WINDOW_SECONDS = 61
"""A minute, and a second for the request to arrive."""
RESERVED_REQUESTS = 3
"""What optional requests leave over, so that the article can be shown and handed off."""
LONGEST_WAIT_SECONDS = WINDOW_SECONDS
LONGEST_PATIENT_WAIT_SECONDS = 3600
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


class Pacer:
    def __init__(self) -> None:
        self.requests_a_minute = UNIDENTIFIED_REQUESTS
        self._sent: deque[float] = deque(maxlen=IDENTIFIED_REQUESTS)
        self._paused_until: dict[str, float] = {}
        self._asked_until: dict[str, float] = {}
        self._waits: list[tuple[float, str]] = []
        self._lock = threading.Lock()

    @property
    def pause(self) -> Pause | None:
        """The longest wait that some request is in."""
        with self._lock:
            until, host = max(self._waits, default=(0.0, ""))
        seconds = math.ceil(until - monotonic())
        return self._pause_of(host, seconds) if host and seconds > 0 else None

    def allow(self, requests_a_minute: int) -> None:
        """Begin anew as another client, for whom the gateway keeps another count."""
        with self._lock:
            self.requests_a_minute = requests_a_minute
            self._sent.clear()
            self._paused_until.clear()

    def hold(self, host: str, seconds: float, is_asked: bool = True) -> None:
        """Send nothing to one host for a while. Other hosts go on."""
        with self._lock:
            until = max(monotonic() + seconds, self._paused_until.get(host, 0.0))
            self._paused_until[host] = until
            if is_asked:
                self._asked_until[host] = monotonic() + seconds

    def is_held(self, host: str) -> bool:
        """Tell whether a host is in a pause of its own."""
        with self._lock:
            return self._paused_until.get(host, 0.0) > monotonic()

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
            with self._shown_as_waiting(host, seconds):
                sleep(min(seconds, 1))  # in steps: a contact that is given meanwhile ends the wait

    def _pause_of(self, host: str, seconds: int) -> Pause:
        allowance = 0 if self.is_held(host) else self.requests_a_minute
        return Pause(host, seconds, allowance, self._asked_until.get(host, 0.0) > monotonic())

    def _take_turn(self, host: str, is_counted: bool) -> float:
        """Count the request if it may go now. Else give the seconds until it may."""
        allowed = self.requests_a_minute
        if _urgency.get() == "optional":
            allowed -= RESERVED_REQUESTS
        with self._lock:
            now = monotonic()
            ready = self._paused_until.get(host, now)
            if is_counted and len(self._sent) >= allowed:
                ready = max(ready, self._sent[-allowed] + WINDOW_SECONDS)
            if is_counted and ready <= now:
                self._sent.append(now)
            return ready - now

    def _patience(self) -> float:
        if _urgency.get() == "patient":
            return LONGEST_PATIENT_WAIT_SECONDS
        if _urgency.get() == "optional" and self.requests_a_minute == UNIDENTIFIED_REQUESTS:
            return 0
        return LONGEST_WAIT_SECONDS

    @contextmanager
    def _shown_as_waiting(self, host: str, seconds: float) -> Iterator[None]:
        wait = (monotonic() + seconds, host)
        with self._lock:
            self._waits.append(wait)
        try:
            yield
        finally:
            with self._lock:
                self._waits.remove(wait)
