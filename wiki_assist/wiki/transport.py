"""HTTP to a wiki, politely: identified, paced, tried again a little, and to its own hosts alone."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from io import BytesIO
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import mwclient
import requests
import urllib3
from requests.adapters import HTTPAdapter
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_incrementing
from urllib3.exceptions import InvalidHeader, ReadTimeoutError

from wiki_assist.errors import WikiError
from wiki_assist.wiki.address import WikiAddress, desktop_host, is_wikimedia
from wiki_assist.wiki.contact import DOWNLOADS, VISITOR, identifies_someone, user_agent
from wiki_assist.wiki.pacing import Pacer
from wiki_assist.wiki.replies import Reply, checked_reply

TRIES = 3
"""Every method may be repeated, since no request changes the wiki."""
PASSING_STATUSES = (429, 500, 502, 503)
RATE_LIMIT_SECONDS = 5
"""The pause after a 429 that names none."""
MAX_REDIRECTS = 5
SERVICE_SECONDS = 5
"""How long an extra, such as a translation, may hold the editor up."""
SERVICE_REST_SECONDS = 120
_LONGEST_GET = 1500  # characters before encoding
TIMEOUT_SECONDS = (4, 30)
"""To connect, and to wait for the next byte."""
DEADLINE_SECONDS = 60
"""For the whole reply. Wikimedia's gateway gives up after 53."""
SHARED_PREVIEW_SECONDS = 5
"""How long one visitor's preview may hold the API turn of a contact that others share."""
MAX_REPLY_BYTES = 20 * 2**20
"""Once unpacked. MediaWiki itself cuts a reply at 12 MB."""
_CHUNK_BYTES = 2**16


class SlowError(WikiError):
    """A request that ran out of time. A smaller one may not."""


class RefusedError(WikiError):
    """An error of the API's own, with its code."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Transport:
    """The connection to a wiki and to the sites that it draws on. Threads may share it."""

    def __init__(self, address: WikiAddress, contact: str = "") -> None:
        self.hosts = {address.host}
        """Where requests may go. With one of Wikimedia's hosts, they may go to all of them."""
        self.contact = contact
        """The one for all requests, but for those of a visitor who gave their own."""
        self.pacer = Pacer(lambda: self.agent)
        self._address = address
        self._service_turn = threading.Lock()
        self._session, adapter = requests.Session(), _PoliteAdapter(self)
        self._session.max_redirects = MAX_REDIRECTS
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, adapter)

    @property
    def agent(self) -> str:
        visitor = VISITOR.get()
        return user_agent((visitor and visitor.contact) or self.contact, self._address)

    @property
    def is_identified(self) -> bool:
        return identifies_someone(self.agent)

    @property
    def is_rationed(self) -> bool:
        """Whether only ten requests a minute are allowed."""
        return is_wikimedia(self._address.host) and not self.is_identified

    def api(self, address: WikiAddress, action: str, **parameters: str | int) -> Reply:
        """Make one API call, and give its checked reply."""
        is_shared = "pst" in parameters and (visitor := VISITOR.get()) and not visitor.contact
        site = mwclient.Site(
            address.host,
            path=address.script_path,
            scheme=address.scheme,
            pool=self._session,
            connection_options={"timeout": SHARED_PREVIEW_SECONDS if is_shared else None},
            do_init=False,
            max_retries=0,
        )
        method = "POST" if len(str(parameters)) > _LONGEST_GET else "GET"
        try:
            raw = site.raw_api(action, method, False, formatversion=2, **parameters)
            reply = checked_reply(raw)
        except requests.RequestException as error:
            raise _explained(error, address.host) from error
        except (mwclient.errors.MwClientError, ValueError, RecursionError) as error:
            raise WikiError(
                f"{address.script('api')} did not answer as a wiki's API does. "
                "Check the wiki's address, or try again later."
            ) from error
        if refusal := reply.error:
            cause = refusal.info or refusal.code
            raise RefusedError(f"{address.host} refused the request: {cause}", refusal.code)
        return reply

    def download(self, url: str) -> bytes:
        """Fetch a thumbnail, or a page as readers get it."""
        try:
            response = self._session.get(url)
            response.raise_for_status()
        except requests.RequestException as error:
            raise _explained(error, urlsplit(url).netloc) from error
        return response.content

    def post(self, url: str, form: dict[str, str]) -> bytes:
        """Ask a service that the editor can do without: once, briefly, and not after a failure."""
        host = urlsplit(url).netloc
        self.check_host(host)
        options: dict[str, Any] = {"headers": {"User-Agent": self.agent}, "stream": True}
        options |= {"timeout": SERVICE_SECONDS, "allow_redirects": False}
        with self._service_turn:
            if self.pacer.is_held(host):
                raise WikiError(f"{host} failed a moment ago.")
            try:
                send = partial(requests.post, url, form, **options)
                response = _whole_reply(send, SERVICE_SECONDS)
            except (OSError, urllib3.exceptions.HTTPError) as error:
                self.pacer.hold(host, SERVICE_REST_SECONDS, is_asked=False)
                raise WikiError(f"{host} does not answer.") from error
            if response.status_code == 429 or response.status_code >= 500:
                self.pacer.hold(host, max(SERVICE_REST_SECONDS, _asked_pause(response)))
                raise WikiError(f"{host} answered with HTTP {response.status_code}.")
        return response.content

    def check_host(self, host: str) -> None:
        if host in self.hosts or (is_wikimedia(host) and any(map(is_wikimedia, {*self.hosts}))):
            return
        raise WikiError(f"The wiki pointed to {host}, which is not one of its own hosts.")


