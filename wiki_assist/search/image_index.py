"""An index of images in a folder, searched by vector and by word."""

from collections.abc import Iterable
from pathlib import Path

from wiki_assist.errors import SearchIndexError
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.catalog import CATALOG_FILE, Catalog, Entry
from wiki_assist.search.segments import VectorSearch, compact, list_segments

MAX_FOUND_LIVE = 20_000
# Compressed vectors only shortlist; the stored ones decide.
_SHORTLIST = 4


class ImageIndex:
    def __init__(self, folder: Path, encoder: str | None = None, create: bool = False) -> None:
        """Open the index. With `encoder`, refuse one that was made with another."""
        if create and encoder and not (folder / CATALOG_FILE).exists():
            Catalog.create(folder, encoder)
        self.catalog = Catalog(folder)
        self.encoder: str = self.catalog.setting("encoder")
        if encoder and encoder != self.encoder:
            raise SearchIndexError(
                f"The index in {folder} was made with the encoder {self.encoder}, not {encoder}. "
                f"Pass --encoder {self.encoder}, or build a new index in another folder."
            )
        self.vectors = VectorSearch(self.catalog)

    def __len__(self) -> int:
        return self.catalog.count()

    def add(self, entries: Iterable[Entry], replace: bool = True) -> int:
        """Store entries, and count the new or changed ones. Call `compact` now and then."""
        return self.catalog.add(entries, replace, found_live=False)

    def keep(self, entries: Iterable[Entry]) -> None:
        """Store what a live search embedded. Of such entries, only the newest stay."""
        if self.catalog.add(entries, replace=True, found_live=True):
            self.catalog.keep_newest_live(MAX_FOUND_LIVE)

    def remove(self, name: str) -> int:
        return self.catalog.remove(name)

    def compact(self, afresh: bool = False) -> None:
        compact(self.catalog, afresh)

    def nearest(self, vector: Vector, count: int) -> list[Entry]:
        shortlist = self.catalog.entries(self.vectors.nearest(vector[None], _SHORTLIST * count))
        return sorted(shortlist, key=lambda entry: -float(entry.vector @ vector))[:count]

    def candidates(self, vectors: Vector, words: Iterable[str], count: int) -> list[Entry]:
        """Find the best `count` for each vector and for the words, in no order of merit."""
        ids = {*self.vectors.nearest(vectors, count), *self.catalog.matching(words, count)}
        return self.catalog.entries(sorted(ids))

    def summary(self) -> dict[str, object]:
        files = [path for path in self.catalog.folder.iterdir() if path.is_file()]
        return {
            "images": len(self),
            "encoder": self.encoder,
            "format_version": self.catalog.setting("format_version"),
            "search": "compressed" if list_segments(self.catalog) else "exact",
            "bytes": sum(path.stat().st_size for path in files),
        }
