"""Which articles show a file, on this wiki and on the others that share its files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.titles import file_titles

USES_PER_CALL = 500
ROUNDS = 4

Scope = Literal["fileusage", "globalusage"]
_PREFIXES = {"fileusage": "fu", "globalusage": "gu"}


@dataclass(frozen=True)
class FileUse:
    title: str
    host: str


def fetch_uses(wiki: Wiki, scope: Scope, names: Sequence[str]) -> dict[str, list[FileUse]]:
    """Fetch some uses of each file. A much-used one can fill a reply, so others are asked again."""
    prefix = _PREFIXES[scope]
    wanted = {f"{prefix}namespace": 0, f"{prefix}limit": USES_PER_CALL}
    uses: dict[str, list[FileUse]] = {name: [] for name in names}
    for _ in range(ROUNDS):
        titles = file_titles([name for name in names if not uses[name]])
        reply = wiki.transport.api(wiki.address, "query", titles=titles, prop=scope, **wanted)
        for page in reply.query.pages:
            uses[page.name] = [
                FileUse(use.title.replace("_", " "), use.wiki or wiki.address.host)
                for use in (*page.fileusage, *page.globalusage)
            ]
        if not reply.position or all(uses.values()):
            break
    return uses
