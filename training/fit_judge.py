"""Fits the judge of image search on real pairs of a file and a section, among their rivals.

Articles are split by `Use.fold`, so that each stage learns from what the one before has not seen.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from torch import Tensor, nn
from tqdm import tqdm

from training.rivals import TRAIN_FILES, Commons, File, Use, read_labels, read_uses, search_terms
from wiki_assist.command import run_command
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.judge import (
    FORMAT_VERSION,
    SHIPPED_JUDGE,
    FileWords,
    Judge,
    JudgeWeights,
    Topics,
    topic_words,
)
from wiki_assist.search.query import run_searches, section_searches, without_qualifier
from wiki_assist.text.lexicon import checksum

TOPIC_FOLDS, NETWORK_FOLDS, LABELLED_FOLD, TESTED_FOLD = range(14), range(14, 18), 18, 19
DIMENSIONS, TOPIC_PASSES, TOPIC_BATCH, MIN_ARTICLES = 96, 10, 1024, 4
HIDDEN, NETWORK_PASSES, NETWORK_BATCH = (96, 32), 12, 64
SEARCHES, HITS = 14, 30
RIVALS = 7
"""For each section, of each of three kinds."""
PRECISION = 0.8
"""Of the labelled candidates above the bar, cross-validated."""
LABELLED_FROM = -1.5
TRUST = 0.3
"""How much of the network's score joins the verdict, beyond what the few labels give it."""
NAMESAKE_COST = 3
"""Offering a namesake is this many times as bad as any other mistake."""
Arrays = dict[str, Vector]


def fit_topics(uses: Sequence[Use], commons: Commons) -> Arrays:
    """Learn word vectors under which a file's words are nearest to its own section's."""
    pairs, articles = [], Counter[str]()
    for title in tqdm(dict.fromkeys(use.query.title for use in uses), "words"):
        seen: set[str] = set()
        for use in commons.articles[title]:
            section = topic_words(f"{title} {use.query.heading} {use.query.body}")
            file = topic_words(f"{commons.files[use.file].words} {use.caption[:200]}")
            pairs.append((checksum(title), sorted(section), sorted(file)))
            seen.update(section, file)
        articles.update(seen)
    words = [word for word, count in articles.items() if count >= MIN_ARTICLES]
    rows = {word: row for row, word in enumerate(words)}
    numbered = [
        (page, *([rows[w] for w in side if w in rows] for side in sides)) for page, *sides in pairs
    ]
    table = nn.EmbeddingBag(len(rows), DIMENSIONS, mode="sum")
    nn.init.normal_(table.weight, std=0.05)
    optimizer = torch.optim.AdamW(table.parameters(), 0.02, weight_decay=0.1, fused=True)
    batches = range(0, len(pairs), TOPIC_BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, TOPIC_PASSES * len(batches))

    def embedded(bags: Sequence[list[int]]) -> Tensor:
        starts = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
        members = torch.from_numpy(np.fromiter(chain(*bags), np.int64))
        kept = (torch.rand(len(members)) > 0.3).float()
        return nn.functional.normalize(table(members, starts, kept))

    for _ in tqdm(range(TOPIC_PASSES), "topics"):
        random.shuffle(numbered)
        for start in batches:
            pages, sections, files = zip(*numbered[start : start + TOPIC_BATCH], strict=True)
            # Half lose the shared words, since it is the others that tell namesakes apart.
            others = [
                list(set(file).difference(section)) if number % 2 else file
                for number, (section, file) in enumerate(zip(sections, files, strict=True))
            ]
            logits = 12 * embedded(others) @ embedded(sections).T
            same_page = (page := torch.tensor(pages))[:, None] == page
            logits = logits.masked_fill(same_page.fill_diagonal_(False), -torch.inf)
            optimizer.zero_grad()
            torch.autograd.backward(nn.functional.cross_entropy(logits, torch.arange(len(pages))))
            optimizer.step()
            schedule.step()
    vectors = table.weight.detach().numpy()
    return {
        "words": np.array([checksum(word) for word in words], np.uint32),
        "topics": np.round(vectors * 127 / abs(vectors).max()).astype(np.int8),
    }


def words_of_file(file: File, title: str, is_described: bool, is_used: bool) -> FileWords:
    """Give a file's words as a search from the article `title` would read them."""
    elsewhere = [use for use in file.uses if use.query.title != title][:1]
    if is_used and elsewhere:
        return FileWords(file.words, (elsewhere[0].caption,), (elsewhere[0].query.title,))
    text = elsewhere[0].caption if elsewhere else file.description
    return FileWords(file.words, (text,) * is_described)


def rivals_of(use: Use, hits: list[list[str]], commons: Commons) -> list[File]:
    """Choose among the files found: by the subject's name, by most words shared, and by chance."""
    own = {other.file for other in commons.articles[use.query.title]}
    found = sorted(set(chain(*hits)) - own)
    wanted = topic_words(f"{use.query.topic} {use.query.body}")
    by_name = [*hits[0], *commons.search(without_qualifier(use.query.title).split()[-1], HITS)]
    by_words = sorted(found, key=lambda name: -len(wanted & commons.files[name].topic))
    chosen: set[str] = set()
    for names in (sorted(set(by_name) - own), by_words[: 2 * RIVALS], found):
        chosen.update(random.sample(names, min(len(names), RIVALS)))
    return [commons.files[name] for name in sorted(chosen)]


