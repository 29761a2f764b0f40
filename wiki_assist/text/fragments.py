"""Tells an English caption that is surely a sentence, or surely none, without loading a parser.

It looks for a finite verb outside any subordinate clause. In doubt, it says neither.
"""

import re
from enum import IntEnum

from wiki_assist.text import verbs
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import word_set

_ARTICLES = word_set("a an the its his her their our")
_DETERMINERS = _ARTICLES | word_set(
    "this these those some several many most all both each every no two three four five six"
)
_OBJECTS = _DETERMINERS | word_set("him them it us himself itself themselves how that")
_PREPOSITIONS = word_set(
    """of in on at from with by for to near during under over between into as after before across
    along through around outside inside behind above below against without within among circa c
    off beside toward towards per onto upon via throughout about atop beneath since until"""
)
_PRONOUNS = word_set("he she it they we i this these there")
_SUBORDINATORS = word_set(
    "which who whom whose where when while whilst that how what why because although though if"
)
_MAY_SUBORDINATE = word_set("as after before since until")
_PLURALS = word_set("people men women children police sheep cattle deer fish crew staff troops")
_ADVERBS = word_set("also still often now once never always later first then not sometimes")
_ORDERS = word_set("note notice see click compare")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_QUOTATION = re.compile(r"\"[^\"]*\"|“[^“”]*”")


