"""The chance that a drafted reason is sound, from how it was cut out of its sentence.

The checker reads for meaning, and often misses a small slip. A draft that joins far parts of a
sentence, or whose sentence names the thing only in passing, has such slips more often.
"""

import json
import math
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import regex

from wiki_assist.captions.ranking.ranker import chance
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.reasons import reason_span, sentence_features
from wiki_assist.text.words import FUNCTION_WORDS, WORD, stems_of, words_of

WEIGHTS = Path(__file__).with_name("reason-weights.json")
"""A logistic regression over `reason_features`. `training.fit_reasons` writes it."""
_JOINING_WORDS = ("who", "which", "where", "whose", "whom", "a", "the", "one")
_ENDS_A_CLAUSE = regex.compile(r"[\"”']?(?:[.,;:]| \(| and | but | wh)")
_ENDS_A_PHRASE = regex.compile(r" (?:in|at|on|during|after|before|from|with|for|as) ")


def reason_chance(
    caption: str, shown: str, sentence: str, evidence: Evidence, log_probability: float | None
) -> float:
    """Give the chance for a draft or, with no `log_probability`, for the sentence as it stands."""
    return chance(_weights(), reason_features(caption, shown, sentence, evidence, log_probability))


def reason_features(
    caption: str, shown: str, sentence: str, evidence: Evidence, log_probability: float | None
) -> dict[str, float]:
    start, end = reason_span(caption, shown) or (0, len(caption))
    opening, reason = stems_of(caption[:start]), words_of(caption[start:end])
    places = list(WORD.finditer(sentence))
    source = [word[0].casefold() for word in places]
    blocks = SequenceMatcher(None, reason, source, autojunk=False).get_matching_blocks()
    runs = [b for b in blocks if not FUNCTION_WORDS.issuperset(reason[b.a : b.a + b.size])]
    first, last = (runs[0].b, runs[-1].b + runs[-1].size - 1) if runs else (0, len(source) - 1)
    before, rest = stems_of(sentence[: places[first].start()]), sentence[places[last].end() :]
    copied = {place for run in runs for place in range(run.a, run.a + run.size)}
    moved = [w for place, w in enumerate(reason) if place not in copied and w not in FUNCTION_WORDS]
    named = [place for place, word in enumerate(before) if word in opening]
    known = set(stems_of(f"{shown} {sentence} {evidence.text('title')} pictured"))
    told = stems_of(shown)
    of_sentence = sentence_features(shown, evidence.with_text("file name", ""), [sentence])[0]
    return of_sentence | {
        "as_it_stands": float(log_probability is None),
        "log_probability": max(log_probability or 0.0, -6.0),
        "runs": math.log1p(len(runs)),
        "moved_words": math.log1p(len(moved)),
        "new_words": float(not known.issuperset(stems_of(caption))),
        "skipped_words": math.log1p(last + 1 - first - len(copied)),
        "follows_its_name": float(bool(named) and named[-1] >= len(before) - 1),
        "name_comes_before": len(set(opening).intersection(before)) / max(1, len(opening)),
        "name_comes_first": float(bool(named) and named[0] == 0),
        "words_before": math.log1p(len(before) - len(named)),
        "ends_a_clause": float(bool(_ENDS_A_CLAUSE.match(rest))),
        "ends_a_phrase": float(bool(_ENDS_A_PHRASE.match(rest))),
        "words_after": math.log1p(len(rest.split())),
        "keeps_first_word": float(told[:1] == opening[:1]),
        "keeps_shown": len(set(told[:4]).intersection(stems_of(caption))) / max(1, len(told[:4])),
        "reason_length": math.log1p(len(reason)),
        "pictured": float("(pictured" in caption),
        "after_comma": float(caption[:start].endswith(", ")),
        "after_semicolon": float(";" in caption),
        **{f"joined_by_{word}": float(reason[:1] == (word,)) for word in _JOINING_WORDS},
    }


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))
    return weights
