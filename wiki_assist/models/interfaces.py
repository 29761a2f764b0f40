"""What each kind of network offers, whichever library runs it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from wiki_assist.models.tokenizer import Tokenizer

if TYPE_CHECKING:
    import torch

Vector = NDArray[np.float32]
"""One embedding, or a matrix with one in each row."""
Scores: TypeAlias = "Vector | torch.Tensor"
"""Log-probabilities, in a row for each sequence. A tensor stays on its device."""


class Engine(Protocol):
    """Writes text a token at a time, for the beam search."""

    start_token: int
    end_token: int

    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> Any:
        """Read the prompts, and return a state with one empty sequence for each."""

    def step(self, state: Any, parents: list[int], tokens: list[int]) -> Scores:
        """Make sequence `i` the old `parents[i]` plus `tokens[i]`, and score what follows."""


class Encoder(Protocol):
    """Embeds images and texts in one space, each as a row of unit length."""

    def embed_images(self, images: Sequence[Image.Image]) -> Vector: ...

    def embed_texts(self, texts: Sequence[str]) -> Vector: ...


class Classifier(Protocol):
    """Scores a pair of texts as a whole, and each of its tokens."""

    tokenizer: Tokenizer

    def logits(self, token_ids: list[int]) -> tuple[Vector, Vector]: ...
