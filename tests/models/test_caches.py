"""Converted models and embeddings, when the disk or the hub misbehaves."""

import errno
import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tests.pictures import encoded, lighthouse
from wiki_assist.errors import ModelError
from wiki_assist.models.backend import Backend
from wiki_assist.models.onnx import store
from wiki_assist.vision import embedder
from wiki_assist.vision.embedder import Embedder, EmbeddingCache

VECTOR = np.arange(800, dtype="f")


@pytest.fixture
def converter(monkeypatch):
    """Writes half a graph, then meets the next of its `faults`, if it has one."""

    def convert(kind, source, out, revision):
        (out / "graph").write_text("half")
        if convert.faults:
            raise convert.faults.pop()
        (out / "graph").write_text("whole")

    convert.faults = []
    monkeypatch.setattr(store, "run_converter", convert)
    return convert


def test_an_interrupted_or_damaged_conversion_is_made_again(tmp_path, converter):
    converter.faults.append(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        store.converted("t5pp", "model", tmp_path)
    assert not list(tmp_path.rglob("graph"))
    graph = store.converted("t5pp", "model", tmp_path) / "graph"
    graph.write_text("wh0le")
    os.utime(graph, (0, 0))  # a file system's clock may not have moved since the conversion
    assert (store.converted("t5pp", "model", tmp_path) / "graph").read_text() == "whole"


def test_the_converter_ends_with_its_parent(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as parent:
        pass
    command = [sys.executable, "-m", "wiki_assist.models.export", "t5pp", "none", tmp_path, ""]
    done = subprocess.run([*command, str(parent.pid)], capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"")  # had it gone on, it would name the model


def test_a_conversion_that_overruns_is_stopped_and_pytorch_serves(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(store, "DEADLINE_MINUTES", 0)
    assert Backend("cpu", "auto", tmp_path).graphs("t5pp", "model") is None
    assert "was stopped after" in caplog.text
    assert not list(tmp_path.glob("models/partial*"))


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_cache_falls_back_on_pytorch(tmp_path, converter, caplog, code):
    converter.faults += [OSError(code, os.strerror(code))] * 2
    assert Backend("cpu", "auto", tmp_path).graphs("t5pp", "model") is None
    assert os.strerror(code) in caplog.text
    with pytest.raises(ModelError, match="Could not write"):
        Backend("cpu", "onnx", tmp_path).graphs("t5pp", "model")


def test_vectors_from_a_fallback_are_not_cached_as_the_int8_encoders(
    tmp_path, converter, tiny_models
):
    converter.faults.append(OSError(errno.ENOSPC, "full"))
    Embedder(tiny_models[1], Backend("cpu", "auto", tmp_path)).embed_bytes(encoded(lighthouse()))
    (key,) = EmbeddingCache(tmp_path)._disk
    assert " torch image " in key


def test_a_corrupt_embedding_or_file_is_a_miss(tmp_path):
    (cache := EmbeddingCache(tmp_path)).put("a", VECTOR)
    assert EmbeddingCache(tmp_path).get("a") == pytest.approx(VECTOR)
    cache._disk["a"] = bytes(3204)
    assert EmbeddingCache(tmp_path).get("a") is None
    (tmp_path / "noisy" / cache.path.name).mkdir(parents=True)
    (tmp_path / "noisy" / cache.path.name / "cache.db").write_bytes(b"noise" * 999)
    assert EmbeddingCache(tmp_path / "noisy").get("a") is None
    EmbeddingCache(tmp_path / "noisy").put("a", VECTOR)
    assert EmbeddingCache(tmp_path / "noisy").get("a") == pytest.approx(VECTOR)


@pytest.mark.parametrize("fault", ["max_page_count = 1", "query_only = 1"])
def test_embeddings_stay_in_memory_when_the_disk_refuses_them(tmp_path, caplog, fault):
    cache = EmbeddingCache(tmp_path)
    cache._disk._sql(f"PRAGMA {fault}")
    for key in "abc":
        cache.put(key, VECTOR)
    assert cache.get("c") == pytest.approx(VECTOR)
    assert caplog.text.count("in memory only") == 1


def test_the_oldest_embeddings_give_way(tmp_path, monkeypatch):
    monkeypatch.setattr(embedder, "MAX_BYTES", 50 * VECTOR.nbytes)
    cache = EmbeddingCache(tmp_path)
    for key in range(100):
        cache.put(str(key), VECTOR)
    cache = EmbeddingCache(tmp_path)
    assert (cache.get("0") is None, cache.get("99") is None) == (True, False)


@pytest.fixture
def no_hub():
    """The environment of a machine whose hub refuses everything; and what the hub was asked."""
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(403)

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}, asked
        server.shutdown()


def caption_command(tmp_path, rows):
    (tmp_path / "rows.csv").write_text("page_title,description\n" + "Mill,A water mill\n" * rows)
    return [sys.executable, "-m", "wiki_assist", "caption", "--rows", tmp_path / "rows.csv"]


def test_a_first_start_without_the_hub_says_so(tmp_path, no_hub):
    empty = {
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "WIKI_ASSIST_CACHE": str(tmp_path / "cache"),
    }
    done = subprocess.run(
        caption_command(tmp_path, 1), env=no_hub[0] | empty, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "the first start needs huggingface.co" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_later_start_needs_no_hub_and_ctrl_c_ends_it_cleanly(tmp_path, no_hub, captioner):
    environment, asked = no_hub
    with subprocess.Popen(
        caption_command(tmp_path, 500),
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    ) as process:
        assert "mill" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=120)
    assert (process.returncode, asked) == (130, [])
    assert "Traceback" not in errors
