"""HTTP to a wiki, politely: a User-Agent, timeouts, few retries, and `Retry-After`."""

import re
import threading
from collections import deque
from collections.abc import Callable
from time import monotonic, sleep
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import mwclient
import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from wiki_assist.errors import WikiError
from wiki_assist.version import __version__
from wiki_assist.wiki.address import WikiAddress, desktop_host

TIMEOUT_SECONDS = (4, 15)
"""To connect, and to wait for the next byte."""
ATTEMPTS = 3
RETRY_SECONDS = 0.5
RATE_LIMIT_SECONDS = 5
LONGEST_WAIT_SECONDS = 20
MAX_DOWNLOAD_BYTES = 20 * 2**20
WIKIMEDIA_REQUESTS_A_MINUTE = 190
"""It allows an identified client 200."""
_WIKIMEDIA = re.compile(r"\.wik(?:ipedia|imedia|tionary|ibooks|iquote|isource|ivoyage|inews)\.org$")
_LONGEST_GET = 1500  # characters before encoding

Result = TypeVar("Result")


def user_agent(contact: str) -> str:
    contact = quote(" ".join(contact.split()), safe=" @:/;.,+=?&%~") or "no contact given"
    return f"wiki-assist/{__version__} ({contact}) mwclient/{mwclient.__version__}"


class _FencedSession(requests.Session):
    """Sends to the listed hosts alone. Each redirect passes through `send` too."""

    def __init__(self, hosts: set[str]) -> None:
        super().__init__()
        self.hosts = hosts

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        host = desktop_host(urlsplit(request.url or ""))
        if host not in self.hosts:
            raise WikiError(f"The wiki pointed to {host}, which is not one of its own hosts.")
        return super().send(request, **options)


class Transport:
    def __init__(self, address: WikiAddress, contact: str = "") -> None:
        self.hosts = {address.host}
        self._session = _FencedSession(self.hosts)
        self._session.headers["User-Agent"] = user_agent(contact)
        # Wikimedia asks for one API request at a time, and two downloads at most.
        self._api_turn = threading.Lock()
        self._download_turn = threading.Semaphore(2)
        self._quiet_until = 0.0
        self._is_wikimedia = bool(_WIKIMEDIA.search(address.host))
        self.is_rationed = self._is_wikimedia and not contact
        self._sent: deque[float] = deque(maxlen=WIKIMEDIA_REQUESTS_A_MINUTE)

    def api(self, address: WikiAddress, action: str, **parameters: str | int) -> dict[str, Any]:
        site = mwclient.Site(
            address.host,
            path=address.script_path,
            scheme=address.scheme,
            pool=self._session,
            do_init=False,
            max_retries=0,
            connection_options={"timeout": TIMEOUT_SECONDS},
        )
        method = "POST" if len(str(parameters)) > _LONGEST_GET else "GET"

        def call() -> Any:
            with self._api_turn:
                self._keep_to_the_rate()
                return site.raw_api(action, method, False, formatversion=2, **parameters)

        try:
            reply = self._with_retries(call, address.host)
        except mwclient.errors.MwClientError:
            reply = None
        if not isinstance(reply, dict):
            raise WikiError(
                f"{address.script('api')} did not answer as a wiki's API does. "
                "Check the wiki's address, or try again later."
            )
        if error := reply.get("error"):
            cause = error.get("info", error.get("code")) if isinstance(error, dict) else error
            raise WikiError(f"{address.host} refused the request: {cause}")
        return reply

    def download(self, url: str) -> bytes:
        def call() -> bytes:
            with (
                self._download_turn,
                self._session.get(url, timeout=TIMEOUT_SECONDS, stream=True) as response,
            ):
                response.raise_for_status()
                data = bytearray()
                for chunk in response.iter_content(2**16):
                    data += chunk
                    if len(data) > MAX_DOWNLOAD_BYTES:
                        raise WikiError(f"The thumbnail is over {MAX_DOWNLOAD_BYTES // 2**20} MB.")
                return bytes(data)

        return self._with_retries(call, urlsplit(url).netloc)

    def _keep_to_the_rate(self) -> None:
        if self._is_wikimedia and len(self._sent) == self._sent.maxlen:
            sleep(max(0.0, self._sent[0] + 60 - monotonic()))
        self._sent.append(monotonic())

    def _with_retries(self, call: Callable[[], Result], host: str) -> Result:
        for _ in range(ATTEMPTS):
            wait = self._quiet_until - monotonic()
            if wait > LONGEST_WAIT_SECONDS:
                raise WikiError(f"{host} asks for a pause. Try again in {wait:.0f} seconds.")
            sleep(max(0.0, wait))
            try:
                return call()
            except requests.Timeout as error:
                raise WikiError(f"{host} took too long to answer. Try again later.") from error
            except requests.HTTPError as error:
                status = error.response.status_code if error.response is not None else 0
                problem = f"{host} answered with HTTP {status}. "
                if status != 429 and status < 500:
                    raise WikiError(problem + "Check the wiki's address.") from error
                problem += "Try again later."
                pause = _retry_after(error) or (
                    RATE_LIMIT_SECONDS if status == 429 else RETRY_SECONDS
                )
            except requests.RequestException:
                problem = f"Could not reach {host}. Check your connection and the wiki's address."
                pause = RETRY_SECONDS
            self._quiet_until = monotonic() + pause
        raise WikiError(problem)


def _retry_after(error: requests.HTTPError) -> float:
    header = error.response.headers.get("Retry-After") if error.response is not None else None
    try:
        return Retry().parse_retry_after(header) if header else 0
    except InvalidHeader:
        return 0
