"""Recall, speed and memory of the compressed index, on vectors made from real embeddings."""

import argparse
import multiprocessing
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from wiki_assist.command import run_command
from wiki_assist.models.backend import Backend
from wiki_assist.models.interfaces import Vector
from wiki_assist.rows import Row, read_rows
from wiki_assist.search.catalog import Entry
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import Ranking, unit
from wiki_assist.settings import DEFAULT_ENCODER
from wiki_assist.vision.embedder import Embedder

BLOCK, QUERIES, TOP = 10_000, 200, 10
NOISE = 0.6
"""Each vector is a real one, plus this share of the real set's own spread, along its own axes."""


def synthetic(real: Vector, count: int, seed: int) -> Iterator[Vector]:
    random = np.random.default_rng(seed)
    _, sizes, axes = np.linalg.svd(real - real.mean(0), full_matrices=False)
    spread = NOISE * sizes[:, None] * axes / len(real) ** 0.5
    for start in range(0, count, BLOCK):
        size = min(BLOCK, count - start)
        noise = random.standard_normal((size, len(spread)), np.float32) @ spread
        yield unit(real[random.integers(len(real), size=size)] + noise)


def nearest(index: ImageIndex, vector: Vector, count: int) -> list[Entry]:
    """Order a shortlist by the stored vectors, as a search's ranking does."""
    shortlist = index.candidates(vector[None], (), 4 * count)
    return sorted(shortlist, key=lambda entry: -float(entry.vector @ vector))[:count]


def exact(folder: Path, queries: Vector) -> tuple[list[set[str]], float]:
    """The true neighbours, and the seconds for one query, with FAISS's flat index in memory."""
    import faiss

    flat = faiss.IndexFlatIP(queries.shape[1])
    for _, vectors in ImageIndex(folder).vectors(0):
        flat.add(vectors)
    started = time.perf_counter()
    for query in queries[:10]:
        flat.search(query[None], TOP)
    seconds = (time.perf_counter() - started) / 10
    return [set(map(str, row)) for row in flat.search(queries, TOP)[1]], seconds


def compressed(folder: Path, queries: Vector) -> tuple[list[set[str]], float, int]:
    index = ImageIndex(folder)
    nearest(index, queries[0], TOP)
    started = time.perf_counter()
    found = [{entry.name for entry in nearest(index, query, TOP)} for query in queries]
    return found, (time.perf_counter() - started) / len(queries), psutil.Process().memory_info().rss


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.index_scale", description=__doc__)
    parser.add_argument("rows", type=Path, help="rows with pixels")
    parser.add_argument(
        "--index", type=Path, required=True, help="a scratch folder; 2.2 GB a million"
    )
    parser.add_argument("--vectors", type=int, default=1_000_000)
    parser.add_argument("--build-only", action="store_true")
    arguments = parser.parse_args()
    embedder, rows = Embedder(DEFAULT_ENCODER, Backend()), list(read_rows(arguments.rows))
    paths = sorted({row.image_path for row in rows if isinstance(row, Row) and row.image_path})
    real = np.stack([embedder.embed_bytes(path.read_bytes()) for path in paths])
    index, started = ImageIndex(arguments.index, embedder.name, create=True), time.perf_counter()
    if len(index) < arguments.vectors:
        for number, block in enumerate(synthetic(real, arguments.vectors, 0)):
            index.add(Entry(str(i), "", vector=v) for i, v in enumerate(block, number * BLOCK))
    index.compact()
    print(f"{index.summary()}, after {time.perf_counter() - started:.0f} s")
    if arguments.build_only:
        return
    contexts = [row.context for row in rows if isinstance(row, Row)][:QUERIES]
    sections = (Query(c.page_title, c.section_title, c.section) for c in contexts)
    texts = np.concatenate([Ranking(query, embedder).search_vectors for query in sections])
    queries = np.concatenate([next(synthetic(real, QUERIES, 1)), texts])
    # A process each, so that the resident memory is the search's own.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        truth, exact_seconds = pool.apply(exact, (arguments.index, queries))
        found, seconds, memory = pool.apply(compressed, (arguments.index, queries))
    recalls = [len(a & b) / TOP for a, b in zip(truth, found, strict=True)]
    for kind, values in (("images", recalls[:QUERIES]), ("sections", recalls[QUERIES:])):
        print(f"Recall@{TOP} for {kind}: {np.mean(values):.3f}")
    print(f"A query: {seconds * 1e3:.1f} ms; exact search: {exact_seconds * 1e3:.0f} ms")
    print(f"Resident memory: {memory / 2**20:.0f} MB")


if __name__ == "__main__":
    run_command(main)
