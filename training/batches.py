"""Turns stored rows into batches. Each is a function of the seed and the step, so a run resumes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from torch import Tensor

from training.augment import alter, happens, name_to_ask_for
from training.features import FeatureCache
from training.masking import choose_masks, masked_tokens
from training.mnem import Mask, with_sentinels
from training.recipe import Recipe, Stage
from training.row_store import RowStore
from training.sources import CaptionedRow
from wiki_assist.captions.prompt.prompter import Prompter
from wiki_assist.captions.prompt.reader import ModelInput, Reader
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.steering import Steering
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.pytorch.model import IGNORED_LABEL, Batch, pad
from wiki_assist.text.sentences import first_sentence

# Rows are sorted by length within this many batches, to save padding.
BATCHES_PER_WINDOW = 8


@dataclass(frozen=True)
class Example:
    prompt: list[int]
    image: Vector | None
    target: list[int]
    shown: list[int] | None = None


def captioned(read: ModelInput, caption: str, prompter: Prompter, max_tokens: int) -> Example:
    target = prompter.target(read.prompt.spelling.fold(caption))
    if len(target) > max_tokens:
        target = prompter.target(read.prompt.spelling.fold(first_sentence(caption)))
    # What is still too long loses its end mark too, so the model does not learn to stop mid-phrase.
    return Example(read.prompt.token_ids, read.features, target[:max_tokens])


def infilling(read: ModelInput, caption: str, masks: list[Mask], prompter: Prompter) -> Example:
    """Make an example in which T5 reads the masked caption, and writes what is masked."""
    masked, target = (
        _between_sentinels(text, read.prompt.spelling.fold)
        for text in with_sentinels(caption, masks)
    )
    prompt = prompter.tokenizer.encode(f"{read.prompt.text} | Caption: {masked}")
    return Example(prompt, read.features, prompter.tokenizer.encode(target))


def _between_sentinels(text: str, change: Callable[[str], str]) -> str:
    parts = re.split(r"(<extra_id_\d+>)", text)
    return " ".join(part if index % 2 else change(part) for index, part in enumerate(parts))


def collate(examples: Sequence[Example], image_dimensions: int) -> tuple[Batch, Tensor]:
    batch = Batch.of([e.prompt for e in examples], [e.image for e in examples], image_dimensions)
    if shown := [e.shown for e in examples if e.shown]:
        batch = replace(batch, shown=pad(shown, 0))
    return batch, pad([e.target for e in examples], IGNORED_LABEL)


@dataclass
class StageBatches:
    """One process's share of a stage's batches."""

    recipe: Recipe
    stage: Stage
    rows: RowStore
    features: FeatureCache
    reader: Reader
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
        asked = name_to_ask_for(row, random) if happens(self.stage.chances.mention, random) else []
        read, limit = self.read(row, asked), self.recipe.caption_tokens
        if self.stage.objective == "caption":
            return captioned(read, row.caption, self.reader.prompter, limit)
        masks = choose_masks(self.stage.objective, row.caption, spans, row.context.section, random)
        if self.recipe.architecture == "t5pp":
            return infilling(read, row.caption, masks, self.reader.prompter)
        shown, target = masked_tokens(row.caption, masks, self.reader.prompter.tokenizer)
        return Example(read.prompt.token_ids, read.features, target[:limit], shown[:limit])

    def read(self, row: CaptionedRow, asked: Sequence[str] = ()) -> ModelInput:
        if row.shown:
            return self.reader.read_reason(row.shown, row.context.page_title, row.context.section)
        image, steering = self.features.get(row.image), Steering(tuple(asked))
        return self.reader.read(CaptionRequest(row.context, embedding=image, steering=steering))
