"""Learns to tell a sentence from a fragment, from editors' full stops and from articles' prose.

Prose gives sure sentences, as do captions with an "is" or with a participle made finite. The hard
captions are model-labelled. Any other caption's stop is only a hint, since many editors give
fragments one too: it counts where the hint and the network together leave little doubt.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn

from training.sources import matching_files
from training.written import read_written
from wiki_assist.command import run_command
from wiki_assist.models.checker import SHIPPED_CHECKER
from wiki_assist.models.checker_settings import CheckerSettings
from wiki_assist.rows import read_records
from wiki_assist.text import fragments
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.style import without_citation_marks

WORDS, WIDTH, UNITS = 24_000, 48, 80
PASSES, BATCH, UNREAD_WORDS = 5, 128, 0.05
PROSE_SENTENCES, USES_OF_A_VERB = 30_000, 60
HIDDEN, USES_OF_A_LABEL = 192, 4
HINT_OF_A_STOP, HINT_OF_NONE, LEAST_ODDS = -0.5, -2.0, 2.5
"""What each hint adds to the log odds of a sentence, and how far from even they must then be."""
FIRST_PASSES = 2
"""In these, a caption with no stop is a fragment, and one with a stop does not count."""
_AUXILIARY = re.compile(r" (?:is|was|are|were|has|have|had|can|became|took|won) ")
_PREDICATE = re.compile(
    r"(?:He|She|It|They) ((?:\w+ly |also |later )?(?!\w+ing )[a-z]+ [\w' -]+)\.|"
    r"[A-Z][\w' -]{3,50}? ((?:is|was|are|were|has|had) [\w' -]+)\."
)
_SUBORDINATES = re.compile(r"(?i)\b(?:that|wh\w+|as|how|after|before|it|he|she|they)\b|[(\"“]")
_JOINS_CLAUSES = re.compile(r"\b(?:and|but|that|wh\w+|it|the(?:y|re)|s?he)\b")
_PREPOSITIONS = "in|on|at|from|with|to|for|over|through|into|near|during|past|by|along|across|up"
_PARTICIPLE = re.compile(
    rf"((?:[\w'.-]+ ){{1,9}}?)([a-z]{{3,}})ing(?= (?:the|an?|his|her|its|their|[A-Z]\w+)\b|"
    rf"( (?:{_PREPOSITIONS})\b))"
)
_NO_SUBJECT = re.compile(
    rf"(?i)(?:^|\s)(?:{_PREPOSITIONS}|the|an?|of|and|after|before|while|\w+(?:ed|al|ic|'s|\d)) $"
)
_NOUNS = ("build", "paint", "draw", "engrav", "open", "meet", "cross", "wedd", "even", "morn")
_LSTM_PARTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


@dataclass(frozen=True)
class Example:
    text: str
    is_sentence: bool
    is_sure: bool = True
    """False where the label is only a caption's stop."""


def read_examples(data: Path, words: Container[str]) -> list[Example]:
    captions, sections = set(), set()
    for path in matching_files(data, "captions*-train.jsonl*"):
        for row in read_records(path):
            if isinstance(row, dict):
                captions.add(without_citation_marks(row["caption"]))
                sections.add(row["section"] or "")
    parts = sorted({part for caption in captions for part in split_sentences(caption)})
    random.Random(0).shuffle(parts)
    labels = dict(_labelled("fragments", data))
    whole = (part for part in parts if part in captions or part.endswith("."))
    real = [_of_caption(part) for part in whole if part not in labels]
    phrases = [one.text for one in real if not one.is_sentence and one.text[-1].isalnum()]
    phrases = [text for text in phrases if not _SUBORDINATES.search(text)]
    hard = [Example(text, truth) for text, truth in labels.items()] * USES_OF_A_LABEL
    return [*real, *hard, *_made_finite(phrases, words), *_of_prose(sections, phrases)]


def _labelled(name: str, data: Path, part: int = 1) -> list[tuple[str, bool]]:
    lines = (one for one in read_written(name, data) if one.line.get("set", 1) == part)
    return [(without_citation_marks(one.row.caption), one.line["is_sentence"]) for one in lines]


def _of_caption(text: str) -> Example:
    verb = _AUXILIARY.search(text)
    if verb and not _SUBORDINATES.search(text, 0, verb.start()):
        return Example(text, True)
    return Example(text, text.endswith("."), is_sure=False)


