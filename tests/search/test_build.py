"""The large build, with a tiny encoder and a real Ray on loopback."""

import base64
import gzip
import io
import json
import subprocess
import sys
import tarfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from index.build import main
from tests.pictures import encoded
from wiki_assist.search.image_index import ImageIndex

SHARDS, EACH = 6, 40


def picture(number):
    return encoded(Image.fromarray(np.random.default_rng(number).integers(0, 255, (9, 9, 3), "u1")))


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    for shard in range(SHARDS):
        numbers = range(shard * EACH, (shard + 1) * EACH)
        rows = [(f"Caf%C3%A9_{n}.png", base64.b64encode(picture(n)).decode()) for n in numbers]
        rows += [
            ("Twice.png", rows[0][1]),
            (f"Missing_{shard}.png", ""),
            ("Bad.png", "A" * 200_000),
        ]
        text = "".join(f"https://files.invalid/a/{name}\t{data}\tx\n" for name, data in rows)
        (folder / f"part-{shard}.csv.gz").write_bytes(gzip.compress(text.encode()))
    with tarfile.open(folder / "z.tar", "w") as archive:
        for name, data in [("a/weir.png", picture(999)), ("a/weir.txt", b"A weir")]:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return folder


def contents(folder):
    index = ImageIndex(folder)
    return index.entries(range(1, len(index) + 1))


def test_ray_gives_the_one_process_index_also_after_a_kill(shards, tmp_path, tiny_models, capsys):
    options = [str(shards), "--encoder", tiny_models[1], "--index"]
    assert main([*options, str(tmp_path / "one")]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["images"], report["bad_images"]) == (SHARDS * EACH + 2, 2 * SHARDS)
    expected = contents(tmp_path / "one")
    assert (expected[0].name, expected[-1].description) == ("Café 0.png", "A weir")

    command = [sys.executable, "-m", "index.build", *options, tmp_path / "ray", "--workers", "2"]
    pipes = {"cwd": Path(__file__).parents[2], "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **pipes) as build:
        assert any("part-1.csv.gz" in line and "Finished" in line for line in build.stderr)
        psutil.Process(build.pid).suspend()
        family = psutil.Process(build.pid).children(recursive=True)
        started = ""
        for process in [*family, psutil.Process(build.pid)]:
            with suppress(psutil.Error):
                started += " ".join(process.cmdline())
                process.kill()
    assert "raylet" in started
    assert "dashboard.py" not in started  # that process asks the cloud's metadata addresses
    assert 2 * EACH <= len(contents(tmp_path / "ray")) < len(expected)

    resumed = json.loads(
        subprocess.run(command, check=True, timeout=300, **pipes).stdout.splitlines()[-1]
    )
    assert (resumed["images"], resumed["bad_images"]) == (report["images"], report["bad_images"])
    found = contents(tmp_path / "ray")
    assert found == expected
    assert np.allclose([e.vector for e in found], [e.vector for e in expected], atol=1e-3)


def test_a_shard_that_is_cut_short_is_named_and_the_rest_go_on(
    shards, tmp_path, tiny_models, capsys
):
    (tmp_path / "a.csv.gz").write_bytes((shards / "part-0.csv.gz").read_bytes()[:3000])
    sources = [str(tmp_path / "a.csv.gz"), str(shards / "z.tar")]
    assert main([*sources, "--encoder", tiny_models[1], "--index", str(tmp_path / "index")]) == 1
    assert json.loads(capsys.readouterr().out)["damaged_shards"] == sources[:1]
    assert contents(tmp_path / "index")[-1].name == "a/weir.png"
