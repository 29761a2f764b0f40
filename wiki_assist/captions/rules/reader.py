"""The rule-driven model's input: the text, the image's embedding, and the rule's."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from wiki_assist.captions.prompt.prompter import Prompter
from wiki_assist.captions.prompt.reader import ModelInput, Reader
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.builder import RuleBuilder, Variant
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.errors import ModelError
from wiki_assist.models.manifest import Manifest
from wiki_assist.vision.embedder import Embedder


@dataclass(frozen=True)
class RuleOptions:
    variant: Variant = "full"
    layers: tuple[int, ...] = (-3, -2, -1)
    """The encoder layers that get the rule, from 1; or from the last, which is -1."""
    prefix_length: int = 10
    rule_as_text: bool = False

    @classmethod
    def of(cls, manifest: Manifest) -> "RuleOptions":
        try:
            options = cls(**manifest.options)
        except TypeError as error:
            raise ModelError(f"The rule-driven model has no such option: {error}") from error
        if options.variant not in get_args(Variant):
            raise ModelError(f"The variant must be one of {', '.join(get_args(Variant))}.")
        return options


class RuleReader(Reader):
    def __init__(
        self, manifest: Manifest, prompter: Prompter, embedder: Embedder, as_written: bool = False
    ) -> None:
        super().__init__(manifest, prompter, embedder)
        self._options = RuleOptions.of(manifest)
        self._builder = RuleBuilder(embedder, self._options.variant, as_written)

    def rule(self, request: CaptionRequest) -> Rule:
        return request.steering.rule or self._builder.build(self.visible(request))

    def read(self, request: CaptionRequest) -> ModelInput:
        rule, seen = self.rule(request).text, self.visible(request)
        blank = np.zeros(self.manifest.image_dimensions, np.float32)
        image = blank if seen.embedding is None else seen.embedding
        features = np.concatenate([image, self.embedder.embed_texts([rule])[0] if rule else blank])
        shown = rule if self._options.rule_as_text else ""
        return ModelInput(
            self.prompter.prompt(seen.context, seen.steering.require, shown), features
        )


def reader_for(
    manifest: Manifest, prompter: Prompter, embedder: Embedder, as_written: bool = False
) -> Reader:
    if manifest.architecture == "rules":
        return RuleReader(manifest, prompter, embedder, as_written)
    return Reader(manifest, prompter, embedder)