class _PoliteAdapter(HTTPAdapter):
    """Every request passes through here, and so does each redirect."""

    def __init__(self, transport: Transport) -> None:
        super().__init__()
        self._transport = transport
        self._download_turn = threading.Semaphore(DOWNLOADS)

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        self._transport.check_host(host := desktop_host(urlsplit(request.url or "")))
        retrying = Retrying(
            retry=retry_if_exception_type((requests.ConnectionError, requests.HTTPError)),
            stop=stop_after_attempt(TRIES),
            wait=wait_incrementing(start=0, increment=1),
            # The pacer does the waiting, so that the screen shows it and other requests keep it.
            sleep=partial(self._transport.pacer.hold, host, is_asked=False),
            reraise=True,
        )
        return retrying(self._try, request, host, options)

    def _try(
        self, request: requests.PreparedRequest, host: str, options: dict[str, Any]
    ) -> requests.Response:
        pacer, path = self._transport.pacer, urlsplit(request.url or "").path
        script = path.rpartition("/")[2] if path.endswith(("/api.php", "/index.php")) else ""
        options |= {"stream": True, "timeout": options["timeout"] or TIMEOUT_SECONDS}
        send = partial(super().send, request, **options)
        while True:
            pacer.wait_for_turn(host, is_counted=bool(script) and is_wikimedia(host))
            request.headers["User-Agent"] = self._transport.agent  # it may change during the wait
            with pacer.turn_at(script) if script else self._download_turn:
                if pacer.is_held(host):  # the request before this one was refused
                    continue
                try:
                    response = _whole_reply(send, DEADLINE_SECONDS)
                except (TimeoutError, requests.Timeout, ReadTimeoutError) as error:
                    raise requests.Timeout from error
                except urllib3.exceptions.HTTPError as error:
                    raise requests.ConnectionError(error) from error
                if response.status_code in PASSING_STATUSES:
                    pacer.hold(host, _asked_pause(response))
                    raise requests.HTTPError(response=response)
                return response


def _asked_pause(response: requests.Response) -> float:
    with suppress(KeyError, InvalidHeader, ValueError):
        return urllib3.Retry().parse_retry_after(response.headers["Retry-After"])
    return RATE_LIMIT_SECONDS if response.status_code == 429 else 0


def _explained(error: requests.RequestException, host: str) -> WikiError:
    status = error.response.status_code if error.response is not None else 0
    if isinstance(error, requests.Timeout) or status == 504:
        return SlowError(f"{host} took too long to answer. Try again later.")
    if not status:
        return WikiError(f"Could not reach {host}. Check your connection and the wiki's address.")
    is_passing = status == 429 or status >= 500
    advice = "Try again later." if is_passing else "Check the wiki's address."
    return WikiError(f"{host} answered with HTTP {status}. {advice}")


def _whole_reply(send: Callable[[], requests.Response], seconds: float) -> requests.Response:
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
