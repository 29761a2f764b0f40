"""What an editor asks of a caption: names to have, names to leave out, or a whole rule."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

from wiki_assist.captions.rules.rule import Rule
from wiki_assist.errors import InputError
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.checker import Checker
from wiki_assist.text.words import names_it, words_of

MAX_REQUIRED, MAX_FORBIDDEN, MAX_NAME_CHARACTERS = 4, 50, 100
_SUFFIX = re.compile(r",? (?:[JS]r\.?|[IVX]+)$")


@dataclass(frozen=True)
class Steering:
    require: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    rule: Rule | None = None
    """In place of the one that a rule-driven model would build."""

    def __post_init__(self) -> None:
        for field, limit in (("require", MAX_REQUIRED), ("forbid", MAX_FORBIDDEN)):
            given = getattr(self, field)
            given = [given] if isinstance(given, str) else given
            names = tuple(dict.fromkeys(filter(None, map(_tidy, given))))
            if len(names) > limit or any(len(name) > MAX_NAME_CHARACTERS for name in names):
                raise InputError(
                    f"You can {field} {limit} names of up to {MAX_NAME_CHARACTERS} characters."
                )
            object.__setattr__(self, field, names)
        if both := [name for name in self.forbid if any(names_it(r, name) for r in self.require)]:
            raise InputError(f"“{both[0]}” is both required and forbidden.")

    def fitted(self, evidence: Evidence, checker: Checker) -> "Steering":
        """Spell required names as the sources do, and forbid forbidden people's surnames too."""
        require = tuple(_as_spelt(name, evidence) for name in self.require)
        people = [name for name in self.forbid if _is_a_person(name, checker)]
        surnames = [_SUFFIX.sub("", name).split()[-1] for name in people]
        free = [s for s in surnames if not any(names_it(name, s) for name in self.require)]
        forbid = tuple(dict.fromkeys([*self.forbid, *free]))[:MAX_FORBIDDEN]
        return replace(self, require=require, forbid=forbid)

    def allows(self, caption: str) -> bool:
        return not any(names_it(caption, name) for name in self.forbid)

    def is_met_by(self, caption: str) -> bool:
        return all(names_it(caption, name) for name in self.require)


def _as_spelt(name: str, evidence: Evidence) -> str:
    """Give a name the capitals that the sources, other than the file's name, mostly give it."""
    pattern = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    texts = (passage.text for passage in evidence.passages if passage.kind != "file name")
    spellings = Counter(spelling for text in texts for spelling in pattern.findall(text))
    return max(spellings, key=spellings.__getitem__, default=name)


def _is_a_person(name: str, checker: Checker) -> bool:
    return " " in name and any(found.label == "PERSON" for found in checker.names(name.title()))


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split()) if words_of(name) else ""
