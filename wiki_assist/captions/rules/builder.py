"""Builds the rule for one image in one text."""

from dataclasses import replace

from wiki_assist.captions.rules.lexicon import read_lexicon
from wiki_assist.captions.rules.rule import Role, Rule, replace_entities
from wiki_assist.captions.rules.situations import Situations
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.evidence.names import NamedEntity, ranked_by_image, ranked_by_text
from wiki_assist.models.checker import Checker
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.manifest import RuleVariant
from wiki_assist.text.words import WORD, names_it
from wiki_assist.vision.embedder import Embedder

TOP_ENTITIES = 3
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
        """Unless `as_written`, only the file page or the editor can put a person in a rule."""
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
            found = ranked_by_text(evidence, self._checker)
            found = [entity for entity in found if self._may_enter(entity, evidence, steering)]
            found = found if image is None else ranked_by_image(found, image, self._embedder)
            found.sort(key=lambda entity: entity.name not in steering.require)
            top = [e for e in found[:TOP_ENTITIES] if self._variant == "full" or e.type == "PER"]
            rule = replace_entities(rule, top, read_lexicon().vocabulary)
        if image is None:  # nothing says that the picture has a person or a place
            return replace(rule, roles=tuple(replace(role, generic="") for role in rule.roles))
        return rule

    def _may_enter(self, entity: NamedEntity, evidence: Evidence, steering: Steering) -> bool:
        if not steering.allows(entity.name):
            return False
        if self._as_written or entity.type != "PER":
            return True
        if any(names_it(name, entity.name) for name in steering.require):
            return True
        words = WORD.findall(entity.name)
        return {evidence.name_support(words), *map(evidence.support, words)} == {"file"}
