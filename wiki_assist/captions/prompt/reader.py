"""From a request to all that a model reads. Training and serving both come through here."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import regex

from wiki_assist.captions.prompt.picture_hint import picture_hint
from wiki_assist.captions.prompt.prompter import Prompt, Prompter
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.models.manifest import Manifest
from wiki_assist.text.context import Context
from wiki_assist.vision.embedder import Embedder

if TYPE_CHECKING:
    from wiki_assist.models.pytorch.encoder import Embeddings


@dataclass(frozen=True)
class ModelInput:
    prompt: Prompt
    features: "Embeddings | None"


class Reader:
    def __init__(self, manifest: Manifest, prompter: Prompter, embedder: Embedder) -> None:
        self.manifest = manifest
        self.prompter = prompter
        self.embedder = embedder

    def read(self, request: CaptionRequest) -> ModelInput:
        seen = self.visible(request)
        context, image = seen.context, seen.embedding
        hints = self.manifest.options.get("picture_hints")
        if hints and image is not None and seen.has_little_to_go_on:
            context = replace(context, image_name=picture_hint(context, image, self.embedder))
        return ModelInput(self.prompter.prompt(context, seen.steering.require), image)

    def rule(self, request: CaptionRequest) -> Rule | None:
        """Only a rule-driven model has one."""
        return None

    def visible(self, request: CaptionRequest) -> CaptionRequest:
        """Without the forbidden names, and without the inputs that an ablation hides."""
        hidden = self.manifest.hidden_inputs
        context = replace(request.context, **{name: "" for name in hidden if name != "image"})
        return replace(
            request,
            context=without_names(context, request.steering.forbid),
            embedding=None if "image" in hidden else request.embedding,
        )


def without_names(context: Context, names: tuple[str, ...]) -> Context:
    """A model that reads a name but may not write it writes a misspelling of it."""
    if not names:
        return context
    spelt = ("[ _]+".join(map(regex.escape, name.split())) for name in names)
    pattern = regex.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(spelt)})(?:['’]s)?(?![^\W_]),?")
    return replace(context, **{key: pattern.sub("", text) for key, text in vars(context).items()})
