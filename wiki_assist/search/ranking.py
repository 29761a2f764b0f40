"""Orders candidates, folds near-duplicates, and says why each is there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.entry import Entry
from wiki_assist.search.query import Query
from wiki_assist.search.scoring import Scorer, read_scorer
from wiki_assist.search.word_matches import WordMatcher
from wiki_assist.vision.embedder import Embedder

DUPLICATE_COSINE = 0.96
ALIKE_COSINE = 0.75
_CLEAR_PIXELS = 2.5  # spreads above the mean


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

    def word_score(self, name: str, description: str, cosine: float = 0.0) -> float:
        return self._scorer.word_score(self._matcher.features(name, description), cosine)

    def best(self, entries: Sequence[Entry], count: int) -> list[Match]:
        if not entries:
            return []
        if self._like is None:
            pixels = self._scorer.pixels(self._encoder, self._views, entries)
            cosines = pixels[:, 0].tolist()
            words = [
                self.word_score(e.name, e.description, c)
                for e, c in zip(entries, cosines, strict=True)
            ]
            scores = (pixels @ self._scorer.pixel_weights + words).tolist()
        else:
            scores = cosines = [float(entry.vector @ self._like) for entry in entries]
        order = sorted(range(len(entries)), key=lambda index: -scores[index])
        return fold_duplicates(
            (self._match(entries[i], scores[i], cosines[i]) for i in order), count
        )

    def _match(self, entry: Entry, score: float, cosine: float) -> Match:
        score = round(score, 3)
        if self._like is not None:
            good = score >= ALIKE_COSINE
            reasons = [f"the pictures are {'much' if good else 'little'} alike ({score:.0%})"]
        else:
            good = score >= self._scorer.good_from
            reasons = self._word_reasons(entry)
            if cosine >= _CLEAR_PIXELS * self._scorer.cosine_spread:
                reasons.append("the picture fits the text")
        reason = "; ".join(reasons) or "the picture fits the text a little"
        return Match(
            entry, score, good, reason[0].upper() + reason[1:] if good else f"Weak: {reason}"
        )

    def _word_reasons(self, entry: Entry) -> list[str]:
        named = self._matcher.shared_words(file_name_words(entry.name))[:3]
        described = self._matcher.shared_words(clean_description(entry.description).text)
        described = [word for word in described if word not in named][:3]
        found = (("name", named), ("description", described))
        return [f"its {where} has “{'”, “'.join(words)}”" for where, words in found if words]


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
