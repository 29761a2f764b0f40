"""Names as token sequences, and how far a hypothesis has come with them."""

from dataclasses import dataclass

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Phrases:
    spellings: tuple[tuple[Tokens, ...], ...]
    """For each phrase, its tokens inside a text and, where they differ, at the start of one."""

    def progress(self, tokens: Tokens) -> int:
        """Count the phrases' tokens that are written, with those of one phrase under way."""
        missing = self._missing(tokens)
        whole = sum(len(forms[0]) for forms in self.spellings if forms not in missing)
        begun = (min(_begun(tokens, f), len(forms[0]) - 1) for forms in missing for f in forms)
        return whole + max(begun, default=0)

    def next_tokens(self, tokens: Tokens) -> list[int]:
        """List what takes each missing phrase a step further. It is empty once all are there."""
        wanted = []
        for forms in self._missing(tokens):
            # The first word of a text is spelt without its leading space.
            fresh = forms[0] if tokens else forms[-1]
            for form in forms:
                done = _begun(tokens, form)
                if done or form is fresh:
                    wanted.append(form[done])
        return wanted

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
