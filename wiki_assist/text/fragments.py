"""Tells a caption that is surely no sentence, without loading a parser. In doubt, it is one."""

import re

from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import word_set

_VERBS = word_set(
    """is are was were has have had can cannot could may might will would must should shall does do
    did became began bore bought broke brought built came caught chose cut drew drove fell felt
    fled flew fought found gave got grew held hit hung kept knew laid lay led left lit lost made
    meant met overthrew overtook paid put ran read rode rose said sang sank sat saw sent set shot
    slew sold sought spent split spoke spread stood struck swept taught thought threw told took
    understood undertook underwent went withdrew wore won wrote beat lie show include remain make
    form use note see consists"""
)
_LINKING = word_set(
    """a an the its his her their this these those some several many two three four of in on at
    from with by for to and or near during under over between into as after before across along
    through around outside inside behind above below against without within among circa c off
    beside toward towards per"""
)
_ASIDE = re.compile(r"\([^()]*\)|\"[^\"]*\"|“[^”]*”")
_CLOSING_CLAUSE = re.compile(r",? \b(?:which|where|who|whose)\b[^,;:]*$")


def is_fragment(caption: str) -> bool:
    if len(split_sentences(caption)) != 1:
        return False
    text = _CLOSING_CLAUSE.sub("", _ASIDE.sub(" Aside ", caption))
    words = re.findall(r"[\w'’-]+|[,;:]", text)
    if not words or words[0].lower() in ("note", "see", "click"):
        return False
    neighbours = zip(words, words[1:], [*words[2:], ""], strict=False)
    return not any(_may_be_verb(*three) for three in neighbours)


def _may_be_verb(before: str, word: str, after: str) -> bool:
    if not word.islower() or word in _LINKING or word.endswith(("ing", "'s", "’s")):
        return False
    if before.lower() in _LINKING and before not in ("this", "these", "and"):
        return False
    if word in _VERBS or word.endswith("ed"):
        # "Built in 1820" after a comma, and "painted by" anywhere, only describe.
        described = before == "," and after in _LINKING - {"a", "an", "the", "its", "his", "her"}
        return word in ("is", "are", "was", "were") or not (after == "by" or described)
    if word.endswith("s") and not word.endswith("ss"):
        return after not in ("", "of", ",")
    if before == "," and (after.istitle() or after in ("a", "an", "the")):
        return True  # "The Huns, led by Attila, invade Italy"
    plural_subject = before.endswith("s") and not before.endswith(("'s", "’s", "ss", "us"))
    return plural_subject or before in ("people", "men", "women", "children", "police")