def _made_finite(captions: list[str], words: Container[str]) -> Iterator[Example]:
    """Make "A heron wades in a pond", and "A heron wades", of "A heron wading in a pond"."""
    uses = Counter[str]()
    for caption in captions:
        found = _PARTICIPLE.match(caption)
        if not found or _NO_SUBJECT.search(found[1]) or (found[2] in _NOUNS and found[3]):
            continue
        subject, stem = found[1], found[2]
        forms = (stem[:-1] if stem[-1] == stem[-2] not in "lsf" else f"{stem}e", stem)
        verb = next((form for form in forms if form in words and _third_person(form) in words), "")
        uses[verb] += 1
        if verb and uses[verb] <= USES_OF_A_VERB:
            head = re.split(rf" (?:of|{_PREPOSITIONS}) ", subject)[0].strip()
            is_plural = re.search(r"(?:[^su]s|men|people|children)$| and ", head)
            clause = subject + (verb if is_plural else _third_person(verb))
            yield Example(clause + caption[found.end() :], True)
            yield Example(clause + " ".join(caption[found.end() :].split(" ")[:4]), True)
            if found[3]:
                yield Example(clause, True)


def _third_person(verb: str) -> str:
    return re.sub(r"(?<=[^aeou])y$", "ie", re.sub(r"(s|sh|ch|x|o)$", r"\1e", verb)) + "s"


def _of_prose(sections: set[str], phrases: list[str]) -> Iterator[Example]:
    """Give sentences, short ones by preference. Their predicates also go on captions' phrases.

    Without those, the network would learn to tell prose from captions.
    """
    chance, inner = random.Random(0), set()
    for line in (line for section in sections for line in section.splitlines()):
        # What stands between two long sentences is no list item and no citation.
        texts = split_sentences(line)
        for before, text, after in zip(texts, texts[1:], texts[2:], strict=False):
            if min(len(before), len(after)) > 80 and re.match(r"[A-Z].* [a-z]+ .*\.$", text):
                inner.add(text)
    by_length = sorted(sorted(inner), key=lambda text: len(text) * chance.random() ** 0.5)
    for text in map(without_citation_marks, by_length[:PROSE_SENTENCES]):
        yield Example(text, True)
        found = _PREDICATE.fullmatch(text)
        if found and not _JOINS_CLAUSES.search(predicate := found[1] or found[2]):
            subject = chance.choice(phrases)
            yield Example(f"{subject}{',' * (',' in subject)} {predicate}", True)
            joint = chance.choice([", which", ", who", " that", ", where he", ", where it"])
            yield Example(f"{subject}{joint} {predicate}", False)


def known_words() -> dict[str, Tensor]:
    """Give common words the vectors that the checker's base model has for them."""
    base = CheckerSettings.read(SHIPPED_CHECKER)
    tokenizer, weights = (
        hf_hub_download(base.base, name, revision=base.revision)
        for name in ("tokenizer.json", "model.safetensors")
    )
    with safe_open(weights, "pt") as stored:
        table = stored.get_tensor("deberta.embeddings.word_embeddings.weight")
    pieces = Tokenizer.from_file(tokenizer).get_vocab()
    # A piece's number is its rank by frequency.
    words = sorted((n, p[1:]) for p, n in pieces.items() if re.fullmatch("▁[a-z]+", p))[:WORDS]
    return {word: table[number] for number, word in words}


