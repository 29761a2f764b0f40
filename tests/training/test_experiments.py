"""The experiments' recipes and grids, on tiny random models."""

import json

import pytest
from accelerate.state import AcceleratorState

from training.architectures import ExperimentCaptioner
from training.drafting import likeliest_drafts
from training.grid import run_grid
from training.recipe import RowSource, read_recipe
from training.sources import read_captioned
from training.train import train

CAPTIONS = {"It grinds corn": "Water in London", "Ships see a lamp": "A light near Paris"}


@pytest.fixture
def data(tmp_path):
    rows = [{"section": text, "caption": caption} for text, caption in CAPTIONS.items()]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path


def test_a_grid_reports_what_ran_and_what_did_not(data, tiny_models, tiny_bases, monkeypatch):
    # METEOR takes 2 GB to start.
    monkeypatch.setattr("training.experiments.report.meteor", lambda systems: [])
    (data / "a.toml").write_text(
        f"architecture = 'lstm'\nbase = '{tiny_bases['lstm']}'\nencoder = '{tiny_models[1]}'\n"
        "options = { kind = 'plain', width = 16 }\nprecision = 'no'\n"
        "stages = [{ name = 's', objective = 'caption', learning_rate = 0.02, epochs = 60, "
        "sources = [{ path = 'rows.jsonl' }] }]"
    )
    (data / "grid.toml").write_text(
        "title = 'T'\ntest = { path = 'rows.jsonl' }\nruns = [{ name = 'A', recipe = 'a.toml' }, "
        "{ name = 'B', recipe = 'b.toml', on_request = true }]"
    )
    report = run_grid(data / "grid.toml", data, data / "out", data / "cache").read_text()
    assert "| A | 120 |" in report
    assert "| B | not run |" in report
    assert "- A: Water in London" in report
    assert (data / "out" / "cider.png").stat().st_size


@pytest.mark.parametrize(
    "name", ["t5-no-image", "t5-description", "t5-section", "t5-both", "../news/mnem-news"]
)
def test_a_recipe_that_runs_on_request_trains_and_drafts(data, tiny_models, pytestconfig, name):
    recipe = read_recipe(pytestconfig.rootpath / f"training/experiments/comparison/{name}.toml")
    own = {"sources": [RowSource(path="rows.jsonl")]}
    stages = [stage.model_copy(update=own) for stage in recipe.stages]
    tiny = {"base": tiny_models[0], "encoder": tiny_models[1], "precision": "no", "stages": stages}
    AcceleratorState._reset_state(True)
    folder = train(recipe.model_copy(update=tiny), data, data / "out", data / "cache")
    captioner = ExperimentCaptioner(str(folder))
    captioner.beams = 1
    assert captioner.manifest.hidden_inputs == recipe.hidden_inputs
    assert all(likeliest_drafts(captioner, list(read_captioned(data / "rows.jsonl"))))


def test_every_recipe_in_the_project_reads(pytestconfig):
    paths = list((pytestconfig.rootpath / "training").rglob("*.toml"))
    assert len([read_recipe(path) for path in paths if path.parent.name != "grids"]) > 20
