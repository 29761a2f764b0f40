"""The encoder behind a cache. One embedding of a picture serves its caption and every search."""

import hashlib
import logging
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path

import diskcache
import numpy as np
from cachetools import LRUCache
from PIL import Image

from wiki_assist.models.backend import Backend
from wiki_assist.models.interfaces import Encoder, Vector
from wiki_assist.models.manifest import revision_of
from wiki_assist.models.onnx.runtime import OnnxEncoder
from wiki_assist.vision.decode import decode_image

FORMAT_VERSION = 2
MAX_BYTES = 200 * 2**20
ENTRIES_IN_MEMORY = 4_000

log = logging.getLogger(__name__)


class EmbeddingCache:
    """Keeps embeddings on disk between runs. No fault in it reaches the user."""

    def __init__(self, folder: Path, bounded: bool = True) -> None:
        """Unless `bounded`, no entry ever gives way: training needs all of its images."""
        self.path = folder / f"embeddings-{FORMAT_VERSION}"
        self._recent: LRUCache[str, Vector] = LRUCache(ENTRIES_IN_MEMORY)
        self._lock = threading.Lock()
        self._disk: diskcache.Cache | None = None
        with self._forgiving():
            self._disk = diskcache.Cache(self.path, size_limit=MAX_BYTES if bounded else 2**62)

    def get(self, key: str) -> Vector | None:
        with self._lock, self._forgiving():
            if key not in self._recent and self._disk is not None:
                entry = self._disk.get(key, b"")
                if entry == _sealed(data := entry[:-4]):
                    self._recent[key] = np.frombuffer(data, np.float32)
            return self._recent.get(key)

    def put(self, key: str, embedding: Vector) -> None:
        with self._lock, self._forgiving():
            self._recent[key] = np.frombuffer(data := embedding.tobytes(), np.float32)
            if self._disk is not None:
                self._disk.set(key, _sealed(data))

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, diskcache.Timeout) as error:
            log.warning("Embeddings are kept in memory only: %s (%r).", self.path, error)
            self._disk = None
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                shutil.rmtree(self.path, ignore_errors=True)  # the next run begins afresh


def _sealed(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4)


def sha1(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()


class Embedder:
    def __init__(self, name: str, backend: Backend, revision: str = "") -> None:
        self._revision = revision or revision_of(name)
        self.name = name
        self._backend = backend
        self._encoder: Encoder | None = None
        self._lock = threading.RLock()

    @cached_property
    def _cache(self) -> EmbeddingCache:
        return EmbeddingCache(self._backend.cache)

    @property
    def encoder(self) -> Encoder:
        """The network itself, which is loaded when the cache first lacks something."""
        with self._lock:
            self._encoder = self._encoder or self._backend.load_encoder(self.name, self._revision)
            return self._encoder

    def embed_file(self, digest: str, read: Callable[[], bytes]) -> Vector:
        """Embed a picture. `read` is called only if no file with this digest has been seen."""
        if (embedding := self._cache.get(self._key("image", digest))) is None:
            embedding = self.embed_images([decode_image(read())])[0]
            self._cache.put(self._key("image", digest), embedding)
        return embedding

    def embed_bytes(self, data: bytes) -> Vector:
        return self.embed_file(sha1(data), lambda: data)

    def embed_images(self, images: Sequence[Image.Image]) -> Vector:
        return self.encoder.embed_images(images)

    def embed_texts(self, texts: Sequence[str]) -> Vector:
        def key(text: str) -> str:
            return self._key("text", sha1(text.encode(errors="replace")))

        known = {text: own for text in texts if (own := self._cache.get(key(text))) is not None}
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        size = self._backend.batch_size
        for start in range(0, len(missing), size):
            group = missing[start : start + size]
            with self._lock:  # a tokenizer is not safe to share
                known.update(zip(group, self.encoder.embed_texts(group), strict=True))
            for text in group:
                self._cache.put(key(text), known[text])
        return np.stack([known[text] for text in texts])

    def _key(self, kind: str, digest: str) -> str:
        # The engines' vectors differ slightly, and a failed conversion leaves the work to PyTorch.
        fell_back = self._encoder and not isinstance(self._encoder, OnnxEncoder)
        engine = "torch" if fell_back else self._backend.engine
        return f"{self.name}@{self._revision} {engine} {kind} {digest}"


_shared = lru_cache(maxsize=4)(Embedder)
_sharing = threading.Lock()


def shared_embedder(name: str, backend: Backend, revision: str = "") -> Embedder:
    """Give the one embedder for this encoder, however many models use it."""
    with _sharing:
        return _shared(name, backend, revision or revision_of(name))
