"""The rule-driven model's input: the text, the image's embedding, and the rule's."""

import numpy as np

from wiki_assist.captions.prompt.reader import ModelInput, Reader
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.builder import RuleBuilder
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.models.backend import Backend
from wiki_assist.models.manifest import Manifest, RuleOptions
from wiki_assist.models.tokenizer import Tokenizer


class RuleReader(Reader):
    def __init__(
        self, manifest: Manifest, tokenizer: Tokenizer, backend: Backend, as_written: bool = False
    ) -> None:
        super().__init__(manifest, tokenizer, backend)
        self._options = RuleOptions.of(manifest)
        variant = self._options.variant
        self._builder = RuleBuilder(self.embedder, self.checker, variant, as_written)

    def rule(self, request: CaptionRequest) -> Rule:
        steering = request.steering
        return steering.rule or self._builder.build(*self.visible(request), steering)

    def read(self, request: CaptionRequest) -> ModelInput:
        rule = self.rule(request).text
        evidence, image = self.visible(request)
        blank = np.zeros(self.manifest.image_dimensions, np.float32)
        rule_vector = self.embedder.embed_texts([rule])[0] if rule else blank
        features = np.concatenate([blank if image is None else image, rule_vector])
        shown = rule if self._options.rule_as_text else ""
        return ModelInput(self.prompter.prompt(evidence, request.steering.require, shown), features)


def reader_for(
    manifest: Manifest, tokenizer: Tokenizer, backend: Backend, as_written: bool = False
) -> Reader:
    """Make a model's reader. With `as_written`, rules follow the published algorithm exactly."""
    if manifest.reads_rule:
        return RuleReader(manifest, tokenizer, backend, as_written)
    return Reader(manifest, tokenizer, backend)
