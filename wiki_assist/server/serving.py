"""Serves the page and the endpoints for programs, behind the fence and the logins."""

import logging
import os
import sys
import time
from pathlib import Path

from starlette.middleware import Middleware

from wiki_assist.assistant import Assistant
from wiki_assist.errors import InputError
from wiki_assist.server.fence import FencedBlocks, RouteFence
from wiki_assist.server.gradio_api import add_endpoints
from wiki_assist.server.logins import read_logins
from wiki_assist.ui.app import App, appearance
from wiki_assist.vision.decode import MAX_BYTES

_UPLOAD_SECONDS = 24 * 3600
MAX_OPEN_TABS = 500

log = logging.getLogger(__name__)


class Server:
    def __init__(self, assistant: Assistant) -> None:
        self._settings = assistant.settings
        # Gradio would also summarise its local timings with pandas after every single event.
        os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))
        self._blocks = FencedBlocks(
            title="wiki-assist", analytics_enabled=False, delete_cache=(3600, _UPLOAD_SECONDS)
        )
        with self._blocks:
            self._app = App(assistant, self._blocks)
            add_endpoints(assistant)

    def launch(self, host: str, port: int) -> str:
        """Start serving and loading the models, and return the page's address."""
        settings = self._settings
        logins = read_logins(Path(settings.logins)) if settings.logins else None
        try:
            _, url, _ = self._blocks.launch(
                server_name=host,
                server_port=port,
                max_file_size=MAX_BYTES,
                # Enough for a full queue to wait while others read and type.
                max_threads=settings.queue + 64,
                state_session_capacity=MAX_OPEN_TABS,
                app_kwargs={"middleware": [Middleware(RouteFence)]},
                auth=logins,
                auth_message="This server's own login, never your wiki account's.",
                root_path=settings.root_path or None,
                enable_monitoring=False,
                run_history=False,
                mcp_server=False,
                footer_links=[],
                ssr_mode=False,
                quiet=True,
                prevent_thread_lock=True,
                **appearance(),
            )
        except OSError as error:
            raise InputError(f"Cannot listen on {host}:{port}. Choose another --port.") from error
        self._app.loading.start()
        return str(url)

    def close(self) -> None:
        self._blocks.close()


def serve(assistant: Assistant, host: str, port: int) -> None:
    """Serve until the process is stopped."""
    log.info("wiki-assist is at %s (Ctrl-C stops it)", Server(assistant).launch(host, port))
    while True:
        time.sleep(3600)