def network_examples(uses: Iterable[Use], commons: Commons, topics: Topics) -> list[Vector]:
    """Give each section's rows of features. The first is that of its own file."""
    weights, examples = JudgeWeights(topics, [], np.zeros(0, "f")), []
    everything = list(commons.files.values())
    for use in tqdm(uses, "features"):
        own, title = commons.files[use.file], use.query.title
        # Rivals have as much written about them as the own file, so that this tells nothing.
        is_used = any(other.query.title != title for other in own.uses)
        read = partial(
            words_of_file, title=title, is_described=random.random() < 0.5, is_used=is_used
        )
        find = partial(commons.search, count=HITS)
        answers = dict(run_searches(section_searches(use.query), find, SEARCHES, HITS))
        # Every rival shares words with the section. If own files need not, sharing none looks good.
        written = set(search_terms(" ".join([own.words, *read(own).texts])))
        if any(written.issuperset(search_terms(words)) for words in answers):
            files = [own, *rivals_of(use, list(answers.values()), commons)]
            judge = Judge(use.query, weights)
            rows = [judge.features(read(file)) for file in (*files, *random.sample(everything, 2))]
            examples.append(np.array(rows, "f"))
    return examples


def fit_network(examples: list[Vector]) -> Arrays:
    """Learn to pick each section's own file from among its rivals, and to give its odds."""
    every = np.concatenate(examples)
    mean, spread = every.mean(0), every.std(0).clip(0.1)
    rows = [torch.tensor((example - mean) / spread) for example in examples]
    features = nn.utils.rnn.pad_sequence(rows, batch_first=True)
    is_real = torch.arange(features.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    layers = [nn.Linear(*sizes) for sizes in zip((len(mean), *HIDDEN), (*HIDDEN, 1), strict=True)]
    network = nn.Sequential(layers[0], nn.ReLU(), nn.Dropout(0.2), layers[1], nn.ReLU(), layers[2])
    optimizer = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=0.1)
    steps = NETWORK_PASSES * len(rows) // NETWORK_BATCH
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for batch in torch.randint(len(rows), (steps, NETWORK_BATCH)):
        scores = network(features[batch])[..., 0].masked_fill(~is_real[batch], -30)
        odds = nn.functional.softplus(scores).sum(1) - scores[:, 0]
        optimizer.zero_grad()
        torch.autograd.backward((odds - scores.log_softmax(1)[:, 0]).mean())
        optimizer.step()
        schedule.step()
    arrays = {}
    for number, layer in enumerate(layers):
        arrays[f"matrix{number}"] = layer.weight.detach().numpy().T.copy()
        arrays[f"bias{number}"] = layer.bias.detach().numpy()
    # The first layer takes over the scaling of the features.
    arrays["matrix0"] /= spread[:, None]
    arrays["bias0"] -= mean @ arrays["matrix0"]
    return arrays


def fit_verdict(uses: Iterable[Use], commons: Commons, weights: JudgeWeights) -> Vector:
    """Learn which files an editor could use, and set the bar for `PRECISION`.

    Beside each section's labelled files stands its own. Each is read with and without its caption.
    """
    by_key = {use.key: use for use in uses}
    sections: dict[Use, dict[str, str]] = {}
    for (row, file), label in read_labels("matches").items():
        sections.setdefault(by_key[row], {by_key[row].file: "usable"})[by_key[file].file] = label
    rows, labels, titles = [], [], []
    for use, labelled in sections.items():
        judge, title = Judge(use.query, weights), use.query.title
        for name, label in labelled.items():
            for is_described in (False, True):
                words = words_of_file(commons.files[name], title, is_described, is_used=False)
                inputs = judge.verdict_inputs([words])[0, :-1]
                # Mostly high scorers were labelled. Were own files not, low scores would look good.
                if name != use.file or inputs[0] > LABELLED_FROM:
                    rows.append(inputs)
                    labels.append(label)
                    titles.append(title)
    inputs, is_usable = np.array(rows), np.array(labels) == "usable"
    mean, spread = inputs.mean(0), inputs.std(0).clip(0.1)
    model, scaled = LogisticRegression(C=0.002), (inputs - mean) / spread
    costs = {"sample_weight": np.where(np.array(labels) == "namesake", NAMESAKE_COST, 1)}
    odds = cross_val_predict(
        model,
        scaled,
        is_usable,
        groups=titles,
        cv=GroupKFold(),
        method="decision_function",
        params=costs,
    )
    odds += TRUST * inputs[:, 0]
    order = np.argsort(-odds)
    right = np.cumsum(is_usable[order])
    last = np.flatnonzero(right >= PRECISION * np.arange(1, len(order) + 1))[-1]
    print(f"{right[last] / right[-1]:.0%} of the usable files are above the bar.")
    slopes = model.fit(scaled, is_usable, **costs).coef_[0] / spread
    constant = model.intercept_ - mean @ slopes - odds[order[last]]
    slopes[0] += TRUST
    return np.append(slopes, constant).astype("f")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit_judge", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the row files")
    parser.add_argument("--out", type=Path, default=SHIPPED_JUDGE)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    uses = read_uses(arguments.data, TRAIN_FILES)
    commons = Commons(uses)
    arrays = fit_topics([use for use in uses if use.fold in TOPIC_FOLDS], commons)
    topics = Topics(arrays["words"].tolist(), arrays["topics"].astype("f"))
    sections = [use for use in uses if use.fold in NETWORK_FOLDS and use.query.body]
    arrays |= fit_network(network_examples(sections, commons, topics))
    arrays["verdict"] = fit_verdict(uses, commons, JudgeWeights.of(arrays))
    save_file(arrays, arguments.out, {"format_version": str(FORMAT_VERSION)})


if __name__ == "__main__":
    run_command(main)
