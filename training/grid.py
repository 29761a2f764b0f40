"""Trains and scores a grid of recipes, then writes a report. Run it again to resume."""

import argparse
import json
import logging
import tomllib
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from accelerate.state import AcceleratorState

from training.architectures import ExperimentCaptioner
from training.drafting import likeliest_drafts
from training.experiments.report import Result, write_report
from training.recipe import RowSource, Table, read_recipe
from training.sources import CaptionedRow, matching_files, read_captioned
from training.train import train
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.formats import check_version

FORMAT_VERSION = 1

log = logging.getLogger(__name__)


class Run(Table):
    name: str
    recipe: str
    """Relative to the grid's file."""
    paper_cider: float | None = None
    on_request: bool = False
    """Run only with --only or --all."""
    test: RowSource | None = None


class Grid(Table):
    title: str
    test: RowSource
    more_tests: list[RowSource] = []  # noqa: RUF012
    """Rows that join those of `test`, to narrow the intervals."""
    seen: list[str] = []  # noqa: RUF012
    """Training files. A name that none of their captions has is rare."""
    beams: int = 1
    runs: list[Run]
    """The others are compared with the first."""

    @property
    def recipe_names(self) -> list[str]:
        """The names by which `--only` picks runs."""
        return [Path(run.recipe).stem for run in self.runs]


def read_grid(path: Path) -> Grid:
    try:
        return Grid.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValueError as error:
        raise InputError(f"{path} is not a grid: {' '.join(str(error).split())}") from error


def rows_of(source: RowSource, data: Path) -> list[CaptionedRow]:
    rows = (row for path in matching_files(data, source.path) for row in read_captioned(path))
    return list(islice(rows, source.skip, source.rows and source.skip + source.rows))


def _all_rows(sources: list[RowSource], data: Path) -> list[CaptionedRow]:
    return [row for source in sources for row in rows_of(source, data)]


def run_grid(path: Path, data: Path, out: Path, cache: Path, only: list[str] | None = None) -> Path:
    """`only` names the recipes to run, by their files' stems. Finished runs are always reported."""
    grid = read_grid(path)
    recipes = grid.recipe_names
    if unknown := set(only or []).difference(recipes):
        raise InputError(f"{path} has no recipe {min(unknown)}. It has {', '.join(recipes)}.")
    results = []
    for run in grid.runs:
        folder = out / Path(run.recipe).stem
        saved = folder / "result.json"
        tests = [run.test] if run.test else [grid.test, *grid.more_tests]
        if not saved.exists() and (not run.on_request if only is None else folder.name in only):
            log.info("%s", run.name)
            AcceleratorState._reset_state(True)  # each recipe chooses its own precision
            model = train(read_recipe(path.parent / run.recipe), data, folder, cache)
            captioner = ExperimentCaptioner(str(model))
            captioner.beams = grid.beams
            _save(saved, likeliest_drafts(captioner, _all_rows(tests, data)))
        result = Result(run.name, run.paper_cider)
        if saved.exists():
            result = replace(
                result, **_load(saved), test=_all_rows(tests, data), curve=_curve(folder)
            )
        results.append(result)
    seen = (row.caption for name in grid.seen for row in rows_of(RowSource(path=name), data))
    return write_report(grid.title, results, seen, out)


def _logged_steps(folder: Path) -> list[dict[str, Any]]:
    path = folder / "log.jsonl"
    entries = map(json.loads, path.read_text("utf-8").splitlines() if path.exists() else [])
    # A resumed run logs some steps twice.
    return list({(entry["stage"], entry["step"]): entry for entry in entries}.values())


def _curve(folder: Path) -> list[tuple[int, float]]:
    steps = _logged_steps(folder)
    so_far = zip(accumulate(step["rows"] for step in steps), steps, strict=True)
    return [(rows, step["dev_loss"]) for rows, step in so_far if "dev_loss" in step]


def _save(path: Path, captions: list[str]) -> None:
    steps = _logged_steps(path.parent)
    result = {
        "format_version": FORMAT_VERSION,
        "captions": captions,
        "rows": sum(entry["rows"] for entry in steps),
        "minutes": steps[-1]["seconds"] / 60,
    }
    path.with_suffix(".partial").write_text(json.dumps(result), "utf-8")
    path.with_suffix(".partial").replace(path)


def _load(path: Path) -> dict[str, Any]:
    result = dict(json.loads(path.read_text("utf-8")))
    check_version(result.pop("format_version"), FORMAT_VERSION, path)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.grid", description=__doc__)
    parser.add_argument("grid", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=Path("runs/cache"))
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", nargs="*", metavar="RECIPE", help="with no names, only report")
    which.add_argument("--all", action="store_true", help="also the runs marked on_request")
    arguments = parser.parse_args()
    every = read_grid(arguments.grid).recipe_names
    only = every if arguments.all else arguments.only
    print(run_grid(arguments.grid, arguments.data, arguments.out, arguments.cache, only))


if __name__ == "__main__":
    run_command(main)
