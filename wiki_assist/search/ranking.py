"""Orders candidates, folds near-duplicates, and says why each is there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.entry import Entry
from wiki_assist.search.query import Query
from wiki_assist.search.scoring import Scorer, read_scorer
from wiki_assist.search.word_matches import WordMatcher
from wiki_assist.vision.embedder import Embedder
from wiki_assist.wiki.file_info import FileInfo

DUPLICATE_COSINE = 0.96
ALIKE_COSINE = 0.75
CHOSEN_POINTS = 3.0
"""For a picture that other editors chose for the same section. It is set by hand, not fitted."""
GATHERED_ALLOWANCE = 1.0
"""The bar is this much lower for a file that the wiki found: fitted with `benchmarks.finding`."""
_CLEAR_PIXELS = 2.5  # spreads above the mean


@dataclass(frozen=True)
class Clues:
    """What a live search knows of a file, and an index does not."""

    shows: tuple[str, ...] = ()
    is_gathered: bool = False
    is_chosen: bool = False
    answers: str = ""
    """The very thing that was asked for, if the file names it. That makes it a good match."""


@dataclass(frozen=True)
class Match:
    entry: Entry
    score: float
    good: bool
    reason: str
    duplicates: tuple[str, ...] = ()


class Ranking:
    """Scores entries against one query or, with `like`, against one picture."""

    def __init__(
        self,
        query: Query,
        embedder: Embedder,
        like: Vector | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        self.query = query
        self._like = like
        self._encoder = embedder.name
        self._scorer = scorer or read_scorer()
        self._matcher = WordMatcher(query)
        self._views = embedder.embed_texts(query.views) if like is None else like[None]

    @property
    def search_vectors(self) -> Vector:
        """What to look up in an index, which holds the encoder's own embeddings."""
        if self._like is None and self._encoder == self._scorer.encoder:
            centred: Vector = (self._views - self._scorer.view_means).mean(0, keepdims=True)
            return centred
        return self._views

    def promise(self, file: FileInfo, clues: Clues) -> float:
        """Score a file without its pixels, to choose which ones are worth a download."""
        return self._word_score(file.name, file.description, clues, 0.0)

    def best(
        self, entries: Sequence[Entry], count: int, clues: Mapping[str, Clues] | None = None
    ) -> list[Match]:
        """Give the best distinct pictures, the good ones first. `clues` are by name."""
        if not entries:
            return []
        if self._like is None:
            pixels = self._scorer.pixels(self._encoder, self._views, entries)
            matches = [
                self._by_query(entry, row, (clues or {}).get(entry.name, Clues()))
                for entry, row in zip(entries, pixels, strict=True)
            ]
        else:
            matches = [_by_likeness(entry, self._like) for entry in entries]
        return fold_duplicates(sorted(matches, key=lambda m: (not m.good, -m.score)), count)

    def _word_score(self, name: str, description: str, clues: Clues, cosine: float) -> float:
        rows = self._matcher.features(name, description, *clues.shows)
        return self._scorer.word_score(rows, cosine) + CHOSEN_POINTS * clues.is_chosen

    def _by_query(self, entry: Entry, pixels: Vector, clues: Clues) -> Match:
        cosine = float(pixels[0])
        score = float(pixels @ self._scorer.pixel_weights)
        score += self._word_score(entry.name, entry.description, clues, cosine)
        reasons = [f"its page names “{clues.answers}”"] if clues.answers else []
        reasons = self._word_reasons(entry, clues) or reasons
        if cosine >= _CLEAR_PIXELS * self._scorer.cosine_spread:
            reasons.append("the picture fits the text")
        bar = self._scorer.good_from - GATHERED_ALLOWANCE * clues.is_gathered
        is_good = bool(clues.answers) or score >= bar
        return _match(entry, score, is_good, "; ".join(reasons) or "the picture fits a little")

    def _word_reasons(self, entry: Entry, clues: Clues) -> list[str]:
        texts = {
            "its name has": file_name_words(entry.name),
            "its description has": clean_description(entry.description).text,
            "it is said to show": " ".join(clues.shows),
        }
        reasons, told = [], set()
        for opening, text in texts.items():
            if words := [w for w in self._matcher.shared_words(text) if w not in told][:3]:
                reasons.append(f"{opening} “{'”, “'.join(words)}”")
                told.update(words)
        return reasons


def _by_likeness(entry: Entry, like: Vector) -> Match:
    cosine = float(entry.vector @ like)
    is_good = cosine >= ALIKE_COSINE
    reason = f"the pictures are {'much' if is_good else 'little'} alike ({cosine:.0%})"
    return _match(entry, cosine, is_good, reason)


def _match(entry: Entry, score: float, is_good: bool, reason: str) -> Match:
    reason = reason[0].upper() + reason[1:] if is_good else f"Weak: {reason}"
    return Match(entry, round(score, 3), is_good, reason)


def fold_duplicates(matches: Iterable[Match], count: int) -> list[Match]:
    """Keep the first `count` distinct pictures, each with the names of its copies."""
    kept: list[Match] = []
    for match in matches:
        twin = next((i for i, other in enumerate(kept) if _same(other.entry, match.entry)), None)
        if twin is None and len(kept) == count:
            break
        if twin is None:
            kept.append(match)
        elif match.entry.name != kept[twin].entry.name:
            kept[twin] = replace(kept[twin], duplicates=(*kept[twin].duplicates, match.entry.name))
    return kept


def _same(one: Entry, other: Entry) -> bool:
    return one.name == other.name or float(one.vector @ other.vector) >= DUPLICATE_COSINE
