"""The verbs, scenes and objects that a rule can be made of."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wiki_assist.evidence.names import EntityType


@dataclass(frozen=True)
class Frame:
    """A verb, or a kind of picture that has no action."""

    name: str
    is_action: bool
    looks: tuple[str, ...]
    roles: dict[str, list[str]]
    """The objects that may fill each."""


@dataclass(frozen=True)
class Lexicon:
    frames: list[Frame]
    vocabulary: dict[str, EntityType]


@cache
def read_lexicon() -> Lexicon:
    content = tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))

    def roles(text: str) -> dict[str, list[str]]:
        pairs = (role.split(":") for role in text.split())
        return {name: content["groups"].get(group, [group]) for name, group in pairs}

    frames = [
        Frame(n, False, tuple(s["looks"]), roles(s["roles"])) for n, s in content["scenes"].items()
    ]
    frames += [Frame(n, True, (look,), roles(text)) for n, (look, text) in content["verbs"].items()]
    return Lexicon(
        frames, {word: t for t, words in content["vocabulary"].items() for word in words}
    )
