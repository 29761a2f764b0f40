"""What the ranker knows about each candidate."""

import math
from collections import Counter
from collections.abc import Sequence

import regex

from wiki_assist.captions.candidates.candidate import (
    FROM_DESCRIPTION,
    FROM_EDITOR,
    FROM_FILE_NAME,
    Candidate,
)
from wiki_assist.captions.candidates.stock import STOCK_KINDS, stock_captions
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.rarity import rarity
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import YEAR, plain_words, words_of

_LIGHT_WORDS = frozenset(["a", "an", "the", "of", "in", "on", "at", "and", "by", "to", "with", "s"])
_CODE = regex.compile(r"\b\p{Lu}{4,}\b|\b\p{L}+\d\w*|\d{5,}|\b0\d+|[_#/]| - ")
_VERY_RARE = 9.0


def features(evidence: Evidence, candidates: Sequence[Candidate]) -> list[dict[str, float]]:
    """Describe each candidate by the numbers that the ranker weighs."""
    drafts = [(_Grams(c.text), c.draft) for c in candidates if c.draft and not c.change]
    means = [draft.log_probability / draft.tokens for _, draft in drafts] or [0.0]
    totals = [draft.log_probability for _, draft in drafts] or [0.0]
    # Halfway between the total, which favours short drafts, and the mean, which favours long ones.
    beliefs = [math.exp(draft.log_probability / draft.tokens**0.5) for _, draft in drafts]
    votes = [(g, b / (sum(beliefs) or 1)) for (g, _), b in zip(drafts, beliefs, strict=True)]
    description = _Grams(first_sentence(evidence.description))
    file_name = _Grams(evidence.text("file name"))
    title = _Grams(evidence.text("title"))
    in_article = set(words_of(evidence.text("title", "heading", "section")))
    stock = {words_of(caption.text): caption.change for caption in stock_captions(evidence)}
    rows = []
    for candidate in candidates:
        text, draft = candidate.text, candidate.draft
        grams = _Grams(text)
        mean = draft.log_probability / draft.tokens if draft else min(means)
        strange = [w for w in plain_words(text) if w.isalpha() and rarity(w) > _VERY_RARE]
        rows.append(
            {
                "agreement": sum(vote * grams.likeness(other) for other, vote in votes),
                "rare_agreement": sum(vote * grams.rare_likeness(other) for other, vote in votes),
                "mean_log_probability": mean - max(means),
                "log_probability": (draft.log_probability if draft else min(totals)) - max(totals),
                "like_description": grams.likeness(description),
                "like_file_name": grams.likeness(file_name),
                "like_title": grams.likeness(title),
                "has_title": grams.share_of(title),
                "has_file_name": grams.share_of(file_name),
                "in_article": sum(w in in_article for w in grams.words) / max(1, grams.length),
                "log_length": math.log1p(grams.length),
                "words_over_ten": float(max(0, grams.length - 10)),
                "commas": float(text.count(",")),
                "brackets": float("(" in text),
                "year": float(bool(YEAR.search(text))),
                "codes": float(bool(_CODE.search(text))),
                "strange_words": math.log1p(len(set(strange) - in_article)),
                "copied_description": float(
                    not draft and candidate.credit in (FROM_DESCRIPTION, FROM_EDITOR)
                ),
                "copied_file_name": float(not draft and candidate.credit == FROM_FILE_NAME),
                **{f"cut_{k}": float(candidate.change == k) for k in ("clause", "phrase")},
                "surname": float(candidate.change == "surname"),
                **{f"stock_{k}": float(stock.get(grams.words) == k) for k in STOCK_KINDS},
                "sentences": float(first_sentence(text) != text),
                "full_stop": float(text.endswith(".")),
                "like_foreign_description": grams.likeness(description) * evidence.is_foreign,
            }
        )
    return rows


class _Grams:
    """A text's runs of one to four words."""

    def __init__(self, text: str) -> None:
        self.words = words = words_of(text)
        self.length = len(words)
        self.orders: list[Counter[tuple[str, ...]]] = []
        for size in range(1, 5):
            runs = (words[start : start + size] for start in range(len(words) - size + 1))
            self.orders.append(Counter(run for run in runs if not _LIGHT_WORDS.issuperset(run)))
        self.weights = {word: rarity(word) ** 2 for word in plain_words(text)}

    def likeness(self, other: "_Grams") -> float:
        """Give the mean cosine over the four lengths, less for texts of unlike length."""
        cosines = (
            (mine & theirs).total() / math.sqrt(mine.total() * theirs.total())
            for mine, theirs in zip(self.orders, other.orders, strict=True)
            if mine and theirs
        )
        return sum(cosines) / 4 * math.exp(-((self.length - other.length) ** 2) / 72)

    def share_of(self, other: "_Grams") -> float:
        """Tell how much of the other's words it has; a rare word counts for more."""
        shared = sum(weight for word, weight in other.weights.items() if word in self.weights)
        return shared / (sum(other.weights.values()) or 1)

    def rare_likeness(self, other: "_Grams") -> float:
        return math.sqrt(self.share_of(other) * other.share_of(self))
