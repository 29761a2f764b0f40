import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from accelerate.state import AcceleratorState
from safetensors.torch import load_file

from tests.lab import free_port
from tests.pictures import encoded, lighthouse
from training.recipe import read_recipe
from training.train import train
from training.trainer import Trainer
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.errors import InputError
from wiki_assist.models.backend import Backend
from wiki_assist.models.manifest import Adapter
from wiki_assist.text.context import Context

RECIPE = """
base = '{}'
encoder = '{}'
adapter = {{ rank = 2, alpha = 4, modules = ["q", "v"] }}
projector_width = 8
batch_size = 2
dropout = 0.1
precision = "no"
save_every = 2
dev = {{ path = "rows.jsonl", rows = 2 }}
[[stages]]
name = "mnem"
objective = "mnem"
learning_rate = 0.01
sources = [{{ path = "rows.jsonl", rows = 3 }}]
[[stages]]
name = "captions"
objective = "caption"
learning_rate = 0.03
epochs = 2
chances = {{ drop_image = 0.3, drop_section = 0.3 }}
sources = [{{ path = "rows.jsonl" }}]
"""


@pytest.fixture
def data(tmp_path, tiny_models):
    (tmp_path / "a.png").write_bytes(encoded(lighthouse()))
    row = {"page_title": "Light", "section": "It shines.", "caption": "A tower in London"}
    rows = [
        row | {"image_name": f"{n}.png", "image_path": "a.png" if n % 2 else None} for n in range(7)
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "recipe.toml").write_text(RECIPE.format(*tiny_models))
    return tmp_path


def trained(data, out, **changes):
    AcceleratorState._reset_state(True)
    recipe = read_recipe(data / "recipe.toml").model_copy(update=changes)
    return train(recipe, data, data / out, data / "cache")


def log_of(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def test_an_interrupted_run_resumes_to_the_same_weights(data, monkeypatch):
    whole = load_file(trained(data, "whole") / "weights.safetensors")
    step = Trainer._step

    def step_until_killed(self, *arguments):
        if (self.position.stage, self.position.step) == (1, 7):
            raise KeyboardInterrupt
        return step(self, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_step", step_until_killed)
        trained(data, "resumed")
    with pytest.raises(InputError, match="other seed"):
        trained(data, "resumed", seed=5)
    resumed = load_file(trained(data, "resumed") / "weights.safetensors")
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    assert all("lora" in name or "projector" in name for name in whole)
    assert len(log_of(data / "resumed")) == len(log_of(data / "whole")) + 1
    assert "dev_loss" in log_of(data / "whole")[-1]


def test_tuning_all_weights_in_mixed_precision_gives_a_model_that_serves(data):
    folder = trained(data, "full", adapter=None, precision="bf16")
    losses = [entry["loss"] for entry in log_of(data / "full") if entry["name"] == "captions"]
    assert losses[-1] < losses[0] - 2
    (drafts,) = Captioner(str(folder), backend=Backend("cpu", "torch")).draft(
        [CaptionRequest(Context("Light"), lighthouse())]
    )
    assert drafts[0].text


def test_training_goes_on_with_a_wider_adapter_but_not_a_narrower(data):
    first = trained(data, "first")
    still = read_recipe(data / "recipe.toml").stages[0].model_copy(update={"learning_rate": 1e-12})
    changes = {"start_from": str(first), "stages": [still]}
    wider = trained(data, "wider", adapter=Adapter(2, 4, ["q", "v", "wo"]), **changes)
    before, after = (load_file(folder / "weights.safetensors") for folder in (first, wider))
    assert all(torch.equal(before[name], after[name]) for name in before)
    assert {name.split(".")[-4] for name in after.keys() - before.keys()} == {"wo"}
    with pytest.raises(InputError, match="an adapter of rank 2 on q, v"):
        trained(data, "narrower", adapter=Adapter(2, 4, ["q"]), **changes)


def test_two_processes_share_the_rows(data):
    command = [sys.executable, "-m", "training.train", data / "recipe.toml", "--data", data]
    command += ["--out", data / "two", "--cache", data / "cache"]
    group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port()), "WORLD_SIZE": "2"}
    group |= {"ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo"}
    processes = [
        subprocess.Popen(
            command,
            cwd=Path(__file__).parents[2],
            env=os.environ | group | {"RANK": rank, "LOCAL_RANK": rank},
        )
        for rank in "01"
    ]
    try:
        assert [process.wait(600) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    assert log_of(data / "two")[-1]["step"] == 4  # one process takes 8
    assert (data / "two" / "captions" / "manifest.json").exists()
