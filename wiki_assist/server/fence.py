"""Closes the doors of Gradio through which a visitor could make the server fetch or read a file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wiki_assist.vision.decode import MAX_BYTES

MAX_REQUEST_BYTES = 4 * 2**20
# Left out, among others: `file=URL` and `proxy=URL`, which fetch that URL.
_OPEN_ROUTES = re.compile(
    r"(?:queue/(?:join|data|status)|heartbeat/[\w-]+|upload|upload_progress|info|cancel|reset|"
    r"startup-events|app_id|login_check|token|user|(?:call(?:/v2)?|run|api)/[\w/]+)/?"
)


class RouteFence:
    """ASGI middleware: of Gradio's API only what the app uses, and no request of endless size."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, api, route = scope.get("path", "").partition("/gradio_api/")
        if api and not (_OPEN_ROUTES.fullmatch(route) or is_upload(route.removeprefix("file="))):
            await PlainTextResponse("This route is closed.", 403)(scope, receive, send)
            return
        room = MAX_REQUEST_BYTES + (MAX_BYTES if route == "upload" else 0)

        async def limited() -> Message:
            nonlocal room
            message = await receive()
            if (room := room - len(message.get("body", b""))) < 0:
                raise HTTPException(413, "The request is too large.")
            return message

        await self._app(scope, limited, send)


class FencedBlocks(gr.Blocks):
    async def preprocess_data(
        self, block_fn: Any, inputs: list[Any], *rest: Any, **more: Any
    ) -> Any:
        """Gradio downloads any URL that comes as a file, in whichever input it comes."""
        if not all(map(is_upload, _paths_in(inputs))):
            raise gr.Error(
                "Upload the picture itself: the server fetches no address.", print_exception=False
            )
        return await super().preprocess_data(block_fn, inputs, *rest, **more)


def is_upload(path: object) -> bool:
    try:
        file = Path(str(path))
        return file.is_absolute() and file.resolve().is_relative_to(
            Path(get_upload_folder()).resolve()
        )
    except (OSError, ValueError):
        return False


def _paths_in(data: object) -> Iterator[object]:
    waiting = [data]
    while waiting:
        if isinstance(item := waiting.pop(), dict):
            yield from [item["path"]] if "path" in item else []
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
