"""Turns stored rows into batches. Each is a function of the seed and the step, so a run resumes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from torch import Tensor

from training.features import FeatureCache
from training.mnem import mask_entities
from training.recipe import Chances, Recipe, Stage
from training.row_store import RowStore, Spans
from training.sources import CaptionedRow
from wiki_assist.captions.file_name import file_name_words
from wiki_assist.captions.inputs import Prompter
from wiki_assist.captions.t5pp import IGNORED_LABEL, Batch, pad
from wiki_assist.sentences import first_sentence
from wiki_assist.vision.encoder import Embeddings

# Rows are sorted by length within this many batches, to save padding.
BATCHES_PER_WINDOW = 8


@dataclass(frozen=True)
class Example:
    prompt: list[int]
    image: Embeddings | None
    target: list[int]


def caption_example(
    row: CaptionedRow, image: Embeddings | None, prompter: Prompter, max_tokens: int
) -> Example:
    prompt = prompter.prompt(row.context)
    target = prompter.encode(prompt.spelling.fold(row.caption))
    if len(target) > max_tokens:
        target = prompter.encode(prompt.spelling.fold(first_sentence(row.caption)))
    # What is still too long loses its end mark too, so the model does not learn to stop mid-phrase.
    return Example(prompt.token_ids, image, target[:max_tokens])


def mnem_example(
    row: CaptionedRow, image: Embeddings | None, prompter: Prompter, spans: Spans, random: Random
) -> Example:
    prompt = prompter.prompt(row.context)
    masked, target = (
        _between_sentinels(text, prompt.spelling.fold)
        for text in mask_entities(row.caption, spans, random)
    )
    return Example(
        prompter.encode(f"{prompt.text} | Caption: {masked}"), image, prompter.encode(target)
    )


def _between_sentinels(text: str, change: Callable[[str], str]) -> str:
    parts = re.split(r"(<extra_id_\d+>)", text)
    return " ".join(part if index % 2 else change(part) for index, part in enumerate(parts))


def alter(row: CaptionedRow, chances: Chances, random: Random) -> CaptionedRow:
    """Drop inputs at random, since any of them can be missing when the model serves."""
    context = row.context
    if not context.description and random.random() < chances.file_name_as_description:
        context = replace(context, description=file_name_words(context.image_name))
    for field, chance in (
        ("description", chances.drop_description),
        ("image_name", chances.drop_file_name),
        ("section", chances.drop_section),
    ):
        if random.random() < chance:
            context = replace(context, **{field: ""})
    return CaptionedRow(
        context, row.caption, None if random.random() < chances.drop_image else row.image
    )


def collate(examples: Sequence[Example], image_dimensions: int) -> tuple[Batch, Tensor]:
    batch = Batch.of([e.prompt for e in examples], [e.image for e in examples], image_dimensions)
    return batch, pad([e.target for e in examples], IGNORED_LABEL)


@dataclass
class StageBatches:
    """One process's share of a stage's batches."""

    recipe: Recipe
    stage: Stage
    rows: RowStore
    features: FeatureCache
    prompter: Prompter
    process: int = 0
    processes: int = 1

    @property
    def steps_per_epoch(self) -> int:
        return -(-len(self.rows) // (self.recipe.batch_size * self.processes))

    def __len__(self) -> int:
        return self.stage.epochs * self.steps_per_epoch

    def starting_at(self, step: int) -> Iterator[list[Example]]:
        size = self.recipe.batch_size
        first_epoch, skipped = divmod(step, self.steps_per_epoch)
        for epoch in range(first_epoch, self.stage.epochs):
            order = self._order(epoch)
            first_window, offset = divmod(
                skipped if epoch == first_epoch else 0, BATCHES_PER_WINDOW
            )
            window_rows = BATCHES_PER_WINDOW * size
            for start in range(first_window * window_rows, len(order), window_rows):
                random = Random(
                    f"{self.recipe.seed}/{self.stage.name}/{epoch}/{start}/{self.process}"
                )
                examples = [self._example(i, random) for i in order[start : start + window_rows]]
                examples.sort(key=lambda example: len(example.prompt))
                batches = [examples[i : i + size] for i in range(0, len(examples), size)]
                random.shuffle(batches)
                yield from batches[offset:]
                offset = 0

    def _order(self, epoch: int) -> list[int]:
        order = list(range(len(self.rows)))
        Random(f"{self.recipe.seed}/{self.stage.name}/{epoch}").shuffle(order)
        # Every process must take the same number of steps.
        order += [order[0]] * (-len(order) % self.processes)
        return order[self.process :: self.processes]

    def _example(self, index: int, random: Random) -> Example:
        row, spans = self.rows[index]
        row = alter(row, self.stage.chances, random)
        image = self.features.get(row.image)
        if self.stage.objective == "mnem":
            return mnem_example(row, image, self.prompter, spans, random)
        return caption_example(row, image, self.prompter, self.recipe.caption_tokens)
