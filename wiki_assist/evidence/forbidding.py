"""Takes forbidden names out of a text, with all that the text says of them."""

from collections.abc import Sequence

import regex

from wiki_assist.text.sentences import split_sentences

_CLAUSE_JOINT = regex.compile(r"(,? (?:while|whilst|whereas|but|as) |; )")


def without_names(text: str, names: Sequence[str]) -> str:
    """Remove each name. Where it is a clause's subject, the clause goes too.

    Otherwise its verb would be left for another name to take.
    """
    spelt = "|".join(" +".join(map(regex.escape, name.split())) for name in names)
    name = rf"(?<![^\W_])(?i:{spelt})(?![^\W_])"
    if not regex.search(name, text):
        return text
    subject = regex.compile(
        rf"\W*(?:(?:[Tt]he|\p{{Lu}}[\p{{L}}.]*) ){{0,3}}{name} (?!(?:and|at|in|"
        r"on|with|from|near|of|by|during)\b)\p{Ll}"
    )
    mention = regex.compile(
        rf"(?:,? (?:and|with|of|by|in|at|on|near|from) (?:the )?)?{name}(?:['’]s)?(?: and\b|,)?"
    )
    sentences = (_without_clauses(sentence, subject) for sentence in split_sentences(text))
    return " ".join(mention.sub(" ", " ".join(sentences)).split()).replace(" .", ".")


def _without_clauses(sentence: str, subject: regex.Pattern[str]) -> str:
    pieces = ["", *_CLAUSE_JOINT.split(sentence)]
    clauses = zip(pieces[::2], pieces[1::2], strict=True)
    kept = [(joint, clause) for joint, clause in clauses if not subject.match(clause)]
    if not kept:
        return ""
    text = kept[0][1] + "".join(joint + clause for joint, clause in kept[1:])
    return text[:1].upper() + text[1:]
