"""Loads the models once, in the background, so that the page is there while they load."""

import logging
import threading
from typing import Literal

from wiki_assist.assistant import Assistant
from wiki_assist.errors import AssistError

log = logging.getLogger(__name__)


class ModelLoading:
    def __init__(self, assistant: Assistant) -> None:
        self.status = "Loading the models"
        self.error = ""
        self.done = False
        self._assistant = assistant

    @property
    def state(self) -> Literal["loading", "ready", "failed"]:
        return "failed" if self.error else "ready" if self.done else "loading"

    def start(self) -> None:
        threading.Thread(target=self._load, daemon=True).start()

    def waiting_message(self, work: str) -> str:
        return f"{work}…" if self.done else f"{work} once the models have loaded…"

    def _load(self) -> None:
        try:
            self._assistant.load_models(self._report)
            self.status = "Models ready"
        except AssistError as error:
            self.error = str(error)
        except Exception as error:  # the page must not say "loading" for ever
            log.exception("The models failed to load")
            self.error = f"The models failed to load: {error}."
        log.info(self.error or self.status)
        self.done = True

    def _report(self, step: str) -> None:
        log.info(step)
        self.status = f"{step}. The first start downloads about 2 GB."
