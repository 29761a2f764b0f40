"""The encoder behind a cache. One embedding of a picture serves its caption and every search."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from wiki_assist.models.backend import Backend
from wiki_assist.vision.decode import decode_image
from wiki_assist.vision.embedding_cache import EmbeddingCache

if TYPE_CHECKING:
    from wiki_assist.models.pytorch.encoder import Embeddings, Encoder


def sha1(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()


class Embedder:
    def __init__(self, name: str, backend: Backend) -> None:
        self.name = name
        self._backend = backend
        self._cache = EmbeddingCache(backend.cache)
        self._encoder: Encoder | None = None
        self._lock = threading.RLock()

    @property
    def encoder(self) -> "Encoder":
        """Loaded when the cache first lacks something."""
        with self._lock:
            self._encoder = self._encoder or self._backend.load_encoder(self.name)
            return self._encoder

    def embed_file(self, digest: str, read: Callable[[], bytes]) -> "Embeddings":
        """`read` is called only if no file with this digest has been seen."""
        key = self._key("image", digest)
        if (embedding := self._cache.get(key)) is None:
            embedding = self.embed_images([decode_image(read())])[0]
            self._cache.put(key, embedding)
        return embedding

    def embed_bytes(self, data: bytes) -> "Embeddings":
        return self.embed_file(sha1(data), lambda: data)

    def embed_images(self, images: Sequence[Image.Image]) -> "Embeddings":
        return self.encoder.embed_images(images)

    def embed_texts(self, texts: Sequence[str]) -> "Embeddings":
        keys = {text: self._key("text", sha1(text.encode(errors="replace"))) for text in texts}
        known = {text: e for text, key in keys.items() if (e := self._cache.get(key)) is not None}
        missing = [text for text in keys if text not in known]
        size = self._backend.batch_size
        for start in range(0, len(missing), size):
            group = missing[start : start + size]
            with self._lock:  # a tokenizer is not safe to share
                known.update(zip(group, self.encoder.embed_texts(group), strict=True))
            for text in group:
                self._cache.put(keys[text], known[text])
        return np.stack([known[text] for text in texts])

    def _key(self, kind: str, digest: str) -> str:
        return f"{self.name} {self._backend.engine} {kind} {digest}"


_shared = lru_cache(maxsize=4)(Embedder)
_sharing = threading.Lock()


def shared_embedder(name: str, backend: Backend) -> Embedder:
    """One in memory for each encoder, however many models use it."""
    with _sharing:
        return _shared(name, backend)
