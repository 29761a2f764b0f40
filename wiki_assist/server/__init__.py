"""Serves the app: logins, the route fence and the endpoints for programs."""

import importlib
import inspect
from typing import Any


def import_gradio() -> None:
    """Import Gradio in half its time, by keeping it from writing its type stubs anew.

    It does so at every import, for each of its classes whose source file it can find.
    """
    find = inspect.getfile

    def find_others(thing: Any) -> str:
        if inspect.isclass(thing) and thing.__module__.startswith("gradio."):
            raise OSError("source not available")
        return find(thing)

    inspect.getfile = find_others  # type: ignore[assignment]
    try:
        importlib.import_module("gradio")
    finally:
        inspect.getfile = find
