"""The controls that steer a caption: the model, its rule, and names to require or forbid."""

from dataclasses import replace

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.rule import Role, Rule
from wiki_assist.captions.steering import MAX_NAME_CHARACTERS, Steering
from wiki_assist.evidence.names import ranked_by_text
from wiki_assist.ui.widgets import Updates, panel, render
from wiki_assist.ui.workspace import Captioning

MAX_CHIPS = 14
_MODEL_LABELS = {"t5pp": "T5++", "rules": "Rule-driven"}


class SteeringPanel:
    def __init__(self, assistant: Assistant, prefix: str) -> None:
        self._recognizer = assistant.captions.recognizer
        choices = [
            (_MODEL_LABELS.get(name, "This server's"), name) for name in assistant.model_names
        ]
        with gr.Accordion("Steer the caption", open=False, visible=False) as self.box:
            self.model = gr.Radio(choices, value=assistant.settings.model, label="Model")
            self.rule = panel(elem_id=f"{prefix}-rule")
            self.chips = panel(elem_id=f"{prefix}-chips")
        self.outputs = [self.box, self.rule, self.chips]

    def show(self, work: Captioning, request: CaptionRequest) -> Updates:
        steering = work.steering
        found = [
            entity.name for entity in ranked_by_text(request.evidence, self._recognizer)[:MAX_CHIPS]
        ]
        names = dict.fromkeys([*found, *steering.require, *steering.forbid])
        return {
            self.box: gr.update(visible=True),
            self.rule: render("caption_view.rule", work.rule, bool(steering.rule))
            if work.rule
            else "",
            self.chips: render("caption_view.chips", list(names), steering),
        }


def steered(work: Captioning, action: str, value: str, fields: dict[str, str]) -> Steering:
    """The steering after a press of one of the panel's buttons."""
    steering = work.steering
    if action == "apply-rule" and work.rule:
        return with_rule(steering, work.rule, edited_rule(work.rule, fields))
    if action not in ("require", "forbid"):
        return Steering()
    name = value or fields.get("name", "")
    names = {
        key: tuple(n for n in getattr(steering, key) if n != name) for key in ("require", "forbid")
    }
    if name not in getattr(steering, action):
        names[action] += (name,)
    return Steering(names["require"], names["forbid"], steering.rule)


def with_agent(rule: Rule) -> Rule:
    """A picture may have someone in it whom the encoder did not see."""
    if any(role.name in ("Agent", "Subject") for role in rule.roles):
        return rule
    return replace(rule, roles=(Role("Agent"), *rule.roles))


def edited_rule(rule: Rule, fields: dict[str, str]) -> Rule:
    """A capitalised filler is a name; any other is a generic object."""

    def edited(role: Role) -> Role:
        text = fields.get(f"role:{role.name}", "; ".join(role.entities) or role.generic)
        parts = [part.strip() for part in text.split(";") if part.strip()]
        names = tuple(part for part in parts if not part.islower())
        generic = next((part for part in parts if part.islower()), role.generic if names else "")
        return Role(role.name, generic[:MAX_NAME_CHARACTERS], names)

    verb = fields.get("verb", rule.verb).strip()[:MAX_NAME_CHARACTERS]
    return replace(rule, verb=verb, roles=tuple(map(edited, rule.roles)))


def with_rule(steering: Steering, old: Rule, new: Rule) -> Steering:
    """A name that the editor writes into the rule is required; one taken out is forbidden."""
    added = [name for name in new.entities if name not in old.entities]
    require = (*(n for n in steering.require if n in new.entities or n not in old.entities), *added)
    gone = [*steering.forbid, *(name for name in old.entities if name not in new.entities)]
    kept = [*require, *new.entities]
    forbid = tuple(name for name in gone if all(map(Steering(forbid=(name,)).allows, kept)))
    return Steering(require, forbid, new)
