"""Who is who on a shared server: its own logins, or else a cookie. Neither is a wiki account."""

import asyncio
import base64
import hashlib
import hmac
import logging
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wiki_assist.errors import InputError
from wiki_assist.settings import write_privately
from wiki_assist.text.files import read_text_file

WRONG_PASSWORD_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 10
_HASHED = "$argon2"
_COOKIE = "wiki-assist-visitor"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow

log = logging.getLogger(__name__)


def with_visitor_cookie(app: ASGIApp) -> ASGIApp:
    """Give a browser its own secret with the page, and renew it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and scope["path"] == "/":
                MutableHeaders(scope=message).append("set-cookie", _cookie_for(Request(scope)))
            await send(message)

        await app(scope, receive, with_cookie)

    return serve


def _cookie_for(request: Request) -> str:
    known = request.cookies.get(_COOKIE, "")
    secret = known if known.isalnum() and known.isascii() else secrets.token_hex(32)
    # Over HTTPS the app may stand in another site's frame, as on Hugging Face.
    is_secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    site = "SameSite=None; Secure" if is_secure else "SameSite=Lax"
    return f"{_COOKIE}={secret}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; {site}"


def visitor_of(request: Request) -> str:
    """Name a browser by its cookie, in a way that does not give the secret away."""
    if not (secret := request.cookies.get(_COOKIE)):
        raise HTTPException(403, "This server knows your work by a cookie. Allow it, and reload.")
    return f"visitor {hashlib.sha256(secret.encode()).hexdigest()}"


class Logins:
    """Checks passwords. Each name's tries take turns, and a wrong one holds its turn a while."""

    def __init__(self, path: Path) -> None:
        self._stored = dict(filter(None, _logins_of(read_text_file(path).splitlines(), path)))
        if not self._stored:
            raise InputError(f"{path} has no logins. Add one with `wiki-assist add-login`.")
        if not all(stored.startswith(_HASHED) for stored in self._stored.values()):
            log.warning("%s has plain passwords. `wiki-assist add-login` hashes them.", path)
        self._turns = {name: asyncio.Lock() for name in self._stored}
        self._strangers_turn = asyncio.Lock()
        self._key = secrets.token_bytes()
        self._proven: set[bytes] = set()
        """A program sends its password with each request, and a hash is slow on purpose."""

    async def check(self, name: str, password: str) -> bool:
        turn = self._turns.get(name, self._strangers_turn)
        try:
            await asyncio.wait_for(turn.acquire(), LONGEST_WAIT_SECONDS)
        except TimeoutError:
            later = {"Retry-After": str(LONGEST_WAIT_SECONDS)}
            raise HTTPException(429, "Too many wrong passwords. Try again later.", later) from None
        try:
            ends = time.monotonic() + WRONG_PASSWORD_SECONDS
            proof = hmac.digest(self._key, ascii((name, password)).encode(), "sha256")
            if proof in self._proven or await asyncio.to_thread(self._matches, name, password):
                self._proven.add(proof)
                return True
            log.warning("A login failed for the name %r.", name[:100])
            await asyncio.sleep(ends - time.monotonic())
            return False
        finally:
            turn.release()

    async def name_in(self, authorization: str) -> str:
        """Give the name of a right login in an Authorization header, as HTTP Basic in UTF-8."""
        scheme, _, encoded = authorization.partition(" ")
        with suppress(ValueError):
            name, _, password = base64.b64decode(encoded).decode().partition(":")
            if scheme.lower() == "basic" and await self.check(name, password):
                return name
        challenge = {"WWW-Authenticate": 'Basic realm="wiki-assist", charset="UTF-8"'}
        raise HTTPException(401, "Log in with this server's own name and password.", challenge)

    def _matches(self, name: str, password: str) -> bool:
        given, stored = password.encode(errors="replace"), self._stored.get(name, "")
        if not stored.startswith(_HASHED):
            return bool(stored) and hmac.compare_digest(given, stored.encode())
        with suppress(VerificationError, InvalidHashError):
            return PasswordHasher().verify(stored, given)
        return False


def add_login(path: Path, name: str, password: str) -> None:
    """Add a login or change its password, and hash any that the file has in plain text."""
    if not re.fullmatch(r"[^\s#:]([^:]*[^\s:])?", name) or not name.isprintable():
        raise InputError("A name cannot hold a colon, start with # or have a space at an end.")
    if not password:
        raise InputError("The password is empty.")
    old = read_text_file(path).splitlines() if path.exists() else []
    hasher, lines = PasswordHasher(), []
    for line, login in zip(old, _logins_of(old, path), strict=True):
        if not login or (login[0] != name and login[1].startswith(_HASHED)):
            lines.append(line)
        elif login[0] != name:
            lines.append(f"{login[0]}:{hasher.hash(login[1])}")
    lines.append(f"{name}:{hasher.hash(password)}")
    write_privately(path, "\n".join(lines) + "\n")


def _logins_of(lines: list[str], path: Path) -> Iterator[tuple[str, str] | None]:
    """Read each line's name and password or hash. A comment or an empty line has none."""
    for number, line in enumerate(lines, 1):
        name, _, password = line.strip().partition(":")
        if not name or name.startswith("#"):
            yield None
        elif password:
            yield name, password
        else:
            raise InputError(f"Line {number} of {path} is not NAME:PASSWORD.")
