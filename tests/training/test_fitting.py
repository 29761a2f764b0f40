"""Every architecture of the first paper, tiny and random, fits fifty rows through the trainer."""

import json
from itertools import product

import pytest
from accelerate.state import AcceleratorState

from training.architectures import ExperimentCaptioner
from training.drafting import likeliest_drafts
from training.recipe import Recipe
from training.sources import read_captioned
from training.train import train

THINGS = ["Mill", "Dam", "Pier", "Fort", "Inn", "Zoo", "Quay", "Hut", "Well", "Gate"]
PLACES = ["London", "Paris", "Ely", "Rye", "York"]
# Each caption is different, so a model that does not read its input gets one right.
ROWS = [
    {"section": f"{place}: {thing}", "caption": f"{thing} in {place}"}
    for thing, place in product(THINGS, PLACES)
]
LSTMS = ["plain", "attention", "pointer", "coverage"]


@pytest.mark.parametrize(
    ("architecture", "masking", "options", "epochs"),
    [
        ("t5pp", "mlm", {}, 70),
        ("gpt2pp", "mnem", {}, 200),
        ("tell", "full", {"width": 32, "heads": 2, "kernels": [3], "text_layers": 1}, 100),
        *(("lstm", "mnem", {"kind": kind, "width": 32, "tied": True}, 100) for kind in LSTMS),
    ],
    ids=["t5pp", "gpt2pp", "tell", *LSTMS],
)
def test_it_fits_fifty_rows(
    tmp_path, tiny_models, tiny_bases, architecture, masking, options, epochs
):
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    stage = {"sources": [{"path": "rows.jsonl"}], "learning_rate": 0.01}
    recipe = Recipe(
        architecture=architecture,
        options=options,
        base=tiny_bases[architecture],
        encoder=tiny_models[1],
        projector_width=8,
        precision="no",
        batch_size=25,
        save_every=1000,
        stages=[
            {**stage, "name": "masked", "objective": masking},
            {**stage, "name": "whole", "objective": "caption", "epochs": epochs},
        ],
    )
    AcceleratorState._reset_state(True)
    folder = train(recipe, tmp_path, tmp_path / "out", tmp_path / "cache")
    captioner = ExperimentCaptioner(str(folder))
    captioner.beams = 2
    rows = list(read_captioned(tmp_path / "rows.jsonl"))
    drafts = likeliest_drafts(captioner, rows)
    # Two may be wrong, since the arithmetic differs by CPU.
    assert sum(draft == row.caption for draft, row in zip(drafts, rows, strict=True)) >= 48
