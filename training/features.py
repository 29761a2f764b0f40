"""Image features, computed once for each encoder and kept on disk."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from PIL import Image
from tqdm import tqdm

from training.wit import read_wit_images
from wiki_assist.errors import ImageError
from wiki_assist.models.interfaces import Vector
from wiki_assist.vision.decode import decode_image, read_image_bytes
from wiki_assist.vision.embedder import Embedder, EmbeddingCache, sha1

BATCH_SIZE = 16

log = logging.getLogger(__name__)


class FeatureCache:
    """Keeps each feature under its image's hash, or for WIT its URL."""

    def __init__(self, cache: Path, embedder: Embedder) -> None:
        self._embedder = embedder
        self._cache = EmbeddingCache(cache, bounded=False)

    def get(self, image: str | None) -> Vector | None:
        return self._cache.get(self._key(image)) if image else None

    def _key(self, image: str) -> str:
        is_a_file = "://" not in image and Path(image).is_file()
        return f"{self._embedder.name} {sha1(Path(image).read_bytes()) if is_a_file else image}"

    def dimensions(self) -> int:
        return int(self._embedder.embed_images([Image.new("RGB", (64, 64))]).shape[1])

    def fill(self, images: Iterable[str], wit_image_files: Iterable[Path] = ()) -> None:
        """Encode what is missing. A row whose image cannot be had trains without pixels."""
        missing = {image for image in images if self.get(image) is None}
        if not missing:
            return
        pictures = _pictures(missing, wit_image_files)
        with tqdm(desc="image features", total=len(missing), unit=" images") as progress:
            while batch := dict(islice(pictures, BATCH_SIZE)):
                vectors = self._embedder.embed_images(list(batch.values()))
                for image, vector in zip(batch, vectors, strict=True):
                    self._cache.put(self._key(image), vector)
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
