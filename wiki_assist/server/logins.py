"""The app's own logins, for a shared server. They have nothing to do with wiki accounts."""

import base64
import hmac
from pathlib import Path

from wiki_assist.errors import InputError
from wiki_assist.text.files import read_text_file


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
