"""Answers the browser: stores its keystrokes, acts, starts the jobs that are due, and draws."""

import logging
import threading
import time
from typing import Any
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field

from wiki_assist import Assistant
from wiki_assist.editing.browser_entries import take_entries
from wiki_assist.editing.store import Store, StoreError
from wiki_assist.settings import work_file
from wiki_assist.ui.actions import ACTIONS, opening
from wiki_assist.ui.background import start_jobs
from wiki_assist.ui.jobs import ModelLoading
from wiki_assist.ui.screen import screen_of
from wiki_assist.ui.tab import Contact, Press, Tab
from wiki_assist.wiki.contact import Visitor, working_for

IDLE_LIMITS = ((0, 600), (16, 90), (32, 10), (64, 0))
"""Beyond so many more recent tabs, a tab is dropped once it has been idle for so many seconds."""
PATIENCE_SECONDS = 0.25
"""Slow work that ends sooner is never shown as a wait."""
POLL_SECONDS = 1.0
_UNASKED = ("refresh", "come-back", "type-title", "type-link")
"""The browser sends these by itself, so they leave the last message standing."""

log = logging.getLogger(__name__)


class Message(BaseModel):
    tab: str = Field(max_length=100)
    is_new: bool
    entries: dict[str, str] = {}
    """What the browser holds and the store may not: keystrokes, and earlier releases' work."""
    place: dict[str, str] = {}
    dialog: str = ""
    action: str
    value: str = ""
    fields: dict[str, str] = {}


class Tabs:
    """An `owner` says whose work a tab has. It is empty for the one user of a local app."""

    def __init__(self, assistant: Assistant, loading: ModelLoading) -> None:
        self._assistant = assistant
        self._loading = loading
        self._tabs: dict[tuple[str, str], Tab] = {}
        self._visitors: WeakValueDictionary[str, Visitor] = WeakValueDictionary()
        self._lock = threading.RLock()

    def answer(self, message: Message, owner: str) -> dict[str, Any]:
        try:
            if not (tab := self._tab(owner, message.tab, message.is_new)):
                return {"forgotten": True}
            with tab.lock, working_for(tab.visitor):
                return _answer(tab, message)
        except StoreError as error:
            return {"trouble": str(error)}

    def wait(self, name: str, owner: str) -> None:
        """Return when a tab has news, or when a count on its screen is due to change."""
        if tab := self._tab(owner, name, is_new=False):
            tab.jobs.news.wait(POLL_SECONDS)

    def drop_idle(self) -> int:
        """Drop the tabs that are not in use, and count them. One that speaks again is rebuilt."""
        with self._lock:
            newest_first = sorted(self._tabs.items(), key=lambda item: -item[1].used_at)
            for place, (key, tab) in enumerate(newest_first):
                idle = time.monotonic() - tab.used_at
                if any(place >= count and idle >= seconds for count, seconds in IDLE_LIMITS):
                    del self._tabs[key]
            return len(newest_first) - len(self._tabs)

    def visitor(self, owner: str) -> Visitor | None:
        """Give the one visitor that all of an owner's tabs and programs share."""
        with self._lock:
            if not (visitor := self._visitors.get(owner)) and owner:
                visitor = self._visitors[owner] = Visitor(self._store(owner).read(Contact).contact)
            return visitor

    def _store(self, owner: str) -> Store:
        return Store(work_file(self._assistant.settings), owner)

    def _tab(self, owner: str, name: str, is_new: bool) -> Tab | None:
        with self._lock:
            if is_new:
                self.drop_idle()
                store, visitor = self._store(owner), self.visitor(owner)
                self._tabs[owner, name] = Tab(self._assistant, store, self._loading, visitor)
            if tab := self._tabs.get((owner, name)):
                tab.used_at = time.monotonic()
            return tab


def _answer(tab: Tab, message: Message) -> dict[str, Any]:
    tab.orders = {}
    tab.jobs.begin_round()
    taken = take_entries(tab.store, message.entries) if message.entries else []
    try:
        _act(tab, message)
        if message.fields.get("keep_focus"):
            tab.orders.pop("focus", None)
        start_jobs(tab, dialog := tab.orders.get("dialog", message.dialog))
        return _reply(tab, dialog) | {"taken": taken}
    except StoreError:
        raise
    except Exception as error:  # else the page would say that the app does not answer
        log.exception("The action %r failed", message.action)
        tab.say("error", f"Something went wrong: {error}. Your work is kept.")
        tab.opened, tab.task, tab.orders, tab.keeps_address = None, None, {}, True
        tab.shows_text_page = False
        return _reply(tab, "") | {"taken": taken}


def _reply(tab: Tab, dialog: str) -> dict[str, Any]:
    with tab.store.snapshot():
        screen, place = screen_of(tab, dialog), opening.place_of(tab)
    screen.regions = dict(item for item in screen.regions.items() if item not in tab.sent.items())
    tab.sent |= screen.regions
    is_on_its_way = (tab.task and tab.task.label) or (tab.keeps_address and not place)
    waiting = bool(tab.task or tab.jobs.is_waiting or not tab.loading.done)
    address = None if is_on_its_way else place
    return {**tab.orders, **vars(screen), "place": address, "waiting": waiting}


def _act(tab: Tab, message: Message) -> None:
    if message.action not in _UNASKED:
        tab.message = None
    if message.is_new and message.action != "go":
        # The tab was dropped or the server restarted, and the page's address says where it was.
        tab.act(lambda: opening.go(tab, Press(fields=message.place)))
        tab.finish_task(patience=None)
        tab.orders = {}
        if tab.keeps_address and message.action != "open-typed":
            return  # the message says why the article did not open
        shown = message.place.get("image")
        if shown and tab.opened and tab.opened.key != shown and message.action not in _UNASKED:
            return tab.say("warning", "The picture that you had selected is no longer here.")
    earlier = tab.task
    if action := ACTIONS.get(message.action):
        tab.act(lambda: action(tab, Press(message.value, message.fields)))
    is_awaited = tab.task is not earlier and message.action not in _UNASKED
    tab.finish_task(PATIENCE_SECONDS if is_awaited else 0)
