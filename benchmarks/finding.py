"""Measures searches from an empty index, among about 100,000 rival files on a stand-in wiki."""

import argparse
import json
import random
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from tqdm import tqdm

from benchmarks.commons import StandInPixels, StandInWiki
from training.rivals import TRAIN_FILES, Commons, Use, read_labels, read_uses
from wiki_assist import Assistant, Suggestions
from wiki_assist.command import run_command
from wiki_assist.settings import DEFAULT_ENCODER
from wiki_assist.wikitext.escaping import literal

TESTED_FILES = ("wit-dev", "illustrated-dev")
SHOWN, SAMPLE = 3, 200


@dataclass(frozen=True)
class Outcome:
    use: Use
    found: Suggestions
    requests: int

    @property
    def good(self) -> list[str]:
        return [suggestion.file.name for suggestion in self.found.good]

    def has_own(self, with_weak: bool) -> bool:
        """Tell whether the editors' picture is among the first three."""
        first = (*self.found.good, *(self.found.weak if with_weak else ()))[:SHOWN]
        return any(self.use.file in (one.file.name, *one.duplicates) for one in first)


class Trial:
    def __init__(self, data: Path, shows_uses: bool) -> None:
        self.rivals, self.tested = read_uses(data, TRAIN_FILES), read_uses(data, TESTED_FILES)
        self.commons = Commons(self.rivals, self.tested)
        self.wiki = StandInWiki(self.commons, shows_uses)
        pictured = read_uses(data, ["illustrated-train", "wit-train"])
        self.pixels = StandInPixels(DEFAULT_ENCODER, self.commons, pictured)

    def search(self, use: Use, hides_own: bool = False) -> Outcome:
        """Search as a new installation would. The article's other pictures count as in it."""
        title, heading = use.query.title, use.query.heading
        opening = f"== {literal(heading)} ==\n" if heading else ""
        wikitext = opening + "\n\n".join(map(literal, use.query.body.splitlines()))
        taken = {other.file for other in self.commons.articles[title]}
        taken -= set() if hides_own else {use.file}
        with tempfile.TemporaryDirectory() as index:
            assistant = Assistant(self.wiki.url, index=index)
            assistant.site.search.embedder = self.pixels
            article = assistant.read(wikitext, title, ask_wiki=True)
            before = self.wiki.requests
            found = assistant.suggest(article, len(article.sections) - 1, taken=taken)
        return Outcome(use, found, self.wiki.requests - before)

    def offered(self, outcomes: Iterable[Outcome]) -> list[tuple[str, str]]:
        """List the good matches, each as the row of its section and the first row of its file."""
        return [(o.use.key, self.commons.files[n].uses[0].key) for o in outcomes for n in o.good]


def print_found(name: str, outcomes: Sequence[Outcome]) -> None:
    shares = [mean(o.has_own(with_weak) for o in outcomes) for with_weak in (False, True)]
    shares.append(mean(bool(outcome.good) for outcome in outcomes))
    requests = [outcome.requests for outcome in outcomes]
    cells = [name, len(outcomes), *(f"{s:.0%}" for s in shares), f"{mean(requests):.1f}"]
    print(*cells, max(requests), sep=" | ", flush=True)


def measure_finding(trial: Trial, limit: int | None) -> list[tuple[str, str]]:
    """Print how often the editors' picture is found, and give a sample of the good matches."""
    groups: dict[str, list[Use]] = {}
    for use in trial.tested:
        pixels = "own pixels" if use.image else "stand-in pixels"
        groups.setdefault(f"{use.key.partition(':')[0]}, {pixels}", []).append(use)
    print("Rows | Sections | Found and good | Found | Any good | Requests, mean | Most")
    outcomes: list[Outcome] = []
    for name, uses in sorted(groups.items()):
        chosen = random.Random(0).sample(uses, len(uses))[:limit]
        print_found(name, found := [trial.search(use) for use in tqdm(chosen, name)])
        outcomes += found
    print_found("Below the lead", [outcome for outcome in outcomes if outcome.use.query.heading])
    offered = trial.offered(outcomes)
    return random.Random(0).sample(offered, min(SAMPLE, len(offered)))


def measure_namesakes(trial: Trial) -> list[tuple[str, str]]:
    """Search for subjects that have a namesake and no picture of their own. Give the offers."""
    uses = {use.key: use for use in (*trial.rivals, *trial.tested)}
    rows = [row for row, _ in read_labels("namesakes-test")]
    print(f"{len(rows)} subjects with a namesake or a relative")
    return trial.offered(trial.search(uses[row], hides_own=True) for row in tqdm(rows))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.finding", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the row files")
    parser.add_argument("--namesakes", action="store_true", help="search for those subjects")
    parser.add_argument("--unused", action="store_true", help="hide which articles show a file")
    parser.add_argument("--limit", type=int, metavar="N", help="sections from each set of rows")
    parser.add_argument("--offered", type=Path, metavar="FILE", help="for the matches to label")
    arguments = parser.parse_args()
    trial = Trial(arguments.data, not arguments.unused)
    pairs = (
        measure_namesakes(trial) if arguments.namesakes else measure_finding(trial, arguments.limit)
    )
    labels = read_labels("matches-test")
    print(f"Of {len(pairs)} good matches:")
    for label in ("usable", "unusable", "namesake", "unlabelled"):
        rows = [pair[0] for pair in pairs if labels.get(pair, "unlabelled") == label]
        print(f"  {len(rows)} {label}, for {len(set(rows))} sections")
    if arguments.offered:
        lines = (json.dumps({"row": row, "file": file}) + "\n" for row, file in pairs)
        arguments.offered.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    run_command(main)
