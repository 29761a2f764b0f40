from pathlib import Path

import pytest

from training.make_model import MODEL, MODEL_BEFORE_WIT, RECIPES, RUNS, commands
from training.recipe import read_recipe
from training.true_targets import supported_part
from wiki_assist.text.context import Context

PRIZE = Context("Harbour Prize", "Winners", "Roe won in 1995.", "Jane Roe at the airport", "A.jpg")


@pytest.mark.parametrize(
    ("caption", "target"),
    [
        ("Jane Roe at the airport", "Jane Roe at the airport"),
        ("Jane Roe, a prize winner", "Jane Roe"),
        ("Jane Roe arriving at the airport", "Jane Roe at the airport"),
        ("The prize is given each autumn.", ""),
    ],
)
def test_a_target_says_only_what_the_file_page_supports(caption, target):
    assert supported_part(caption, PRIZE) == target


def test_each_step_of_making_the_model_finds_what_it_starts_from():
    made = set()
    for name, out in RUNS.items():
        recipe = read_recipe(RECIPES / f"{name}.toml")
        describers = {source.described_by for stage in recipe.stages for source in stage.sources}
        assert {recipe.start_from, *describers} - {None} <= made, name
        made |= {f"{out}/{stage.name}" for stage in recipe.stages}
    assert {MODEL, MODEL_BEFORE_WIT} <= made
    assert commands(Path("data"))[-1][-1] == MODEL
