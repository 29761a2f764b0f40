"""Writes mapped batches to an index, and remembers there which shards are finished."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from index.mapper import BAD, Mapped
from index.reader import CUT_SHORT, END, IMAGE
from wiki_assist.search.catalog import Entry
from wiki_assist.search.image_index import ImageIndex

log = logging.getLogger(__name__)


class Writer:
    def __init__(self, index: ImageIndex) -> None:
        self.index = index
        self.cut_short: list[str] = []
        self._bad = Counter[str]()

    def is_finished(self, shard: Path) -> bool:
        return self.index.setting(_key(shard)) is not None

    def bad_images(self, shards: Sequence[Path]) -> int:
        """Count the unreadable images of these shards, in this run and earlier ones."""
        return sum(self.index.setting(_key(s)) or self._bad[str(s)] for s in shards)

    def __call__(self, batch: Sequence[Mapped]) -> None:
        """Store a batch. The first picture of a name stays, so a second reading changes nothing."""
        entries = (
            Entry(m["name"], m["digest"], m["description"], vector=np.frombuffer(m["vector"], "f"))
            for m in batch
            if m["kind"] == IMAGE
        )
        self.index.add(entries, replace=False)
        for mapped in batch:
            shard = mapped["shard"]
            self._bad[shard] += mapped["kind"] == BAD
            if mapped["kind"] == CUT_SHORT:
                self.cut_short.append(shard)
                log.warning("%s is damaged; the rest go on. %s", shard, mapped["description"])
            elif mapped["kind"] == END:
                self.index.write(
                    "REPLACE INTO meta VALUES (?, ?)", _key(Path(shard)), self._bad[shard]
                )
                self.index.compact()
                log.info("Finished %s (%d bad images)", shard, self._bad[shard])


def _key(shard: Path) -> str:
    return f"shard {shard} {shard.stat().st_size}"
