"""One embedding per image or text, from a `transformers` or an `open_clip` model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

from wiki_assist.errors import ModelError
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.pytorch.device import inference_type
from wiki_assist.models.pytorch.hub import pretrained


class TransformersEncoder:
    """SigLIP, CLIP and their kin; also image-only backbones such as ResNet."""

    def __init__(self, name: str, device: torch.device, revision: str = "") -> None:
        self._revision = revision
        self._name = name
        self._device = device
        self._model = pretrained(AutoModel.from_pretrained, name, revision)
        self._model.to(device, inference_type(device)).eval()
        self._processor = pretrained(AutoImageProcessor.from_pretrained, name, revision)

    @cached_property
    def _tokenizer(self) -> Any:
        return pretrained(AutoTokenizer.from_pretrained, self._name, self._revision)

    @torch.inference_mode()
    def embed_images(self, images: Sequence[Image.Image]) -> Vector:
        pixels = self._processor(images=list(images), return_tensors="pt")["pixel_values"]
        embed = getattr(self._model, "get_image_features", self._model)
        return _unit_rows(
            embed(pixel_values=pixels.to(self._device, self._model.dtype)).pooler_output
        )

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> Vector:
        if not hasattr(self._model, "get_text_features"):
            raise ModelError(f"The encoder {self._name} reads images only.")
        # SigLIP pools its last position, so it needs the full padded length it was trained on.
        tokens = self._tokenizer(
            list(texts), padding="max_length", truncation=True, return_tensors="pt"
        )
        return _unit_rows(self._model.get_text_features(**tokens.to(self._device)).pooler_output)


class OpenClipEncoder:
    def __init__(self, name: str, device: torch.device) -> None:
        import open_clip

        self._device = device
        model, _, weights = name.partition(":")[2].partition("@")
        try:
            self._model, self._preprocess = open_clip.create_model_from_pretrained(
                model, pretrained=weights or None, device=device
            )
            self._tokenizer = open_clip.get_tokenizer(model)
        except (RuntimeError, OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"Could not load the encoder {name}: {cause}") from error
        self._model.eval()

    @torch.inference_mode()
    def embed_images(self, images: Sequence[Image.Image]) -> Vector:
        pixels = torch.stack([self._preprocess(image) for image in images])
        return _unit_rows(self._model.encode_image(pixels.to(self._device)))

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> Vector:
        return _unit_rows(self._model.encode_text(self._tokenizer(list(texts)).to(self._device)))


def _unit_rows(features: torch.Tensor) -> Vector:
    return torch.nn.functional.normalize(features.flatten(1).float(), dim=1).cpu().numpy()