class _Verb(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


def is_fragment(caption: str) -> bool:
    """Tell whether a caption is one phrase with no main verb."""
    asides = (aside[1:-1] for aside in _ASIDE.findall(caption))
    return (
        len(split_sentences(caption)) == 1
        and _main_verb(caption) == _Verb.NO
        and not any(aside.endswith(".") and _main_verb(aside) for aside in asides)
    )


def has_sentence(caption: str) -> bool:
    """Tell whether some part of a caption is a full sentence."""
    return any(_main_verb(part) == _Verb.YES for part in split_sentences(caption))


def _main_verb(text: str) -> _Verb:
    text = _QUOTATION.sub(" Quotation ", _ASIDE.sub(" ", text)).replace("’", "'")
    written = re.findall(r"[\w'-]+|[,;:]", text)
    if written and written[0].lower() in _ORDERS:
        return _Verb.YES if len(written) > 2 and written[1].islower() else _Verb.MAYBE
    words = ["", "", *(word for word in written if not _is_adverb(word)), ""]
    found, clause = _Verb.NO, ""
    has_verb = False
    for at in range(2, len(words) - 1):
        word = words[at]
        if word in ("when", "while") and words[at + 1].endswith(("ed", "ing", "built")):
            continue  # "The dam when completed was the largest": that is no clause
        if word.lower() in _SUBORDINATORS or (word in _MAY_SUBORDINATE and not clause):
            clause, has_verb = word.lower(), False
        elif word in (";", ":") or (word == "," and (has_verb or clause in _MAY_SUBORDINATE)):
            clause = ""
        elif verb := _as_verb(words[at - 2], words[at - 1], word, words[at + 1]):
            if not clause:
                found = max(found, verb)
            elif has_verb and words[at - 1] not in verbs.AUXILIARIES | {"and", "but", "been"}:
                found = max(found, _Verb.MAYBE)  # "The house where he lived is a museum"
            elif clause in _MAY_SUBORDINATE and words[at - 1] != clause:
                found = max(found, _Verb.MAYBE if words[at - 1] not in _PRONOUNS else _Verb.NO)
            has_verb = True
        elif clause and words[at - 1] in ("which", "who", "that"):
            has_verb = word.islower() and word not in _DETERMINERS | _PRONOUNS
    return found


def _is_adverb(word: str) -> bool:
    like_one = word.endswith(("ally", "ntly", "ely", "sly", "dly", "rly", "nly", "tly", "gly"))
    return word in _ADVERBS or (like_one and word.islower() and word != "rely")


def _as_verb(earlier: str, before: str, word: str, after: str) -> _Verb:
    """Judge whether `word` is a finite verb, by the two words before it and the one after."""
    if not word.islower() or not before or before == "to":
        return _Verb.NO
    if word in verbs.AUXILIARIES:
        is_a_noun = word in ("can", "will", "might") and (after in _PREPOSITIONS or not after)
        return _Verb.NO if is_a_noun or before in _ARTICLES else _Verb.YES
    follows_pronoun = before.lower() in _PRONOUNS
    opens_phrase = before.lower() in _DETERMINERS | _PREPOSITIONS or before.endswith(("'s", "s'"))
    if (opens_phrase and not follows_pronoun) or word in _PREPOSITIONS | _OBJECTS:
        return _Verb.NO
    if word in verbs.PAST_ONLY:
        is_a_noun = word in ("rose", "saw", "bore", "lay", "spoke", "fell")
        verb = _Verb.MAYBE if is_a_noun and after not in _OBJECTS else _Verb.YES
    elif word in verbs.PAST_OR_PARTICIPLE or re.fullmatch(r"[a-z-]+[a-df-z]ed", word):
        verb = _as_past(before, word, after)
    elif word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")):
        verb = _as_third_person(earlier, before, word, after)
    else:
        verb = _as_plural_verb(earlier, before, word, after)
    return min(verb, _Verb.MAYBE) if before in ("and", "or", ":", ";") else verb


def _as_past(before: str, word: str, after: str) -> _Verb:
    if before.lower() in ("he", "she", "it", "they"):
        return _Verb.YES
    if after == "by" or word in verbs.NAMING or "-" in word or word in ("red", "bed", "shed"):
        return _Verb.NO
    if word in verbs.INTRANSITIVE_PAST or (after in _OBJECTS and word != "left"):
        return _Verb.MAYBE if before == "," or after in ("that", "this") else _Verb.YES
    if before in (",", "and", "or") or after in ("", ","):
        return _Verb.MAYBE if after.istitle() or after in _OBJECTS else _Verb.NO
    if after in _PREPOSITIONS or after in ("and", "or", "here", "using"):
        return _Verb.MAYBE if word in verbs.EITHER_PAST else _Verb.NO
    return _Verb.MAYBE


def _as_third_person(earlier: str, before: str, word: str, after: str) -> _Verb:
    stems = {word[:-1], word.removesuffix("es"), re.sub("ies$", "y", word)}
    if after == "of" and word != "consists":
        return _Verb.NO
    if stems & verbs.ONLY_VERBS:
        is_a_noun = word in ("remains", "lives") and after not in _OBJECTS
        return _Verb.MAYBE if is_a_noun or not after else _Verb.YES
    if after in _OBJECTS - {"that"}:
        return _Verb.YES if stems & verbs.ALSO_NOUNS else _Verb.MAYBE
    if after in ("", ",", "and", "or") or before in (",", "and") or after.endswith("ing"):
        return _Verb.NO
    if (word, after) == ("shakes", "hands"):
        return _Verb.YES
    if stems & verbs.ALSO_NOUNS or (after == "to" and before.istitle()):
        return _Verb.MAYBE
    # "A heron wades in the river": after "a", the noun cannot be a plural.
    return _Verb.MAYBE if earlier.lower() in ("a", "an") or after.istitle() else _Verb.NO


def _as_plural_verb(earlier: str, before: str, word: str, after: str) -> _Verb:
    is_plural = before.endswith("s") and not before.endswith(("ss", "us"))
    is_plural = is_plural or before.lower() in _PLURALS | {"they", "these"}
    if word in verbs.ONLY_VERBS:
        return _Verb.YES if is_plural and after and word != "live" else _Verb.MAYBE
    if word in verbs.ALSO_NOUNS and after not in ("", "of", ","):
        if after in _ARTICLES:
            return _Verb.YES if is_plural else _Verb.MAYBE
        return _Verb.MAYBE if is_plural or earlier == "and" else _Verb.NO
    if is_plural and word.endswith(("ate", "ise", "ize", "ify")) and after in _PREPOSITIONS:
        return _Verb.MAYBE
    is_content = word not in ("and", "or", "but") and not word.endswith(("ing", "en", "wn"))
    return _Verb.MAYBE if is_plural and is_content and after in _ARTICLES else _Verb.NO
