"""Who is who on a shared server: its own logins, or else a cookie. Neither is a wiki account."""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Callable
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wiki_assist.errors import InputError
from wiki_assist.text.files import read_text_file

_COOKIE = "wiki-assist-visitor"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


class VisitorCookie:
    """ASGI middleware that gives a browser its own secret with the page, and renews it."""

    def __init__(self, app: ASGIApp, is_needed: Callable[[], bool]) -> None:
        self._app = app
        self._is_needed = is_needed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != "/" or not self._is_needed():
            return await self._app(scope, receive, send)
        request = Request(scope)
        known = request.cookies.get(_COOKIE, "")
        secret = known if known.isalnum() and known.isascii() else secrets.token_hex(32)
        # Over HTTPS the app may stand in another site's frame, as on Hugging Face.
        is_secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
        site = "SameSite=None; Secure" if is_secure else "SameSite=Lax"
        cookie = f"{_COOKIE}={secret}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; {site}"

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        await self._app(scope, receive, with_cookie)


def visitor_of(request: Request) -> str:
    """Name a browser by its cookie, in a way that does not give the secret away."""
    if not (secret := request.cookies.get(_COOKIE)):
        raise HTTPException(403, "This server knows your work by a cookie. Allow it, and reload.")
    return f"visitor {hashlib.sha256(secret.encode()).hexdigest()}"


def read_logins(path: Path) -> list[tuple[str, str]]:
    logins = []
    for number, line in enumerate(read_text_file(path).splitlines(), 1):
        name, _, password = line.strip().partition(":")
        if name and not name.startswith("#"):
            if not password:
                raise InputError(f"Line {number} of {path} is not NAME:PASSWORD.")
            logins.append((name, password))
    if not logins:
        raise InputError(f"{path} has no logins. Give NAME:PASSWORD on each line.")
    return logins


def is_valid_login(authorization: str, logins: list[tuple[str, str]]) -> bool:
    """Tell whether an Authorization header holds one of the logins, as HTTP Basic in UTF-8."""
    scheme, _, encoded = authorization.partition(" ")
    try:
        given = base64.b64decode(encoded.strip(), validate=True)
    except ValueError:
        return False
    known = (f"{name}:{password}".encode() for name, password in logins)
    return scheme.lower() == "basic" and any(hmac.compare_digest(given, one) for one in known)
