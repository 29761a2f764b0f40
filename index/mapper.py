"""Turns pictures into vectors, a batch at a time."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

from PIL import Image

from index.reader import IMAGE, Item
from wiki_assist.errors import ImageError
from wiki_assist.models.backend import Backend
from wiki_assist.vision.decode import decode_image
from wiki_assist.vision.embedder import sha1

BAD = "bad"


class Mapped(TypedDict):
    shard: str
    kind: str
    name: str
    description: str
    digest: str
    vector: bytes


class Mapper:
    def __init__(self, encoder: str, backend: Backend) -> None:
        self._encoder = backend.load_encoder(encoder)
        self._decoders = ThreadPoolExecutor()  # one thread cannot decode as fast as a GPU embeds

    def __call__(self, items: Sequence[Item]) -> list[Mapped]:
        pictures = list(self._decoders.map(_decoded, items))
        sound = [picture for picture in pictures if picture]
        vectors = iter(list(self._encoder.embed_images(sound)) if sound else [])
        return [
            Mapped(
                shard=item["shard"],
                kind=BAD if item["kind"] == IMAGE and not picture else item["kind"],
                name=item["name"],
                description=item["description"],
                digest=sha1(item["data"]),
                vector=next(vectors).tobytes() if picture else b"",
            )
            for item, picture in zip(items, pictures, strict=True)
        ]


def _decoded(item: Item) -> Image.Image | None:
    try:
        return decode_image(item["data"])
    except ImageError:
        return None
