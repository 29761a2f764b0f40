"""Serves the page and the endpoints for programs, behind the fence and the logins."""

import asyncio
import ctypes
import gc
import ipaddress
import json
import logging
import os
import platform
import socket
import sys
import threading
import time
from contextlib import AbstractContextManager
from importlib.resources import files
from pathlib import Path
from typing import Any

import anyio.from_thread
import anyio.to_thread
import gradio as gr
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, Response

from wiki_assist import Assistant, InputError
from wiki_assist.reports.rendering import templates
from wiki_assist.server.endpoints import GRADIO_ROUTES, add_gradio_endpoint
from wiki_assist.server.fence import API_PATH, FencedBlocks, RouteFence, origin_of
from wiki_assist.server.json_api import json_api
from wiki_assist.server.logins import Logins, visitor_of, with_visitor_cookie
from wiki_assist.settings import cache_folder
from wiki_assist.ui.app import App, appearance
from wiki_assist.ui.uploads import sweep_uploads
from wiki_assist.vision.decode import MAX_BYTES
from wiki_assist.wiki.contact import working_for

_TIDY_SECONDS = 30
_SPARE_THREADS = 64
"""With these, a full queue can wait while others read and type."""
_THREAD_TURN_SECONDS = 0.001
"""A click takes many turns, and by default waits 5 ms for each while a caption is drafted."""

log = logging.getLogger(__name__)


class Server:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        settings = self._settings = assistant.settings
        self._logins = Logins(Path(settings.logins)) if settings.logins else None
        # Gradio would also summarise its local timings with pandas after every single event.
        os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))
        # A folder of our own, so that it can be swept of all that is old.
        self._uploads = cache_folder(settings.cache) / "uploads"
        os.environ["GRADIO_TEMP_DIR"] = str(self._uploads)
        self._closing = threading.Event()
        self._blocks = FencedBlocks(title="wiki-assist", analytics_enabled=False)
        with self._blocks:
            self._app = App(assistant, self._owner_of)
            for name in GRADIO_ROUTES:
                add_gradio_endpoint(name, assistant, self._as_login)
        self._blocks.max_threads = settings.queue + _SPARE_THREADS

    def launch(self, host: str, port: int) -> str:
        """Start serving and loading the models, and return the page's address."""
        host = host.strip("[]")
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            raise InputError(f"Cannot listen on {host}:{port}. Choose another --port.") from error
        # Else a reply's last packet waits 40 ms on a connection that is kept alive.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = ipaddress.ip_address(listener.getsockname()[0])
        is_proxied = self._settings.root_path or self._settings.logins
        self._is_local = address.is_loopback and not is_proxied
        config = uvicorn.Config(self._routes(), log_level="warning", timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        sys.setswitchinterval(_THREAD_TURN_SECONDS)
        self._thread = threading.Thread(target=asyncio.run, args=[self._run(listener)], daemon=True)
        self._thread.start()
        while not self._server.started:
            self._thread.join(0.01)
            if not self._thread.is_alive():
                raise InputError("The server did not start. The log above has the cause.")
        self._app.loading.start()
        threading.Thread(target=self._tidy, daemon=True).start()
        name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        return f"http://{name}:{port}/"

    def close(self) -> None:
        self._closing.set()
        self._blocks.close(verbose=False)
        self._server.should_exit = True
        self._thread.join()

    async def _run(self, listener: socket.socket) -> None:
        anyio.to_thread.current_default_thread_limiter().total_tokens = self._blocks.max_threads
        await self._server.serve([listener])

    def _tidy(self) -> None:
        while not self._closing.is_set():
            sweep_uploads(self._uploads)
            if self._app.tabs.drop_idle():
                gc.collect()  # an idle server would not get round to it
            if platform.libc_ver()[0] == "glibc":  # which else keeps the freed pages
                ctypes.CDLL(None).malloc_trim(0)
            self._closing.wait(_TIDY_SECONDS)

    def _owner_of(self, request: Request) -> str:
        """Name whose work this is: a login's, the one local user's, or else a browser's."""
        if self._logins:
            return f"login {anyio.from_thread.run(self._page.app.get_current_user, request)}"
        return "" if self._is_local else visitor_of(request)

    def _routes(self) -> FastAPI:
        settings, app = self._settings, FastAPI(openapi_url=None)
        app.add_middleware(RouteFence, settings, self._is_local)
        if not (self._logins or self._is_local):
            app.add_middleware(with_visitor_cookie)
        api = json_api(self._assistant, self._app.loading, self._login_of, self._as_login)
        app.mount(API_PATH, api)
        _add_user_script(app, self._assistant)
        gr.mount_gradio_app(
            app,
            self._blocks,
            "/",
            max_file_size=MAX_BYTES,
            auth=self._logins.check if self._logins else None,
            auth_message="This server's own login, never your wiki account's.",
            root_path=settings.root_path.rstrip("/") or None,
            show_error=False,
            enable_monitoring=False,
            run_history=False,
            mcp_server=False,
            footer_links=[],
            ssr_mode=False,
            **appearance(),
        )
        self._page: Any = app.routes[-1]
        return app

    async def _login_of(self, request: Request) -> str:
        """Accept the cookie of the page's login, or a login in the request itself."""
        assert self._logins
        name: str | None = await self._page.app.get_current_user(request)
        return name or await self._logins.name_in(request.headers.get("authorization", ""))

    def _as_login(self, name: str | None) -> AbstractContextManager[None]:
        return working_for(self._app.tabs.visitor(f"login {name}") if name else None)


def _add_user_script(app: FastAPI, assistant: Assistant) -> None:
    """Neither route needs a login: they hold nothing but the app's and the wiki's addresses."""

    def script_for(request: Request) -> str:
        root = assistant.settings.root_path.rstrip("/")
        scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
        address = f"{root}/" if origin_of(root) else f"{scheme}://{request.url.netloc}{root}/"
        source = (files("wiki_assist.server") / "user_script.js").read_text("utf-8")
        return source.replace("APP_ADDRESS", json.dumps(address))

    @app.get("/user-script.js")
    def script(request: Request) -> Response:
        return Response(script_for(request), media_type="text/javascript")

    @app.get("/user-script")
    def installation(request: Request) -> HTMLResponse:
        common_js = f"{assistant.site.wiki.address.script('index')}?title=Special:MyPage/common.js"
        page = templates.get_template("user_script.html")
        return HTMLResponse(page.render(script=script_for(request), common_js=common_js))


def serve(assistant: Assistant) -> None:
    """Serve until the process is stopped."""
    address = Server(assistant).launch(assistant.settings.host, assistant.settings.port)
    log.info("wiki-assist is at %s (Ctrl-C stops it)", address)
    while True:
        time.sleep(3600)
