"""Recognises a picture's action and the objects in its roles, zero-shot over a lexicon."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from wiki_assist.captions.rules.rule import Role, Rule
from wiki_assist.evidence.names import EntityType
from wiki_assist.models.interfaces import Vector
from wiki_assist.text.words import word_set, words_of
from wiki_assist.vision.embedder import Embedder

ACTION_MARGIN = 0.06
"""By how much an action's cosine must beat every still scene's: most pictures show none."""
TOLD_BONUS = 0.03
"""By how much it may fall short of them instead, where the file page has its verb."""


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


class Situations:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._looks = [(frame, look) for frame in read_lexicon().frames for look in frame.looks]

    @cached_property
    def _vectors(self) -> Vector:
        return self._embedder.embed_texts([look for _, look in self._looks])

    def frame(self, image: Vector, told: str = "") -> Frame:
        """Choose the action or scene, by the pixels and by what the file page `told` of them."""
        words = set(words_of(told))
        margins = [
            -TOLD_BONUS if frame.cues & words else ACTION_MARGIN * frame.is_action
            for frame, _ in self._looks
        ]
        return self._looks[int((self._vectors @ image - margins).argmax())][0]

    def recognize(self, image: Vector, told: str = "") -> Rule:
        """Build a rule with generic objects, and no names yet (equation 4)."""
        frame = self.frame(image, told)
        roles = tuple(Role(name, self._object(image, some)) for name, some in frame.roles.items())
        if frame.is_action:
            return Rule(frame.name, roles)
        return Rule("", (Role("Picture", frame.name), *roles))

    def _object(self, image: Vector, objects: list[str]) -> str:
        if len(objects) == 1:
            return objects[0]
        vectors = self._embedder.embed_texts([f"a photo of {name}" for name in objects])
        return objects[int((vectors @ image).argmax())]
