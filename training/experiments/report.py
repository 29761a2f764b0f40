"""A grid's results as Markdown: tables, a plot and sample captions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from training.metrics import (
    cider_by_row,
    entity_differences,
    interval,
    name_scores,
    score,
    tokenize,
)
from training.slow_metrics import meteor, spice
from training.sources import CaptionedRow
from training.subsets import subset_figures
from training.tables import markdown_table
from wiki_assist.text.words import words_of

SAMPLES = 5


@dataclass(frozen=True)
class Result:
    name: str
    paper_cider: float | None = None
    captions: Sequence[str] = ()
    """Empty for a recipe that was not run."""
    test: Sequence[CaptionedRow] = ()
    rows: int = 0
    minutes: float = 0.0
    curve: Sequence[tuple[int, float]] = ()
    """The rows trained on so far, and the dev loss then."""

    @property
    def references(self) -> list[str]:
        return [row.caption for row in self.test]


def write_report(title: str, results: Sequence[Result], seen: Iterable[str], out: Path) -> Path:
    done = [result for result in results if result.captions]
    if not done:
        return _write(out, [f"# {title}", "No recipe has been run."])
    known = {word for caption in seen for word in words_of(caption)}
    scores = {result.name: score(result.references, result.captions) for result in done}
    pairs = [(result.references, result.captions) for result in done]
    for name, values in (("METEOR", meteor(pairs)), ("SPICE", spice(pairs))):
        for result, value in zip(done, values, strict=False):
            scores[result.name][name] = value
    main = {
        r.name: {"Rows": r.rows, "Minutes": r.minutes, **scores[r.name], **_against(r, done[0])}
        if r.captions
        else {"Rows": "not run"}
        for r in results
    }
    for result in results:
        main[result.name] |= {"Paper's CIDEr": result.paper_cider or ""}
    names = {r.name: name_scores(r.references, r.captions, known) for r in done}
    subsets = {
        f"{r.name}, {subset}": figures
        for r in done
        for subset, figures in subset_figures(r.test, r.captions).items()
        if subset in ("Easy", "Hard")
    }
    _plot(scores, out / "cider.png")
    parts = [f"# {title}", markdown_table(main), "![CIDEr of each run](cider.png)"]
    parts += ["## Names", markdown_table(names), "## Easy and Hard", markdown_table(subsets)]
    if curves := [_curve_line(result) for result in done if result.curve]:
        parts += ["## Dev loss by the rows trained on", "\n".join(curves)]
    return _write(out, [*parts, "## Samples", *_samples(done)])


def _write(out: Path, parts: list[str]) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    (out / "report.md").write_text("\n\n".join(parts) + "\n", "utf-8")
    return out / "report.md"


def _against(result: Result, first: Result) -> dict[str, str | float]:
    """Give the paired bootstrap's intervals for the differences from the first run."""
    if result is first or result.test != first.test:
        return {}
    truth = tokenize(result.references)
    own, other = (cider_by_row(truth, tokenize(r.captions)) for r in (result, first))
    intervals = {"Less the first, 95%": interval(own - other)}
    entities = entity_differences(result.references, result.captions, first.captions)
    intervals |= {f"Entity {name} less the first": ends for name, ends in entities.items()}
    return {name: "{:+.1f} to {:+.1f}".format(*ends) for name, ends in intervals.items()}


def _curve_line(result: Result) -> str:
    points = ", ".join(f"{loss:.2f} after {rows}" for rows, loss in result.curve)
    return f"- {result.name}: {points}"


def _plot(scores: dict[str, dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 1 + 0.35 * len(scores)), layout="constrained")
    axes = figure.subplots()
    cider, errors = ([figures[key] for figures in scores.values()] for key in ("CIDEr", "±95%"))
    axes.barh(list(scores), cider, xerr=errors)
    axes.invert_yaxis()
    axes.set_xlabel("CIDEr, with its 95% interval")
    figure.savefig(path)


def _samples(results: list[Result]) -> list[str]:
    def plain(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))

    first = results[0]
    return [
        f"**Reference:** {plain(row.caption)}\n\n"
        + "\n".join(f"- {r.name}: {plain(r.captions[i])}" for r in results if r.test == first.test)
        for i, row in enumerate(first.test[:SAMPLES])
    ]
