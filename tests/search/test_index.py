import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys

import numpy as np
import pytest

from benchmarks import index_scale
from wiki_assist.cli import run
from wiki_assist.errors import SearchIndexError
from wiki_assist.search import catalog, image_index
from wiki_assist.search.catalog import Entry
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.ranking import unit

RANDOM = np.random.default_rng(0)
CENTRES = RANDOM.standard_normal((20, 32), "f")
VECTORS = unit(CENTRES[np.arange(3000) % 20] + 0.4 * RANDOM.standard_normal((3000, 32), "f"))


def entries(start, stop):
    return [Entry(f"{n}.jpg", str(n), vector=VECTORS[n]) for n in range(start, stop)]


def nearest(index, number, count=1):
    return [entry.name for entry in index_scale.nearest(index, VECTORS[number], count)]


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setattr(image_index, "EXACT_LIMIT", 500)
    monkeypatch.setattr(image_index, "SEGMENT_LIMIT", 2000)
    return ImageIndex(tmp_path / "my index #1", "an encoder", create=True)


def test_adding_again_changes_nothing_and_a_new_version_replaces_the_old(index):
    assert [index.add(entries(0, 5)), index.add(entries(0, 5))] == [5, 0]
    assert index.add([Entry("0.jpg", "new", vector=VECTORS[7])]) == 1
    assert (len(index), nearest(index, 7)) == (5, ["0.jpg"])
    assert (index.remove("0.jpg"), index.remove("0.jpg")) == (1, 0)
    assert "0.jpg" not in nearest(index, 7, 10)


def test_words_are_found_and_are_never_operators(index):
    index.add([*entries(0, 3), Entry("Łódź_mills.jpg", "x", "A weir", vector=VECTORS[3])])
    for word in ("mill", "weirs"):
        assert index.matching([word, 'NOT "', "a*", "NEAR(", "text:"], 5) == [4]


def test_a_reader_follows_a_growing_index_into_compressed_segments(index):
    reader = ImageIndex(index.folder)
    for start, stop, files in [(0, 400, 0), (400, 900, 1), (900, 1500, 1), (1500, 3000, 2)]:
        index.add(entries(start, stop))
        assert nearest(reader, stop - 1) == [f"{stop - 1}.jpg"]
        index.compact()
        assert len(list(index.folder.glob("*.faiss"))) == files or os.name == "nt"  # mapped
        assert nearest(reader, start) == [f"{start}.jpg"]
    truth = np.argsort(-VECTORS[:50] @ VECTORS.T)[:, :10]
    hits = [{f"{n}.jpg" for n in row} & {*nearest(reader, i, 10)} for i, row in enumerate(truth)]
    assert sum(map(len, hits)) >= 0.95 * truth.size
    index.remove("5.jpg")
    assert "5.jpg" not in nearest(reader, 5, 10)


def test_only_the_newest_live_finds_are_kept(index, monkeypatch):
    monkeypatch.setattr(catalog, "MAX_FOUND_LIVE", 2)
    index.add(entries(0, 1))
    index.keep(entries(0, 5))
    assert sorted(nearest(index, 0, 9)) == ["0.jpg", "3.jpg", "4.jpg"]


KILLED_WRITER = """
import os, sys, pathlib, numpy
from wiki_assist.search.image_index import Entry, ImageIndex
def doomed():
    yield from (Entry(f"new {n}", "", vector=numpy.ones(32, "f")) for n in range(30_000))
    os.kill(os.getpid(), 9)
ImageIndex(pathlib.Path(sys.argv[1])).add(doomed())
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.slow
def test_a_kill_during_a_write_loses_nothing(index):
    index.add(entries(0, 600))
    index.compact()
    index._db.close()
    done = subprocess.run([sys.executable, "-c", KILLED_WRITER, index.folder])
    assert done.returncode == -signal.SIGKILL
    after = ImageIndex(index.folder)
    assert (len(after), nearest(after, 599), after.add(entries(600, 601))) == (600, ["599.jpg"], 1)


def test_another_encoder_or_a_newer_format_is_refused_with_advice(index):
    folder = index.folder
    with pytest.raises(SearchIndexError, match="Pass --encoder an encoder"):
        ImageIndex(folder, "another")
    with sqlite3.connect(folder / "index.sqlite") as db:
        db.execute("UPDATE meta SET value = 99 WHERE key = 'format_version'")
    with pytest.raises(SearchIndexError, match="Upgrade"):
        ImageIndex(folder)
    with pytest.raises(SearchIndexError, match="index add"):
        ImageIndex(folder / "absent")


@pytest.mark.parametrize("share", [0, 0.0001, 0.5, 0.999])
def test_a_truncated_catalogue_says_what_to_do(index, share):
    index.add(entries(0, 400))
    index._db.close()
    path = index.folder / "index.sqlite"
    os.truncate(path, int(path.stat().st_size * share))
    with pytest.raises(SearchIndexError, match=r"damaged.*Restore it"):
        ImageIndex(path.parent, "an encoder", create=True)


def test_a_truncated_segment_is_repaired(index, capsys):
    index.add(entries(0, 600))
    index.compact()
    (path,) = index.folder.glob("*.faiss")
    os.truncate(path, 100)
    with pytest.raises(SearchIndexError, match="wiki-assist index repair"):
        nearest(index, 0)
    assert run(["index", "repair", "--index", str(path.parent)]) == 0
    assert json.loads(capsys.readouterr().out)["search"] == "compressed"
    assert nearest(index, 0) == ["0.jpg"]


@pytest.mark.parametrize("kept", [("", "-wal", "-shm"), ("", "-wal")])
def test_a_read_only_index_keeps_what_a_killed_writer_had_added(index, tmp_path, monkeypatch, kept):
    index.add(entries(0, 400))
    for suffix in kept:  # as they stand while the writer runs
        shutil.copy(index.folder / f"index.sqlite{suffix}", tmp_path)
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert len(ImageIndex(tmp_path)) == 400


FILLING_DISK = """
import pathlib, resource, signal, sys
from wiki_assist.errors import SearchIndexError
from wiki_assist.search.image_index import ImageIndex
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
for room in range(4096, 200_000, 8192):
    folder = pathlib.Path(sys.argv[1], str(room))
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    try:
        ImageIndex(folder, "an encoder", create=True)._db.close()
    except SearchIndexError:
        print("refused")
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file sizes")
@pytest.mark.slow
def test_a_disk_that_fills_leaves_a_whole_index_or_none(tmp_path):
    done = subprocess.run([sys.executable, "-c", FILLING_DISK, tmp_path], capture_output=True)
    assert (done.returncode, b"refused" in done.stdout) == (0, True)
    for folder in tmp_path.iterdir():
        assert ImageIndex(folder, "an encoder", create=True).add(entries(0, 1)) == 1


def test_a_small_index_is_searched_without_faiss(index, monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    for start in (0, 100):
        index.add(entries(start, start + 100))
        index.compact()
        assert nearest(index, start + 50) == [f"{start + 50}.jpg"]
