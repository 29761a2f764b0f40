"""Builds the rule for one image in one text."""

from dataclasses import replace
from typing import Literal

from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.lexicon import read_lexicon
from wiki_assist.captions.rules.rule import NamedEntity, Role, Rule, replace_entities
from wiki_assist.captions.rules.situations import Situations
from wiki_assist.evidence.names import ranked_by_image, ranked_by_text
from wiki_assist.evidence.support import Sources
from wiki_assist.text.words import WORD, names_it
from wiki_assist.vision.embedder import Embedder

Variant = Literal["full", "non-rule", "non-entity", "per-rule"]
TOP_ENTITIES = 3
_WITHOUT_PIXELS = Rule(
    "", (Role("Agent", "person"), Role("Organisation", "organisation"), Role("Place", "place"))
)


class RuleBuilder:
    def __init__(
        self, embedder: Embedder, variant: Variant = "full", as_written: bool = False
    ) -> None:
        """Unless `as_written`, only the file page or the editor can put a person in a rule."""
        self._embedder = embedder
        self._situations = Situations(embedder)
        self._variant = variant
        self._as_written = as_written

    def build(self, request: CaptionRequest) -> Rule:
        if self._variant == "non-rule":
            return Rule()
        image, steering = request.embedding, request.steering
        rule = _WITHOUT_PIXELS if image is None else self._situations.recognize(image)
        if self._variant != "non-entity":
            found = [e for e in ranked_by_text(request.context) if self._may_enter(e, request)]
            found = found if image is None else ranked_by_image(found, image, self._embedder)
            found.sort(key=lambda entity: entity.name not in steering.require)
            top = [e for e in found[:TOP_ENTITIES] if self._variant == "full" or e.type == "PER"]
            rule = replace_entities(rule, top, read_lexicon().vocabulary)
        if image is None:  # nothing says that the picture has a person or a place
            return replace(rule, roles=tuple(replace(role, generic="") for role in rule.roles))
        return rule

    def _may_enter(self, entity: NamedEntity, request: CaptionRequest) -> bool:
        steering = request.steering
        if not steering.allows(entity.name):
            return False
        if self._as_written or entity.type != "PER":
            return True
        if any(names_it(name, entity.name) for name in steering.require):
            return True
        page, words = Sources(request.context), WORD.findall(entity.name)
        return {page.name_support(words), *map(page.support, words)} == {"file"}
