"""Back-translation: a model trained in reverse writes a file description for a captioned row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.prompt.prompter import Prompt
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.interfaces import LogProbabilities
from wiki_assist.text.context import Context

BATCH_SIZE = 32
MAX_TOKENS = 40
LIKELIEST_TOKENS = 20
# The likeliest description is the caption itself, which teaches nothing.
TEMPERATURE = 0.9


def reversed_pair(context: Context, caption: str) -> tuple[Context, str]:
    """Give what the describer reads, and what it should write."""
    return replace(context, description=caption), clean_description(context.description).text


class Describer:
    def __init__(self, model: str) -> None:
        captioner = Captioner(model)
        self._engine, self._prompter = captioner.engine, captioner.reader.prompter
        self._random = np.random.default_rng(0)

    def describe(self, pairs: Sequence[tuple[Context, str]]) -> list[str]:
        """Write a description for each context and caption."""
        prompts = [
            self._prompter.prompt(gather_evidence(reversed_pair(*pair)[0])) for pair in pairs
        ]
        order = sorted(range(len(pairs)), key=lambda index: len(prompts[index].token_ids))
        found: dict[int, str] = {}
        for start in range(0, len(order), BATCH_SIZE):
            batch = order[start : start + BATCH_SIZE]
            found.update(zip(batch, self._written([prompts[i] for i in batch]), strict=True))
        return [found[index] for index in range(len(pairs))]

    def _written(self, prompts: Sequence[Prompt]) -> list[str]:
        engine = self._engine
        state = engine.encode([prompt.token_ids for prompt in prompts], [None] * len(prompts))
        written: list[list[int]] = [[engine.start_token] for _ in prompts]
        unfinished, parents = written, list(range(len(prompts)))
        while unfinished and len(unfinished[0]) <= MAX_TOKENS:
            scores = engine.step(state, parents, [tokens[-1] for tokens in unfinished])
            for tokens, token in zip(unfinished, self._sampled(scores).tolist(), strict=True):
                tokens.append(token)
            parents = [i for i, tokens in enumerate(unfinished) if tokens[-1] != engine.end_token]
            unfinished = [unfinished[parent] for parent in parents]
        return [
            self._prompter.decode(tokens[1:], prompt.spelling)
            for tokens, prompt in zip(written, prompts, strict=True)
        ]

    def _sampled(self, scores: LogProbabilities) -> NDArray[np.intp]:
        scores[:, self._prompter.tokenizer.unwritable_tokens] = -np.inf
        likeliest = np.argpartition(scores, -LIKELIEST_TOKENS)[:, -LIKELIEST_TOKENS:]
        noise = self._random.gumbel(size=likeliest.shape)
        chosen = (np.take_along_axis(scores, likeliest, 1) / TEMPERATURE + noise).argmax(1)
        return np.take_along_axis(likeliest, chosen[:, None], 1).ravel()
