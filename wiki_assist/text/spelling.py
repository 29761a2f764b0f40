"""Tells a slip of the keyboard from another word."""


def is_one_letter_off(word: str, other: str) -> bool:
    """Tell whether one letter was added, dropped, changed, or swapped with the next."""
    differences = (at for at, (a, b) in enumerate(zip(word, other, strict=False)) if a != b)
    same = next(differences, min(len(word), len(other)))
    rest, others = word[same:], other[same:]
    swapped = rest[1:2] + rest[:1] + rest[2:]
    return word != other and (
        rest[1:] in (others, others[1:]) or rest == others[1:] or swapped == others
    )
