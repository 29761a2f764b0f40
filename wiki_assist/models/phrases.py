"""Names as token sequences, and how far a hypothesis has come with them."""

from dataclasses import dataclass

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Phrases:
    spellings: tuple[tuple[Tokens, ...], ...]
    """For each phrase, its tokens inside a text and, where they differ, at the start of one."""

    def progress(self, tokens: Tokens) -> int:
        """How many of the phrases' tokens are written, counting one phrase that is under way."""
        missing = self._missing(tokens)
        whole = sum(len(forms[0]) for forms in self.spellings if forms not in missing)
        begun = (min(_begun(tokens, f), len(forms[0]) - 1) for forms in missing for f in forms)
        return whole + max(begun, default=0)

    def next_tokens(self, tokens: Tokens) -> list[int]:
        """What takes each missing phrase a step further; empty once all are there."""
        steps = [(_begun(tokens, f), f, forms) for forms in self._missing(tokens) for f in forms]
        return [f[done] for done, f, forms in steps if done or f is forms[-(not tokens)]]

    def finishing_tokens(self, tokens: Tokens) -> list[int]:
        return [f[-1] for forms in self.spellings for f in forms if _ends_with(tokens, f[:-1])]

    def _missing(self, tokens: Tokens) -> list[tuple[Tokens, ...]]:
        starts = range(len(tokens))
        return [
            forms
            for forms in self.spellings
            if not any(tokens[at : at + len(form)] == form for form in forms for at in starts)
        ]


def _begun(tokens: Tokens, form: Tokens) -> int:
    return next(size for size in reversed(range(len(form))) if _ends_with(tokens, form[:size]))


def _ends_with(tokens: Tokens, part: Tokens) -> bool:
    return not part or tokens[-len(part) :] == part
