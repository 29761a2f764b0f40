"""From a request to all that a model reads. Training and serving both come through here."""

from dataclasses import dataclass

from wiki_assist.captions.prompt.prompter import Prompt, Prompter
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.evidence.evidence import CONTEXT_KINDS, Evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.tokenizer import Tokenizer
from wiki_assist.vision.embedder import shared_embedder


@dataclass(frozen=True)
class ModelInput:
    prompt: Prompt
    features: Vector | None


class Reader:
    def __init__(self, manifest: Manifest, tokenizer: Tokenizer, backend: Backend) -> None:
        self.manifest = manifest
        self.prompter = Prompter(tokenizer, manifest.limits)
        self.embedder = shared_embedder(manifest.encoder, backend, manifest.encoder_revision)
        self.checker = shared_checker(backend)

    def read(self, request: CaptionRequest) -> ModelInput:
        evidence, image = self.visible(request)
        return ModelInput(self.prompter.prompt(evidence, request.steering.require), image)

    def read_reason(self, shown: str, title: str, sentence: str) -> ModelInput:
        """Ask why the thing `shown` is in the article. The pixels cannot tell."""
        return ModelInput(self.prompter.reason_prompt(shown, title, sentence), None)

    def rule(self, request: CaptionRequest) -> Rule | None:
        """Give the rule that the model follows. Only a rule-driven model has one."""
        return None

    def visible(self, request: CaptionRequest) -> tuple[Evidence, Vector | None]:
        """Give the evidence and the image, less forbidden names and what an ablation hides."""
        hidden = self.manifest.hidden_inputs
        # A model that reads a name but may not write it writes a misspelling of it.
        evidence = request.evidence.without_names(request.steering.forbid)
        for name in CONTEXT_KINDS.keys() & hidden:
            evidence = evidence.with_text(CONTEXT_KINDS[name], "")
        return evidence, None if "image" in hidden else request.embedding
