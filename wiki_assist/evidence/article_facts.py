"""The sentences in which the article says something about what is pictured."""

from functools import lru_cache

import regex

from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.sentences import first_sentence, split_sentences
from wiki_assist.text.words import WORD, stem, stems_of, words_of

MAX_SENTENCES = 200
HEDGE = regex.compile(
    r"\b(?:seem(?:s|ed)?|appear(?:s|ed)? to|possibl[ey]|probabl[ey]|perhaps|likely|presum\w+|"
    r"alleged(?:ly)?|reported(?:ly)?|reputed(?:ly)?|supposed(?:ly)?|purported(?:ly)?|apparently|"
    r"(?:said|thought|believed|claimed) to|may|might|according to|attributed|not|never|"
    r"(?:formerly|once|previously|wrongly|traditionally) (?:identified|thought|believed)|"
    r"misidentified|"
    r"I (?:believe|think|guess)(?: this| that| it)?(?: to be| is)?|"
    r"Possibl[ey]|Probabl[ey]|Alleged(?:ly)?|Presum\w+|According to|Attributed)\b"
)
_ASIDE = regex.compile(r" ?\([^()]*\)")
_OPENING_NAME = regex.compile(
    r"(?:(?:In|On|By) [\w ]{4,20}, )?(?:[Tt]he )?((?:\p{Lu}[\w.'’-]* ?)+)"
)
# Such a sentence cannot be read apart from the one before it.
_LOOKS_BACK = regex.compile(
    r"(?i)\b(?:also|however|then|again|this|these|those|such|later|too|instead|another|both|"
    r"latter|above|below|him|them|same|thus|therefore|next|following)\b"
)


@lru_cache(maxsize=64)
def facts_about_the_pictured(evidence: Evidence) -> tuple[str, ...]:
    """List the section's sentences whose subject the file page names, without their asides."""
    facts = []
    for sentence in split_sentences(evidence.text("section"))[:MAX_SENTENCES]:
        opening = _OPENING_NAME.match(sentence)
        if not opening or sentence.startswith(":", opening.end()):  # a speaker's name, or a label
            continue
        if sentence.endswith(".") and _is_pictured(opening[1], evidence):
            is_hedged_aside = any(map(HEDGE.search, _ASIDE.findall(sentence)))
            facts.append(sentence if is_hedged_aside else _ASIDE.sub("", sentence))
    return tuple(fact for fact in facts if not _LOOKS_BACK.search(fact))


def fact_behind(caption: str, evidence: Evidence) -> str:
    """Give the article's sentence that a caption repeats from its start, with no hedge lost."""
    words = words_of(_ASIDE.sub("", caption))
    for fact in facts_about_the_pictured(evidence):
        own = list(WORD.finditer(fact))
        if len(words) > 3 and words_of(fact)[: len(words)] == words:
            rest = fact[own[len(words) - 1].end() :]
            if regex.match(r"[.,;]| and ", rest) and not HEDGE.search(rest):
                return fact
    return ""


def _is_pictured(name: str, evidence: Evidence) -> bool:
    words = [word for word in WORD.findall(name) if word != "s"]
    if all(map(is_ordinary_word, words)) and len(words) < 2:
        return stem(words[0]) in _opening_stems(evidence)[:2]
    own = {stem(word) for word in words}
    return own <= set(_opening_stems(evidence))


def _opening_stems(evidence: Evidence) -> list[str]:
    """A name that comes late in a description is seldom what the picture shows."""
    openings = (first_sentence(passage.text) for passage in evidence.of_kind(*TELLING_KINDS))
    return [word for opening in openings for word in stems_of(opening)[:10]]
