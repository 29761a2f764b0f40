"""The verbs, scenes and objects that a rule can be made of."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wiki_assist.evidence.names import EntityType
from wiki_assist.text.words import word_set


@dataclass(frozen=True)
class Frame:
    """A verb, or a kind of picture that has no action."""

    name: str
    is_action: bool
    looks: tuple[str, ...]
    roles: dict[str, list[str]]
    """The objects that may fill each."""
    cues: frozenset[str] = frozenset()
    """The words by which a file page tells of this action."""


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
    for verb, (look, text) in content["verbs"].items():
        cues = word_set(f"{verb} {content['cues'].get(verb, '')}")
        frames.append(Frame(verb, True, (look,), roles(text), cues))
    return Lexicon(
        frames, {word: t for t, words in content["vocabulary"].items() for word in words}
    )
