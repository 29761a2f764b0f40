"""Turns presses of the steering controls into a `Steering`."""

from dataclasses import replace

from wiki_assist.captions.rules.rule import Role, Rule
from wiki_assist.captions.steering import MAX_NAME_CHARACTERS, Steering


def toggled(steering: Steering, action: str, name: str) -> Steering:
    """Require or forbid a name, as `action` says. Doing so twice takes it back."""
    names = {
        key: tuple(n for n in getattr(steering, key) if n != name) for key in ("require", "forbid")
    }
    if name not in getattr(steering, action):
        names[action] += (name,)
    return Steering(names["require"], names["forbid"], steering.rule)


def with_agent(rule: Rule) -> Rule:
    """Offer an agent: a picture may have someone in it whom the encoder did not see."""
    if any(role.name in ("Agent", "Subject") for role in rule.roles):
        return rule
    return replace(rule, roles=(Role("Agent"), *rule.roles))


def edited_rule(rule: Rule, fields: dict[str, str]) -> Rule:
    """Read the rule's form. A capitalised filler is a name, and any other a generic object."""

    def edited(role: Role) -> Role:
        text = fields.get(f"role:{role.name}", "; ".join(role.entities) or role.generic)
        parts = [part.strip() for part in text.split(";") if part.strip()]
        names = tuple(part for part in parts if not part.islower())
        generic = next((part for part in parts if part.islower()), role.generic if names else "")
        return Role(role.name, generic[:MAX_NAME_CHARACTERS], names)

    verb = fields.get("verb", rule.verb).strip()[:MAX_NAME_CHARACTERS]
    return replace(rule, verb=verb, roles=tuple(map(edited, rule.roles)))


def with_rule(steering: Steering, old: Rule, new: Rule) -> Steering:
    """Require the names that the editor wrote into the rule, and forbid those taken out."""
    added = [name for name in new.entities if name not in old.entities]
    require = (*(n for n in steering.require if n in new.entities or n not in old.entities), *added)
    gone = [*steering.forbid, *(name for name in old.entities if name not in new.entities)]
    kept = [*require, *new.entities]
    forbid = tuple(name for name in gone if all(map(Steering(forbid=(name,)).allows, kept)))
    return Steering(require, forbid, new)
