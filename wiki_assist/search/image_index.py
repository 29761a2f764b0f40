"""An index of images, searched in compressed FAISS segments and, for the newest, exactly."""

import logging
import os
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from wiki_assist.errors import SearchIndexError
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.catalog import Catalog, Entry

EXACT_LIMIT = 50_000
SEGMENT_LIMIT = 2_000_000
"""A segment is built in memory, at 400 bytes an image."""
PROBES = 16
_SAMPLE_PER_LIST = 40
_RETRAIN_GROWTH = 3

log = logging.getLogger(__name__)


class Segment(NamedTuple):
    file: str
    last_id: int
    size: int
    trained_on: int
    bytes: int


class ImageIndex(Catalog):
    """Follows the catalogue, so it sees what another process has just added."""

    def __init__(self, folder: Path, encoder: str | None = None, create: bool = False) -> None:
        super().__init__(folder, encoder, create)
        self._search_lock = threading.Lock()
        self._mapped: dict[Segment, Any] = {}
        self._state: object = None
        self._newest: list[tuple[NDArray[np.int64], Vector]] = []

    def candidates(self, queries: Vector, words: Iterable[str], count: int) -> list[Entry]:
        """Find about the best `count` for each vector and for the words, in no order of merit."""
        with self._search_lock:
            self._refresh()
            found = [segment.search(queries, count) for segment in self._mapped.values()]
            # In NumPy, so that a small index never loads faiss.
            for ids, vectors in self._newest:
                found.append((queries @ vectors.T, np.tile(ids, (len(queries), 1))))
        if not found:
            return []
        scores, ids = (np.concatenate(parts, 1) for parts in zip(*found, strict=True))
        best = np.take_along_axis(ids, np.argsort(-scores, 1, kind="stable")[:, :count], 1)
        return self.entries({*best.ravel().tolist(), *self.matching(words, count)})

    def compact(self, afresh: bool = False) -> None:
        """Move the newest vectors into a segment, once they are too many to search exactly."""
        with FileLock(self.folder / "lock"):
            if afresh:
                self.write("DELETE FROM segments")
            while self.count(_last_id(segments := self._segments())) >= EXACT_LIMIT:
                growing = segments.pop() if segments and segments[-1].size < SEGMENT_LIMIT else None
                new = self._build(_last_id(segments), growing)
                with self.writing() as db:
                    db.execute("DELETE FROM segments WHERE file = ?", [growing and growing.file])
                    db.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?)", new)
            for path in self.folder.glob("segment-*.faiss"):
                if all(segment.file != path.name for segment in segments):
                    with suppress(OSError):  # on Windows, a reader still has it mapped
                        path.unlink()

    def summary(self) -> dict[str, object]:
        return {
            "images": len(self),
            "encoder": self.setting("encoder"),
            "format_version": self.setting("format_version"),
            "search": "compressed" if self._segments() else "exact",
            "bytes": sum(path.stat().st_size for path in self.folder.iterdir() if path.is_file()),
        }

    def _segments(self) -> list[Segment]:
        return [Segment(*row) for row in self.query("SELECT * FROM segments ORDER BY last_id")]

    def _refresh(self) -> None:
        segments = self._segments()
        if (state := (segments, self.setting("removals"))) != self._state:
            try:
                self._mapped = {s: self._mapped.get(s) or self._read(s) for s in segments}
            except SearchIndexError:
                if self._segments() == segments:
                    raise
                return self._refresh()  # a build replaced the segment just now
            for mapped in self._mapped.values():
                mapped.nprobe = PROBES
            self._state, self._newest = state, []
        last_id = int(self._newest[-1][0][-1]) if self._newest else _last_id(segments)
        self._newest += self.vectors(last_id)

    def _build(self, after: int, growing: Segment | None) -> Segment:
        members = f"SELECT id FROM images WHERE id > ? ORDER BY id LIMIT {SEGMENT_LIMIT}"
        ((last, size),) = self.query(f"SELECT max(id), count(*) FROM ({members})", after)
        log.info("Compressing %d vectors", size)
        if growing and size < _RETRAIN_GROWTH * growing.trained_on:
            index = self._read(growing, mapped=False)
            trained_on, after = growing.trained_on, growing.last_id
        else:
            index, trained_on = self._trained(after, last, size), size
        for ids, vectors in self.vectors(after, last):
            index.add_with_ids(vectors, ids)
        faiss, path = _faiss(), self.folder / f"segment-{uuid4().hex}.faiss"
        with path.open("wb") as file:
            faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))
            file.flush()
            os.fsync(file.fileno())
        return Segment(path.name, last, size, trained_on, path.stat().st_size)

    def _trained(self, after: int, last: int, size: int) -> Any:
        lists = max(1, min(int(2 * size**0.5), size // _SAMPLE_PER_LIST))
        every = max(1, size // (lists * _SAMPLE_PER_LIST))
        sample = np.concatenate([vectors for _, vectors in self.vectors(after, last, every)])
        faiss, dimensions = _faiss(), sample.shape[1]
        index = faiss.index_factory(dimensions, f"IVF{lists},SQ4", faiss.METRIC_INNER_PRODUCT)
        exact = faiss.IndexFlatIP(dimensions)
        clustering = faiss.index_cpu_to_all_gpus(exact) if faiss.get_num_gpus() else exact
        index.clustering_index, index.cp.min_points_per_centroid = clustering, 1
        index.train(sample)
        index.clustering_index = None
        return index

    def _read(self, segment: Segment, mapped: bool = True) -> Any:
        faiss, path = _faiss(), self.folder / segment.file
        with suppress(OSError, RuntimeError):
            if path.stat().st_size == segment.bytes:
                if os.name == "nt" and not str(path).isascii():  # faiss cannot open such a path
                    with path.open("rb") as file:
                        return faiss.read_index(faiss.PyCallbackIOReader(file.read))
                return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC if mapped else 0)
        raise SearchIndexError(
            f"{path} is missing or cut short. Nothing is lost: rebuild it with "
            f"`wiki-assist index repair --index {self.folder}`."
        )


def _last_id(segments: list[Segment]) -> int:
    return segments[-1].last_id if segments else 0


def _faiss() -> Any:
    """Import faiss. On macOS it and torch each bring an OpenMP, and two abort the process."""
    if sys.platform == "darwin":
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
    import faiss

    if sys.platform == "darwin":
        faiss.omp_set_num_threads(1)  # for this thread; two pools of threads crash
    return faiss
