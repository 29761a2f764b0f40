"""One HTTP request and its whole reply, within a deadline and a size limit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from io import BytesIO
from time import monotonic
from urllib.parse import urlsplit

import requests

from wiki_assist.errors import WikiError

TIMEOUT_SECONDS = (4, 30)
"""To connect, and to wait for the next byte."""
DEADLINE_SECONDS = 60
"""For the whole reply. Wikimedia's gateway gives up after 53."""
MAX_REPLY_BYTES = 20 * 2**20
"""Once unpacked. MediaWiki itself cuts a reply at 12 MB."""
_CHUNK_BYTES = 2**16


def whole_reply(send: Callable[[], requests.Response], seconds: float) -> requests.Response:
    """Call `send`, and read the body into memory. Raises `TimeoutError` at the deadline."""
    # A socket's timeout starts again with each byte, so only another thread can keep a deadline.
    reply: Future[requests.Response] = Future()
    deadline = monotonic() + seconds

    def fetch() -> None:
        try:
            reply.set_result(_with_body(send(), deadline))
        except Exception as error:
            reply.set_exception(error)

    threading.Thread(target=fetch, name="wiki request", daemon=True).start()
    return reply.result(seconds)


def _with_body(response: requests.Response, deadline: float) -> requests.Response:
    body = BytesIO()
    with response:
        while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
            body.write(chunk)
            if monotonic() > deadline:
                raise TimeoutError
            if body.tell() > MAX_REPLY_BYTES:
                host = urlsplit(response.url).netloc
                raise WikiError(f"{host} sent a reply of over {MAX_REPLY_BYTES // 2**20} MB.")
    body.seek(0)
    response.raw = body
    return response
