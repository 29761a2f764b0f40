"""A loaded model: contexts and pictures in, ranked captions out."""

import threading
from collections.abc import Sequence

from PIL import Image

from wiki_assist.captions.candidates import Draft
from wiki_assist.captions.caption import Caption
from wiki_assist.captions.decoding import beam_search, forbid_repeats, forbid_tokens
from wiki_assist.captions.engine import TorchEngine
from wiki_assist.captions.manifest import DEFAULT_MODEL, find_model
from wiki_assist.captions.ranking import Ranker
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.selection import select_captions
from wiki_assist.captions.t5pp import T5PlusPlus
from wiki_assist.device import choose_device
from wiki_assist.errors import ModelError
from wiki_assist.vision.encoder import Embeddings, Encoder, load_encoder

BEAMS = 6
MAX_TOKENS = 40
BATCH_SIZE = 8
_LONGEST_REPEAT = 6  # tokens; one rare name can be five


class Captioner:
    def __init__(self, model: str = DEFAULT_MODEL, device: str = "auto") -> None:
        folder = find_model(model)
        self._device = choose_device(device)
        self.ranker = Ranker.read(folder)
        self.model = T5PlusPlus.load(folder)
        self._engine = TorchEngine(self.model, self._device)
        self._encoder: Encoder | None = None
        self._lock = threading.RLock()

    def load_encoder(self) -> Encoder:
        """The encoder that the model was trained with; rows without pixels never need it."""
        with self._lock:
            if self._encoder is None:
                self._encoder = load_encoder(self.model.manifest.encoder, self._device)
            return self._encoder

    def caption(self, requests: Sequence[CaptionRequest]) -> list[list[Caption]]:
        """Up to five distinct captions for each request, best first."""
        return [
            select_captions(request.context, drafts, request.sources(), self.ranker)
            for request, drafts in zip(requests, self.draft(requests), strict=True)
        ]

    def draft(self, requests: Sequence[CaptionRequest]) -> list[list[Draft]]:
        """The model's raw hypotheses, less those that the length limit cut off."""
        prompter = self.model.prompter
        unwritable = [prompter.tokenizer.unk_token_id, prompter.tokenizer.pad_token_id]
        constraints = [forbid_tokens(unwritable), forbid_repeats(_LONGEST_REPEAT)]
        drafts: list[list[Draft]] = [[] for _ in requests]
        with self._lock:
            prompts = [prompter.prompt(request.context) for request in requests]
            order = sorted(range(len(requests)), key=lambda i: len(prompts[i].token_ids))
            for start in range(0, len(order), BATCH_SIZE):
                batch = order[start : start + BATCH_SIZE]
                token_ids = [prompts[i].token_ids for i in batch]
                images = [self.embed(requests[i].picture) for i in batch]
                found = beam_search(self._engine, token_ids, images, BEAMS, MAX_TOKENS, constraints)
                for i, hypotheses in zip(batch, found, strict=True):
                    for h in [h for h in hypotheses if h.finished] or hypotheses:
                        text = prompter.decode(list(h.tokens), prompts[i].spelling)
                        drafts[i].append(Draft(text, h.log_probability, len(h.tokens)))
        return drafts

    def embed(self, picture: Image.Image | None) -> Embeddings | None:
        if picture is None:
            return None
        encoder = self.load_encoder()
        embedding: Embeddings = encoder.embed_images([picture])[0]
        if len(embedding) != self.model.manifest.image_dimensions:
            raise ModelError(f"This model was not trained with the encoder {encoder.name}.")
        return embedding
