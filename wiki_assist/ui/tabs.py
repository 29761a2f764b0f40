"""Answers the browser: does what was pressed, and sends back what has changed on the screen."""

import logging
import threading
from typing import Any

from cachetools import TTLCache
from pydantic import BaseModel, Field

from wiki_assist.assistant import Assistant
from wiki_assist.errors import AssistError
from wiki_assist.ui.actions import ACTIONS, opening
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.ui.scanning import scan_ahead
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.ui.views.screen import screen_of

MAX_OPEN_TABS = 500
IDLE_SECONDS = 24 * 3600
PATIENCE_SECONDS = 0.25
"""Slow work that ends sooner is never shown as a wait."""
POLL_SECONDS = 1.0
_UNASKED = ("refresh", "return", "type-title")
"""The browser sends these by itself, so they leave the last message standing."""
_TRIES = 4

log = logging.getLogger(__name__)


class Message(BaseModel):
    tab: str = Field(max_length=100)
    is_new: bool
    """With a new tab comes the whole storage, and otherwise what has changed in it."""
    storage: dict[str, str | None]
    place: dict[str, str]
    dialog: str = ""
    action: str
    value: str = ""
    fields: dict[str, str] = {}


class Tabs:
    def __init__(self, assistant: Assistant, loading: ModelLoading) -> None:
        self.is_local = False
        """Whether the app is served to this machine alone."""
        self._assistant = assistant
        self._loading = loading
        self._tabs: TTLCache[str, Tab] = TTLCache(MAX_OPEN_TABS, IDLE_SECONDS)
        self._lock = threading.Lock()

    def answer(self, message: Message) -> dict[str, Any]:
        if not (tab := self._tab(message.tab, message.is_new)):
            return {"forgotten": True}
        with tab.lock:
            for key, value in message.storage.items():
                if value is None:
                    tab.storage.pop(key, None)
                else:
                    tab.storage[key] = value
            before, tab.orders = dict(tab.storage), {}
            tab.jobs.begin_round()
            try:
                _act(tab, message)
            except AssistError as error:
                tab.say("error", str(error))
            except Exception as error:  # else the page would say that the app does not answer
                log.exception("The action %r failed", message.action)
                tab.say("error", f"Something went wrong: {error}.")
            if message.fields.get("keep_focus"):
                tab.orders.pop("focus", None)
            reply = _reply(tab, tab.orders.get("dialog", message.dialog))
            keys = before.keys() | tab.storage.keys()
            changed = {k: tab.storage.get(k) for k in keys if tab.storage.get(k) != before.get(k)}
            return reply | {"storage": changed}

    def wait(self, name: str) -> None:
        """Return when a tab has news, or when a count on its screen is due to change."""
        if tab := self._tab(name, is_new=False):
            tab.jobs.news.wait(POLL_SECONDS)

    def _tab(self, name: str, is_new: bool) -> Tab | None:
        with self._lock:
            tab = (
                Tab(self._assistant, self._loading, self.is_local)
                if is_new
                else self._tabs.get(name)
            )
            if tab:
                self._tabs[name] = tab
            return tab


def _act(tab: Tab, message: Message) -> None:
    if message.is_new and message.action != "go":
        # The server has restarted under an open page, whose address says where it was.
        opening.go(tab, Press(fields=message.place))
        tab.finish_task(patience=None)
        tab.orders = {}
    if message.action not in _UNASKED:
        tab.message = None
    earlier = tab.task
    if action := ACTIONS.get(message.action):
        action(tab, Press(message.value, message.fields))
    is_awaited = tab.task is not earlier and message.action not in _UNASKED
    tab.finish_task(PATIENCE_SECONDS if is_awaited else 0)


def _reply(tab: Tab, dialog: str) -> dict[str, Any]:
    # A stored record that cannot be read raises once, and is then set aside.
    for _ in range(_TRIES):
        try:
            scan_ahead(tab, is_shown=dialog == "worklist")
            screen = screen_of(tab, dialog)
            break
        except AssistError as error:
            tab.say("error", str(error))
    else:
        tab.opened = None
        screen = screen_of(tab, "")
    regions = {name: html for name, html in screen.regions.items() if tab.sent.get(name) != html}
    tab.sent |= regions
    is_on_its_way = tab.task and tab.task.label
    return {
        **tab.orders,
        "regions": regions,
        "modes": screen.modes,
        "form": screen.form,
        "marks": screen.marks,
        "title": tab.opened.article.title if tab.opened else "",
        "place": None if is_on_its_way else opening.place_of(tab),
        "busy": screen.busy,
        "waiting": bool(tab.task or tab.jobs.is_waiting or not tab.loading.done),
    }
