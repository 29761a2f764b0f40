"""Keeps out other sites' pages, endless requests, and Gradio's routes that fetch or read files."""

import os
import re
import socket
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import gradio as gr
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wiki_assist.errors import InputError
from wiki_assist.settings import Settings
from wiki_assist.ui.uploads import is_upload
from wiki_assist.vision.decode import MAX_BYTES

MAX_REQUEST_BYTES = 4 * 2**20
MAX_PICTURE_REQUEST_BYTES = 32 * 2**20
API_PATH = "/api/v1"
_LARGER_REQUESTS = {
    "/gradio_api/upload": MAX_REQUEST_BYTES + MAX_BYTES,
    f"{API_PATH}/caption_text": MAX_PICTURE_REQUEST_BYTES,
    f"{API_PATH}/check": MAX_PICTURE_REQUEST_BYTES,
    # A tab's first message may hold an earlier release's work.
    "/gradio_api/component_server": 4 * MAX_REQUEST_BYTES,
}
_LOOPBACK = r"(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|\[::1\]"
_ADDRESS = r"\d+(?:\.\d+){3}|\[[\da-f:.]+\]"
# Left out, among others: `file=URL` and `proxy=URL`, which fetch that URL.
_OPEN_ROUTES = re.compile(
    r"(?:queue/(?:join|data|status)|heartbeat/[\w-]+|upload|upload_progress|info|cancel|reset|"
    r"component_server|startup-events|app_id|login_check|token|user|"
    r"(?:call(?:/v2)?|run|api)/[\w/]+)/?"
)


class RouteFence:
    """ASGI middleware. Pages of the `origins` may call the JSON API, besides the app's own."""

    def __init__(self, app: ASGIApp, settings: Settings, is_local: bool) -> None:
        self._app = app
        self._own_origin = origin_of(settings.root_path)
        self._origins = listed_origins(settings)
        self._hosts = _served_hosts(settings, is_local)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        path = scope["path"].rstrip("/")
        if refusal := self._refusal(path, Headers(scope=scope)):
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

    def _refusal(self, path: str, headers: Headers) -> str:
        """Refuse a closed route, or another site's page. A program sends no origin."""
        _, api, route = path.partition("/gradio_api/")
        if api and not (_OPEN_ROUTES.fullmatch(route) or is_upload(route.removeprefix("file="))):
            return "This route is closed."
        origin, host = headers.get("origin"), headers.get("host", "localhost")
        if not self._hosts.fullmatch(host):
            return f"This app is not served as {host}. To serve it so, set `root_path` to its URL."
        own = (None, self._own_origin, f"http://{host}", f"https://{host}")
        is_own = headers.get("sec-fetch-site") == "same-origin" or origin in own
        if is_own or (path.startswith(API_PATH) and origin in self._origins):
            return ""
        return f"Pages of {origin} may not call this server. Its setting `origins` lists who may."


def _served_hosts(settings: Settings, is_local: bool) -> re.Pattern[str]:
    """Any site can point a name of its own at this machine, and so be the app's own origin."""
    machine, public = socket.gethostname(), urlsplit(origin_of(settings.root_path)).hostname
    names = [settings.host, machine, f"{machine}.local", public]
    names += os.environ.get("SPACE_HOST", "").replace(",", " ").split()
    shared = [] if is_local else [_ADDRESS, *(re.escape(name) for name in names if name)]
    return re.compile(rf"(?:{'|'.join([_LOOPBACK, *shared])})(?::\d*)?", re.IGNORECASE)


def listed_origins(settings: Settings) -> list[str]:
    listed = settings.origins.replace(",", " ").split()
    if unusable := [text for text in listed if not origin_of(text)]:
        raise InputError(f"origins: {unusable[0]!r} is no origin, such as https://example.org.")
    return [origin_of(text) for text in listed]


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


class FencedBlocks(gr.Blocks):
    async def preprocess_data(self, block_fn: Any, inputs: Any, *rest: Any, **more: Any) -> Any:
        """Gradio downloads any URL that comes as a file, in whichever input it comes."""
        if not all(map(is_upload, _paths_in(inputs))):
            refusal = "Upload the picture itself: the server fetches no address."
            raise gr.Error(refusal, print_exception=False)
        return await super().preprocess_data(block_fn, inputs, *rest, **more)


def _paths_in(data: object) -> Iterator[object]:
    waiting = [data]
    while waiting:
        if isinstance(item := waiting.pop(), dict):
            yield from [item["path"]] if "path" in item else []
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
