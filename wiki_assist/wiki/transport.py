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
from urllib3.exceptions import InvalidHeader, MaxRetryError, ReadTimeoutError

from wiki_assist.errors import WikiError
from wiki_assist.wiki.address import WikiAddress, desktop_host, is_wikimedia
from wiki_assist.wiki.contact import identifies_someone, user_agent
from wiki_assist.wiki.pacing import IDENTIFIED_REQUESTS, UNIDENTIFIED_REQUESTS, Pacer
from wiki_assist.wiki.replies import Reply, checked_reply

RETRY = urllib3.Retry(
    total=2, status_forcelist=(429, 500, 502, 503), allowed_methods=None, backoff_factor=0.5
)
"""Every method may be repeated, since no request changes the wiki."""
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
        self.pacer = Pacer()
        self._address = address
        self._service_turn = threading.Lock()
        self._session = requests.Session()
        self._session.max_redirects = MAX_REDIRECTS
        self._adapter = _PoliteAdapter(self.hosts, self.pacer)
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, self._adapter)
        self.identify(contact)

    def identify(self, contact: str) -> None:
        """Send this contact from now on."""
        self._adapter.agent = user_agent(contact, self._address)
        self.is_identified = identifies_someone(self._adapter.agent)
        self.pacer.allow(IDENTIFIED_REQUESTS if self.is_identified else UNIDENTIFIED_REQUESTS)

    @property
    def is_rationed(self) -> bool:
        """Whether only ten requests a minute are allowed."""
        return is_wikimedia(self._address.host) and not self.is_identified

    def api(self, address: WikiAddress, action: str, **parameters: str | int) -> Reply:
        """Make one API call, and give its checked reply."""
        site = mwclient.Site(
            address.host,
            path=address.script_path,
            scheme=address.scheme,
            pool=self._session,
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
        """Fetch a thumbnail."""
        try:
            response = self._session.get(url)
            response.raise_for_status()
        except requests.RequestException as error:
            raise _explained(error, urlsplit(url).netloc) from error
        return response.content

    def post(self, url: str, form: dict[str, str]) -> bytes:
        """Ask a service that the editor can do without: once, briefly, and not after a failure."""
        host = urlsplit(url).netloc
        self._adapter.check_host(host)
        options: dict[str, Any] = {"headers": {"User-Agent": self._adapter.agent}, "stream": True}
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


class _PoliteAdapter(HTTPAdapter):
    """Every request passes through here, and so does each redirect."""

    def __init__(self, hosts: set[str], pacer: Pacer) -> None:
        super().__init__()
        self.agent = ""
        self._hosts = hosts
        self._pacer = pacer
        # Wikimedia asks for one API request at a time, and two downloads at most.
        self._api_turn = threading.Semaphore(1)
        self._download_turn = threading.Semaphore(2)

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        url = urlsplit(request.url or "")
        host = desktop_host(url)
        self.check_host(host)
        is_api = url.path.endswith("/api.php")
        options |= {"stream": True, "timeout": TIMEOUT_SECONDS}
        attempt = partial(super().send, request, **options)
        # Given to `requests`, `RETRY` would sleep while it held the turn, and unseen by the pacer.
        retry = RETRY
        while True:
            self._pacer.wait_for_turn(host, is_counted=is_api and is_wikimedia(host))
            request.headers["User-Agent"] = self.agent  # a contact may have come during the wait
            try:
                with self._api_turn if is_api else self._download_turn:
                    if self._pacer.is_held(host):  # the request before this one was refused
                        continue
                    response = _whole_reply(attempt, DEADLINE_SECONDS)
                    if not retry.is_retry(request.method or "", response.status_code):
                        return response
                    self._pacer.hold(host, _asked_pause(response))
            except (TimeoutError, requests.Timeout, ReadTimeoutError) as error:
                raise requests.Timeout from error
            except (requests.ConnectionError, urllib3.exceptions.HTTPError) as error:
                failure: requests.RequestException = requests.ConnectionError(error)
            else:
                failure = requests.HTTPError(response=response)
            try:
                retry = retry.increment()
            except MaxRetryError:
                raise failure from None
            self._pacer.hold(host, retry.get_backoff_time(), is_asked=False)

    def check_host(self, host: str) -> None:
        if host in self._hosts or (is_wikimedia(host) and any(map(is_wikimedia, {*self._hosts}))):
            return
        raise WikiError(f"The wiki pointed to {host}, which is not one of its own hosts.")


def _asked_pause(response: requests.Response) -> float:
    with suppress(KeyError, InvalidHeader, ValueError):
        return RETRY.parse_retry_after(response.headers["Retry-After"])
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
