"""The FAISS side of an index: compressed, memory-mapped segments, then the newest ones exactly."""

import logging
import os
import sys
import threading
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any
from uuid import uuid4

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from wiki_assist.errors import SearchIndexError
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.catalog import Catalog

EXACT_LIMIT = 50_000
SEGMENT_LIMIT = 2_000_000
"""A segment is built in memory, at 400 bytes an image."""
PROBES = 16
_SAMPLE_PER_LIST = 40
_RETRAIN_GROWTH = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Segment:
    file: str
    last_id: int
    size: int
    trained_on: int
    bytes: int


def list_segments(catalog: Catalog) -> list[Segment]:
    return [Segment(*row) for row in catalog.query("SELECT * FROM segments ORDER BY last_id")]


class VectorSearch:
    """Follows the catalogue, so it sees what another process has just added."""

    def __init__(self, catalog: Catalog) -> None:
        self.probes = PROBES
        self._catalog = catalog
        self._lock = threading.Lock()
        self._mapped: dict[Segment, Any] = {}
        self._state: object = None
        self._newest: list[tuple[NDArray[np.int64], Vector]] = []

    def nearest(self, queries: Vector, count: int) -> list[int]:
        """Find the ids of about the `count` nearest to each query. Some may be removed ones."""
        with self._lock:
            self._refresh()
            found = [_search(part, queries, count, self.probes) for part in self._mapped.values()]
            # In NumPy, so that a small index never loads faiss.
            for ids, vectors in self._newest:
                found.append((queries @ vectors.T, np.tile(ids, (len(queries), 1))))
        if not found:
            return []
        scores, ids = (np.concatenate(parts, 1) for parts in zip(*found, strict=True))
        best = np.take_along_axis(ids, np.argsort(-scores, 1, kind="stable")[:, :count], 1)
        return sorted(set(best.ravel().tolist()) - {-1})

    def _refresh(self) -> None:
        segments = list_segments(self._catalog)
        if (state := (segments, self._catalog.setting("removals"))) != self._state:
            try:
                self._mapped = {s: self._mapped.get(s) or _read(self._catalog, s) for s in segments}
            except SearchIndexError:
                if list_segments(self._catalog) == segments:
                    raise
                return self._refresh()  # a build replaced the segment just now
            self._state, self._newest = state, []
        last_ids = [segment.last_id for segment in segments]
        last_ids += [int(ids[-1]) for ids, _ in self._newest]
        self._newest += self._catalog.vectors(max(last_ids, default=0))


def _search(segment: Any, queries: Vector, count: int, probes: int) -> Any:
    faiss = _faiss()
    options = faiss.SearchParametersIVF()
    options.nprobe = probes
    return segment.search(queries, count, params=options)


def compact(catalog: Catalog, afresh: bool = False) -> None:
    """Move the newest vectors into a segment, once they are too many to search exactly."""
    with FileLock(catalog.folder / "lock"):
        if afresh:
            with catalog.writing() as db:
                db.execute("DELETE FROM segments")
        while True:
            segments = list_segments(catalog)
            if catalog.count(segments[-1].last_id if segments else 0) < EXACT_LIMIT:
                break
            growing = segments.pop() if segments and segments[-1].size < SEGMENT_LIMIT else None
            new = _build(catalog, segments[-1].last_id if segments else 0, growing)
            with catalog.writing() as db:
                db.execute("DELETE FROM segments WHERE file = ?", [growing and growing.file])
                db.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?)", astuple(new))
        used = {segment.file for segment in segments}
        for path in catalog.folder.glob("segment-*.faiss"):
            if path.name not in used:
                with suppress(OSError):  # on Windows, a reader still has it mapped
                    path.unlink()


def _build(catalog: Catalog, after: int, growing: Segment | None) -> Segment:
    faiss = _faiss()
    members = "SELECT id FROM images WHERE id > ? ORDER BY id LIMIT ?"
    ((last, size),) = catalog.query(
        f"SELECT max(id), count(*) FROM ({members})", after, SEGMENT_LIMIT
    )
    log.info("Compressing %d vectors", size)
    if growing and size < _RETRAIN_GROWTH * growing.trained_on:
        index = _read(catalog, growing, mapped=False)
        trained_on, after = growing.trained_on, growing.last_id
    else:
        index, trained_on = _trained(catalog, after, last, size), size
    for ids, vectors in catalog.vectors(after, last):
        index.add_with_ids(vectors, ids)
    path = catalog.folder / f"segment-{uuid4().hex}.faiss"
    with path.open("wb") as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))
        file.flush()
        os.fsync(file.fileno())
    return Segment(path.name, last, size, trained_on, path.stat().st_size)


def _trained(catalog: Catalog, after: int, last: int, size: int) -> Any:
    faiss = _faiss()
    lists = max(1, min(int(2 * size**0.5), size // _SAMPLE_PER_LIST))
    every = max(1, size // (lists * _SAMPLE_PER_LIST))
    sample = np.concatenate([vectors for _, vectors in catalog.vectors(after, last, every)])
    index: Any = faiss.index_factory(sample.shape[1], f"IVF{lists},SQ4", faiss.METRIC_INNER_PRODUCT)
    clustering = _exact_index(sample.shape[1])
    index.clustering_index, index.cp.min_points_per_centroid = clustering, 1
    index.train(sample)
    index.clustering_index = None
    return index


def _exact_index(dimensions: int) -> Any:
    faiss = _faiss()
    index = faiss.IndexFlatIP(dimensions)
    return faiss.index_cpu_to_all_gpus(index) if faiss.get_num_gpus() else index


def _read(catalog: Catalog, segment: Segment, mapped: bool = True) -> Any:
    faiss = _faiss()
    path = catalog.folder / segment.file
    with suppress(OSError, RuntimeError):
        if path.stat().st_size == segment.bytes:
            if os.name == "nt" and not str(path).isascii():  # faiss cannot open such a path
                with path.open("rb") as file:
                    return faiss.read_index(faiss.PyCallbackIOReader(file.read))
            return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC if mapped else 0)
    raise SearchIndexError(
        f"{path} is missing or cut short. Nothing is lost: rebuild it with "
        f"`wiki-assist index repair --index {catalog.folder}`."
    )


def _faiss() -> Any:
    """Import faiss. On macOS it and torch each bring an OpenMP, and two abort the process."""
    if sys.platform == "darwin":
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
    import faiss

    if sys.platform == "darwin":
        faiss.omp_set_num_threads(1)  # for this thread; two pools of threads crash
    return faiss
