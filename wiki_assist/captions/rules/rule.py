"""A rule, and Algorithm 1 of *Rule-driven News Captioning*, which puts names in its roles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from wiki_assist.evidence.names import EntityType, NamedEntity


@dataclass(frozen=True)
class Role:
    name: str
    generic: str = ""
    """What the picture shows in this role, such as "man"."""
    entities: tuple[str, ...] = ()

    @property
    def filler(self) -> str:
        return " and ".join(self.entities) or self.generic


@dataclass(frozen=True)
class Rule:
    verb: str = ""
    """Empty where the picture shows no action, or there is no picture."""
    roles: tuple[Role, ...] = ()

    @property
    def text(self) -> str:
        roles = [f"{role.name}: {role.filler}" for role in self.roles if role.filler]
        return "; ".join(filter(None, [self.verb, *roles]))

    @property
    def entities(self) -> list[str]:
        return list(dict.fromkeys(name for role in self.roles for name in role.entities))


def replace_entities(
    rule: Rule, entities: Sequence[NamedEntity], vocabulary: Mapping[str, EntityType]
) -> Rule:
    """Replace each object that is in the vocabulary with the entities of its type."""
    roles = []
    for role in rule.roles:
        names = tuple(e.name for e in entities if e.type == vocabulary.get(role.generic))
        roles.append(replace(role, entities=names) if names else role)
    return replace(rule, roles=tuple(roles))
