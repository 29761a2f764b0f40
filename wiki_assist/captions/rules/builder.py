"""Builds the rule for one image in one text, and the rule-driven model's input."""

from dataclasses import replace

import numpy as np
import regex

from wiki_assist.captions.prompt.reader import ModelInput, Reader
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.rule import Role, Rule, replace_entities
from wiki_assist.captions.rules.situations import Situations, read_lexicon
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.evidence.names import NamedEntity, entities_in, ranked_by_image, ranked_by_text
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import Checker
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.manifest import Manifest, RuleOptions, RuleVariant
from wiki_assist.models.tokenizer import Tokenizer
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import names_it
from wiki_assist.vision.embedder import Embedder

TOP_ENTITIES = 3
_SURE_ROLES = ("Place", "Subject")
"""A file page's names are mostly right in these. In others, only the editor's names stand."""
_NOT_PICTURED = regex.compile(r"(?i)\b(?:by|from|after)\b")
_WITHOUT_PIXELS = Rule(
    "", (Role("Agent", "person"), Role("Organisation", "organisation"), Role("Place", "place"))
)


class RuleBuilder:
    def __init__(
        self,
        embedder: Embedder,
        checker: Checker,
        variant: RuleVariant = "full",
        as_written: bool = False,
    ) -> None:
        """Unless `as_written`, only the file page or the editor can fill a role."""
        self._embedder = embedder
        self._checker = checker
        self._situations = Situations(embedder)
        self._variant = variant
        self._as_written = as_written

    def build(self, evidence: Evidence, image: Vector | None, steering: Steering) -> Rule:
        if self._variant == "non-rule":
            return Rule()
        told = evidence.text(*TELLING_KINDS)
        rule = _WITHOUT_PIXELS if image is None else self._situations.recognize(image, told)
        if self._variant != "non-entity":
            found = self._names(evidence, image, steering)
            top = [e for e in found[:TOP_ENTITIES] if self._variant == "full" or e.type == "PER"]
            rule = replace_entities(rule, top, read_lexicon().vocabulary)
        if self._as_written and image is not None:
            return rule
        roles = (self._as_told(role, evidence, steering) for role in rule.roles)
        return replace(rule, roles=tuple(roles))

    def _as_told(self, role: Role, evidence: Evidence, steering: Steering) -> Role:
        """Take out of a role what the pixels alone, or too rough a guess, have put there."""
        own_words = " ".join([evidence.text("editor's words"), *steering.require])
        is_sure = self._as_written or role.name in _SURE_ROLES
        names = tuple(name for name in role.entities if is_sure or names_it(own_words, name))
        return Role(role.name, role.generic if evidence.shows(role.generic) else "", names)

    def _names(
        self, evidence: Evidence, image: Vector | None, steering: Steering
    ) -> list[NamedEntity]:
        """List the names that may fill a role, best first."""
        if self._as_written:
            found = ranked_by_text(evidence, self._checker)
            return found if image is None else ranked_by_image(found, image, self._embedder)
        told = first_sentence(evidence.description) or evidence.text("file name")
        # Who made it, and where it was seen from, are not in the picture.
        pictured = "\n".join([*steering.require, _NOT_PICTURED.split(told)[0]])
        return [own for own in entities_in(pictured, self._checker) if steering.allows(own.name)]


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