class Network(nn.Module):
    """Row 0 of its traits stands for any that it does not know."""

    def __init__(self, words: dict[str, Tensor], others: list[str]) -> None:
        super().__init__()
        self.traits = ["", *others, *words]
        given = torch.stack(list(words.values())).float()
        self.given = (given - given.mean(0)) / given.std()
        self.own = nn.Parameter(0.1 * torch.randn(1 + len(others), WIDTH))
        self.projection = nn.Sequential(
            nn.Linear(given.shape[1], HIDDEN), nn.GELU(), nn.Linear(HIDDEN, WIDTH)
        )
        self.lstm = nn.LSTM(WIDTH, UNITS, batch_first=True, bidirectional=True)
        self.verdict = nn.Linear(2 * UNITS, 1)

    def vectors(self, rows: Tensor) -> Tensor:
        """Give the vectors of some traits, whose rows are in order."""
        own, given = rows[rows < len(self.own)], rows[rows >= len(self.own)] - len(self.own)
        return torch.cat([self.own[own], 0.3 * self.projection(0.3 * self.given[given])])

    def odds(self, rows: Tensor) -> Tensor:
        """Give the log odds of being a sentence, for texts of one length."""
        rows = rows.clone()
        rows[..., 0] *= torch.rand(rows.shape[:2]) > UNREAD_WORDS
        used, places = rows.unique(return_inverse=True)
        words = nn.functional.embedding(places, self.vectors(used)).sum(2)
        states, _ = self.lstm(nn.functional.dropout(words, 0.1))
        return torch.squeeze(self.verdict(states.amax(1)), 1)

    def save(self, path: Path) -> None:
        def joined(side: str) -> Tensor:
            parts = {name: getattr(self.lstm, f"{name}_l0{side}") for name in _LSTM_PARTS}
            bias = parts["bias_ih"] + parts["bias_hh"]
            return torch.cat([parts["weight_ih"], parts["weight_hh"], bias[:, None]], 1)

        weights = {
            # Coarse steps lose nothing, and compress well.
            "vectors": (self.vectors(torch.arange(len(self.traits))) * 32).round() / 32,
            "forward": joined(""),
            "backward": joined("_reverse"),
            "verdict": torch.cat([self.verdict.weight[0], self.verdict.bias]),
        }
        arrays = {name: value.detach().half().numpy() for name, value in weights.items()}
        traits = np.frombuffer("\n".join(self.traits).encode(), np.uint8)
        np.savez_compressed(path, allow_pickle=False, traits=traits, **arrays)


def fit(data: Path) -> Network:
    torch.manual_seed(0)
    words = known_words()
    read = [(fragments.tokens_of(e.text), e) for e in read_examples(data, words)]
    random.Random(0).shuffle(read)
    counts = Counter(trait for tokens, _ in read for token in tokens for trait in token)
    others = [t for t, count in counts.items() if t and count >= 50 and t not in words]
    network = Network(words, others)
    row_of = {trait: row for row, trait in enumerate(network.traits)}
    by_length = defaultdict(list)
    for tokens, example in read:
        rows = [[row_of.get(trait, 0) for trait in token] for token in tokens]
        by_length[len(tokens)].append((rows, example.is_sentence, example.is_sure))
    batches = [
        [torch.tensor(column) for column in zip(*same[start : start + BATCH], strict=True)]
        for length, same in by_length.items()
        for start in range(0, len(same) if 1 < length <= 40 else 0, BATCH)
    ]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 8e-3, PASSES * len(batches))
    for done in range(PASSES):
        for number in torch.randperm(len(batches)).tolist():
            texts, label, is_sure = batches[number]
            odds = network.odds(texts)
            counts_now = is_sure | ~label
            if done >= FIRST_PASSES:
                hinted = odds.detach() + torch.where(label, HINT_OF_A_STOP, HINT_OF_NONE)
                label = torch.where(is_sure, label, hinted > 0)
                counts_now = is_sure | (hinted.abs() > LEAST_ODDS)
            losses = nn.functional.binary_cross_entropy_with_logits(
                odds, label.float(), counts_now.float(), reduction="sum"
            )
            torch.autograd.backward(losses / BATCH)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    return network


def report(data: Path, part: int) -> None:
    """Measure the shipped weights on the model-labelled development captions."""
    cases = _labelled("fragments-test", data, part)
    right = sum(fragments.has_sentence(text) == truth for text, truth in cases)
    print(f"Right: {right} of {len(cases)}")
    for name, is_sure, kind in (
        ("fragments", fragments.is_fragment, False),
        ("sentences", fragments.has_sentence, True),
    ):
        sure = [truth == kind for text, truth in cases if is_sure(text)]
        there = sum(truth == kind for _, truth in cases)
        print(f"Sure {name}: {sum(sure)} right of {len(sure)}. There are {there}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit_fragments", description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--measure", action="store_true", help="only measure the shipped weights")
    parser.add_argument("--set", type=int, choices=(1, 2), default=1, help="2 is the held-out test")
    arguments = parser.parse_args()
    if not arguments.measure:
        fit(arguments.data).save(fragments.WEIGHTS)
    report(arguments.data, arguments.set)


if __name__ == "__main__":
    run_command(main)
