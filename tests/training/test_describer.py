import json

import pytest
from accelerate.state import AcceleratorState

from training.recipe import Recipe, RowSource
from training.sources import filtered_rows
from training.train import train

MILL = {"page_title": "Mill", "caption": "The wheel", "description": "English: A wheel at Ludlow"}
BARE = {"page_title": "Mill", "caption": "Ludlow"}


def write_rows(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))


def test_a_reversed_row_reads_its_caption_and_writes_its_description(tmp_path, prompter):
    write_rows(tmp_path / "rows.jsonl", MILL, BARE)
    (row,) = filtered_rows(RowSource(path="rows.jsonl", reverse=True), tmp_path, prompter)
    assert (row.context.description, row.caption) == ("The wheel", "A wheel at Ludlow")


@pytest.fixture
def describer(tmp_path, tiny_models):
    """It has learned one description by heart."""
    write_rows(tmp_path / "pairs.jsonl", MILL)
    stage = {"name": "final", "objective": "caption", "learning_rate": 0.03, "epochs": 80}
    stage["sources"] = [{"path": "pairs.jsonl", "reverse": True}]
    base, encoder = map(str, tiny_models)
    recipe = Recipe(base=base, encoder=encoder, precision="no", save_every=100, stages=[stage])
    AcceleratorState._reset_state(True)
    return str(train(recipe, tmp_path, tmp_path / "out", tmp_path / "cache"))


def test_a_written_description_fills_a_gap_and_can_support_a_name(tmp_path, prompter, describer):
    own = MILL | {"description": "A wheel in winter"}
    write_rows(tmp_path / "rows.jsonl", own, BARE | {"caption": "The wheel at Leeds"}, BARE)
    source = RowSource(path="rows.jsonl", described_by=describer, supported_only=True)
    assert [
        (r.caption, r.context.description) for r in filtered_rows(source, tmp_path, prompter)
    ] == [
        ("The wheel", "A wheel in winter"),
        ("Ludlow", "A wheel at Ludlow"),
    ]
