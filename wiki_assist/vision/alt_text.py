"""Drafts alt text from the pixels alone, with a small vision-language model."""

import threading
from functools import cached_property
from typing import Any

import numpy as np
import regex
import torch
from PIL import Image

from wiki_assist.cpu_kernels import use_onednn
from wiki_assist.device import inference_type
from wiki_assist.errors import ImageError
from wiki_assist.hub import pretrained
from wiki_assist.review.style import is_malformed
from wiki_assist.sentences import first_sentence

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
_QUESTION = "Can you describe this image?"
# Asked for a short sentence, the model says "A painting is displayed". A long answer opens better.
_ANSWER = "The image depicts"
_MAX_TOKENS = 28
_OPENING = regex.compile(r"(?i)^(?:an? (?:image|picture) of |an? scene (?:from|of) )+")
# What follows these is a guess, or half-told lettering.
_GUESS = regex.compile(
    r",? (?:likely|possibly|specifically|presumably|which|showcasing|highlighting|known as|"
    r"titled|named|called|labeled|that (?:says|reads|appears))\b.*|"
    r"(?<=\bmap) (?:of|showing|that)\b.*"
)
_PRAISE = regex.compile(
    r"\b(?:serene|picturesque|bustling|vibrant|lush|beautiful|stunning|detailed|majestic)\b"
    r"(?:,| and)? "
)


class AltWriter:
    """The model loads on first use."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._lock = threading.Lock()

    @cached_property
    def _parts(self) -> tuple[Any, Any, list[int]]:
        from transformers import AutoModelForImageTextToText, AutoProcessor

        processor = pretrained(AutoProcessor.from_pretrained, MODEL, do_image_splitting=False)
        model = pretrained(AutoModelForImageTextToText.from_pretrained, MODEL)
        use_onednn(model.to(self._device, inference_type(self._device)).requires_grad_(False))
        tokenizer = processor.tokenizer
        texts = tokenizer.batch_decode(np.arange(tokenizer.vocab_size)[:, None])
        # The model guesses at names and lettering, so it gets no capital, digit or quotation mark.
        naming = [i for i, text in enumerate(texts) if regex.search(r"[\p{Lu}\d\"“]", text)]
        return processor, model.eval(), naming

    def __call__(self, picture: Image.Image) -> str:
        with self._lock, torch.inference_mode():
            processor, model, naming = self._parts
            content = [{"type": "image"}, {"type": "text", "text": _QUESTION}]
            prompt = processor.apply_chat_template(
                [{"role": "user", "content": content}], add_generation_prompt=True
            )
            inputs = processor(text=f"{prompt} {_ANSWER}", images=[picture], return_tensors="pt")
            tokens = model.generate(
                **inputs.to(self._device, model.dtype),
                max_new_tokens=_MAX_TOKENS,
                do_sample=False,
                suppress_tokens=naming,
                eos_token_id=processor.tokenizer.convert_tokens_to_ids([".", "<end_of_utterance>"]),
            )
            written = tokens[0, inputs["input_ids"].shape[1] :]
            return plain_sentence(processor.decode(written, skip_special_tokens=True).strip())


def plain_sentence(text: str) -> str:
    """Without an opening such as "An image of", guesses and praise."""
    text = _GUESS.sub(".", _OPENING.sub("", _PRAISE.sub("", first_sentence(text))))
    text = regex.sub(r"\b([Aa]) (?=[aeio])", r"\1n ", text)
    if not text.endswith("."):  # cut off by the length limit
        text = regex.sub(r"(?r)(?:,| and| with) .*?$", "", text, count=1)
    text = text.rstrip(" .,")
    if len(text.split()) < 2 or is_malformed(text):
        raise ImageError("The model could not describe this picture. Write the alt text yourself.")
    return f"{text[0].upper()}{text[1:]}."
