"""What an editor asks of a caption: names to have, names to leave out, or a whole rule."""

import re
import unicodedata
from dataclasses import dataclass, replace

from wiki_assist.captions.rules.rule import Rule
from wiki_assist.errors import InputError
from wiki_assist.models.recognizer import Recognizer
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

    def with_surnames(self, recognizer: Recognizer) -> "Steering":
        """Forbid each forbidden person's surname too, unless a required name has it."""
        people = [name for name in self.forbid if _is_a_person(name, recognizer)]
        surnames = [_SUFFIX.sub("", name).split()[-1] for name in people]
        free = [s for s in surnames if not any(names_it(name, s) for name in self.require)]
        return replace(self, forbid=tuple(dict.fromkeys([*self.forbid, *free]))[:MAX_FORBIDDEN])

    def allows(self, caption: str) -> bool:
        return not any(names_it(caption, name) for name in self.forbid)

    def is_met_by(self, caption: str) -> bool:
        return all(names_it(caption, name) for name in self.require)


def _is_a_person(name: str, recognizer: Recognizer) -> bool:
    return " " in name and any(found.label == "PERSON" for found in recognizer(name.title()))


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split()) if words_of(name) else ""
