"""The User-Agent, with the editor's contact in a form that Wikimedia's gateway recognises."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from urllib.parse import quote, unquote

import mwclient

from wiki_assist.errors import InputError
from wiki_assist.version import __version__
from wiki_assist.wiki.address import WikiAddress

MAX_NAME_BYTES = 255
DOWNLOADS = 2
_USER_PAGE = re.compile(r"(?i)(?:\[\[)?user: ?([^\[\]|]+)(?:\|[^\[\]]*)?(?:\]\])?")
_WIKI_URL = re.compile(r"(https?://[^/\s]+/wiki/)(\S+)")
_NOT_IN_A_NAME = re.compile(r"[#<>\[\]|{}/:=\x00-\x1f\x7f\ud800-\udfff]")
_RECOGNISED = re.compile(
    r"[\w.+-]@[\w-]+\.\w"  # an email address
    r"|https?://[\w-]+\.\w"
    r"|\[\[User:[^\]]+\]\]"
    r"|\(\w+:[\w-]+; User:[^)%]+\)"
)


@dataclass
class Visitor:
    """One user of a shared server. Their contact goes with their own requests, and no other's."""

    contact: str = ""


VISITOR: ContextVar[Visitor | None] = ContextVar("visitor", default=None)


@contextmanager
def working_for(visitor: Visitor | None) -> Iterator[None]:
    token = VISITOR.set(visitor)
    try:
        yield
    finally:
        VISITOR.reset(token)


def download_pool() -> ThreadPoolExecutor:
    """Give threads that work for the present visitor: as many as may download at once."""
    return ThreadPoolExecutor(DOWNLOADS, initializer=VISITOR.set, initargs=(VISITOR.get(),))


def user_agent(contact: str, wiki: WikiAddress) -> str:
    """Write the header. `User:Name` becomes the address of that user's page on `wiki`."""
    contact = " ".join(contact.split())
    if user := _USER_PAGE.fullmatch(contact):
        contact = f"{wiki.scheme}://{wiki.host}/wiki/{_in_url(f'User:{user[1]}')}"
    elif page := _WIKI_URL.fullmatch(contact):
        contact = page[1] + _in_url(unquote(page[2]))
    elif contact.startswith("(") and contact.endswith(")"):
        contact = contact[1:-1]
    contact = quote(contact, safe=" @:/;.,+=?&%~[]", errors="replace") or "no contact given"
    return f"wiki-assist/{__version__} ({contact}) mwclient/{mwclient.__version__}"


def identifies_someone(agent: str) -> bool:
    """Tell whether the gateway finds a contact in a User-Agent."""
    return bool(_RECOGNISED.search(agent))


def contact_of_user(name: str) -> str:
    """Turn a user name, as an editor types it, into the `contact` setting."""
    name = " ".join(name.replace("_", " ").split())
    if user := _USER_PAGE.fullmatch(name):
        name = user[1]
    if not name:
        raise InputError("Type your user name on the wiki.")
    if illegal := _NOT_IN_A_NAME.search(name):
        raise InputError(f"A user name cannot hold the character {illegal[0]!r}.")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise InputError(f"A user name has {MAX_NAME_BYTES} bytes at most.")
    return f"User:{name}"


def _in_url(title: str) -> str:
    # The gateway cuts a URL at a plain colon, and would count all users' pages as one client.
    return quote(title.replace(" ", "_"), errors="replace")
