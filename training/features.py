"""Image features, computed once for each encoder and kept on disk."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from tqdm import tqdm

from training.wit import read_wit_images
from wiki_assist.errors import ImageError
from wiki_assist.models.backend import Backend
from wiki_assist.models.pytorch.encoder import Embeddings, Encoder
from wiki_assist.vision.decode import decode_image, read_image_bytes
from wiki_assist.vision.embedder import shared_embedder

BATCH_SIZE = 16

log = logging.getLogger(__name__)


class FeatureCache:
    def __init__(self, cache: Path, encoder_name: str, device: torch.device) -> None:
        self._encoder_name = encoder_name
        self._device = device
        digest = hashlib.sha1(encoder_name.encode()).hexdigest()[:16]
        self._db = sqlite3.connect(cache / f"features-{digest}.sqlite", timeout=60)
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS features (image TEXT PRIMARY KEY, vector BLOB)"
        )

    @cached_property
    def _encoder(self) -> Encoder:
        return shared_embedder(self._encoder_name, Backend(str(self._device)))

    def get(self, image: str | None) -> Embeddings | None:
        found = self._db.execute("SELECT vector FROM features WHERE image = ?", (image,)).fetchone()
        return np.frombuffer(found[0], np.float32) if found else None

    def dimensions(self) -> int:
        if found := self._db.execute("SELECT vector FROM features").fetchone():
            return len(np.frombuffer(found[0], np.float32))
        return int(self._encoder.embed_images([Image.new("RGB", (64, 64))]).shape[1])

    def fill(self, images: Iterable[str], wit_image_files: Iterable[Path] = ()) -> None:
        """Encode what is missing. A row whose image cannot be had trains without pixels."""
        missing = {image for image in images if self.get(image) is None}
        if not missing:
            return
        pictures = _pictures(missing, wit_image_files)
        with tqdm(desc="image features", total=len(missing), unit=" images") as progress:
            while batch := dict(islice(pictures, BATCH_SIZE)):
                vectors = self._encoder.embed_images(list(batch.values()))
                with self._db:
                    self._db.executemany(
                        "INSERT OR REPLACE INTO features VALUES (?, ?)",
                        zip(batch, (vector.tobytes() for vector in vectors), strict=True),
                    )
                progress.update(len(batch))
        if missing:
            log.warning("%d images are missing or unreadable, e.g. %s", len(missing), min(missing))


def _pictures(missing: set[str], wit_files: Iterable[Path]) -> Iterator[tuple[str, Image.Image]]:
    """Yield each wanted picture once, taking it out of `missing`."""
    paths = [(image, Path(image)) for image in sorted(missing) if "://" not in image]
    sources: Iterator[tuple[str, Path | bytes]] = chain(paths, read_wit_images(wit_files))
    for image, source in sources:
        if image in missing:
            try:
                data = read_image_bytes(source) if isinstance(source, Path) else source
                yield image, decode_image(data)
            except ImageError:
                continue
            missing.discard(image)
