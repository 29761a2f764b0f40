"""Keeps out other sites' pages, endless requests, and Gradio's routes that fetch or read files."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any
from urllib.parse import urlsplit

import gradio as gr
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wiki_assist.ui.uploads import is_upload
from wiki_assist.vision.decode import MAX_BYTES

MAX_REQUEST_BYTES = 4 * 2**20
MAX_PICTURE_REQUEST_BYTES = 32 * 2**20
API_PATH = "/api/v1"
_SCREEN_ROUTE = "/gradio_api/component_server"
_LARGER_REQUESTS = {
    "/gradio_api/upload": MAX_REQUEST_BYTES + MAX_BYTES,
    f"{API_PATH}/caption_text": MAX_PICTURE_REQUEST_BYTES,
    _SCREEN_ROUTE: 4
    * MAX_REQUEST_BYTES,  # a tab's first message may hold an earlier release's work
}
_LOOPBACK = re.compile(r"(?i)(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?")
# Left out, among others: `file=URL` and `proxy=URL`, which fetch that URL.
_OPEN_ROUTES = re.compile(
    r"(?:queue/(?:join|data|status)|heartbeat/[\w-]+|upload|upload_progress|info|cancel|reset|"
    r"component_server|startup-events|app_id|login_check|token|user|"
    r"(?:call(?:/v2)?|run|api)/[\w/]+)/?"
)


class RouteFence:
    """ASGI middleware. Pages of the `origins` may call the JSON API, besides the app's own."""

    def __init__(
        self, app: ASGIApp, own_origin: str, origins: Collection[str], is_local: Callable[[], bool]
    ) -> None:
        self._app = app
        self._is_local = is_local
        self._own_origin = own_origin
        self._origins = origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        path = scope["path"].rstrip("/")
        if refusal := _closed(path) or self._from_elsewhere(path, Headers(scope=scope)):
            return await JSONResponse({"error": refusal}, 403)(scope, receive, send)
        larger = (size for route, size in _LARGER_REQUESTS.items() if path.endswith(route))
        room = next(larger, MAX_REQUEST_BYTES)

        async def limited() -> Message:
            nonlocal room
            message = await receive()
            if (room := room - len(message.get("body", b""))) < 0:
                raise HTTPException(413, "The request is too large.")
            return message

        await self._app(scope, limited, send)

    def _from_elsewhere(self, path: str, headers: Headers) -> str:
        """Refuse another site's page. A program that is no browser sends no origin."""
        origin, host = headers.get("origin"), headers.get("host", "localhost")
        # Whoever reaches a local app has its one user's work, and any site can name this machine.
        if self._is_local() and not _LOOPBACK.fullmatch(host):
            return f"This app serves its own machine alone. To serve {host}, set `root_path`."
        is_own = headers.get("sec-fetch-site") == "same-origin" or origin in (
            None,
            self._own_origin,
            *(f"{scheme}://{host}" for scheme in ("http", "https")),
        )
        if is_own or (path.startswith(API_PATH) and origin in self._origins):
            return ""
        return f"Pages of {origin} may not call this server. Its setting `origins` lists who may."


def origin_of(url: str) -> str:
    """Give a URL's scheme and host, as a browser writes them; empty for anything else."""
    try:
        parts = urlsplit(url.strip().lower())
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.netloc:
        return ""
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"


def _closed(path: str) -> str:
    _, api, route = path.partition("/gradio_api/")
    is_open = not api or _OPEN_ROUTES.fullmatch(route) or is_upload(route.removeprefix("file="))
    return "" if is_open else "This route is closed."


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


def _paths_in(data: object) -> Iterator[object]:
    waiting = [data]
    while waiting:
        if isinstance(item := waiting.pop(), dict):
            yield from [item["path"]] if "path" in item else []
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
