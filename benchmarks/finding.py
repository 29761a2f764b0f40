"""How often a search from an empty index finds the picture that editors chose for a section.

The wiki must be a test wiki that has the rows' files. Rows whose file it lacks are skipped.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from wiki_assist import Article, Assistant, NotFoundError, PendingEdit, read_rows
from wiki_assist.command import run_command
from wiki_assist.rows import Row
from wiki_assist.text.context import Context

SHOWN = 3


@dataclass(frozen=True)
class Outcome:
    title: str
    heading: str
    wanted: str
    good: list[str]
    is_found: bool
    """Whether the editors' picture is among the first three good matches."""
    is_misled: bool
    """Whether there are good matches, and the editors' picture is none of them."""
    requests: int


def without_picture(assistant: Assistant, context: Context) -> tuple[Article, int]:
    """Give the row's article without its picture, and the picture's section."""
    with suppress(NotFoundError):
        page = assistant.open(context.page_title).page
        if uses := page.uses_of(context.image_name):
            removal = PendingEdit()
            for image in uses:
                removal = removal.remove(page, image)
            wikitext = removal.resolve(page).wikitext
            return assistant.read(wikitext, context.page_title, ask_wiki=True), uses[0].section
    wikitext, heading = context.section, context.section_title
    if heading:
        wikitext = f"'''{context.page_title}''' is the subject.\n\n== {heading} ==\n{wikitext}"
    return assistant.read(wikitext, context.page_title, ask_wiki=True), int(bool(heading))


def search_for(wiki: str, context: Context) -> Outcome:
    """Search as an editor who has just installed the app, and has opened the article."""
    with tempfile.TemporaryDirectory() as index:
        assistant = Assistant(wiki, index=index)
        article, section = without_picture(assistant, context)
        transport = assistant.wiki.transport
        with patch.object(transport, "api", wraps=transport.api) as api:
            good = assistant.suggest(article, section).good
    is_right = [context.image_name in (match.file.name, *match.duplicates) for match in good]
    return Outcome(
        title=context.page_title,
        heading=article.section(section).title,
        wanted=context.image_name,
        good=[match.file.name for match in good],
        is_found=any(is_right[:SHOWN]),
        is_misled=bool(good) and not any(is_right),
        requests=api.call_count,
    )


def contexts_on(wiki: str, path: Path) -> Iterator[Context]:
    contexts = [row.context for row in read_rows(path) if isinstance(row, Row) and row.image_path]
    on_wiki = Assistant(wiki).files.info(context.image_name for context in contexts)
    return (context for context in contexts if context.image_name in on_wiki)


def table_row(name: str, outcomes: Sequence[Outcome]) -> str:
    found = mean(outcome.is_found for outcome in outcomes)
    misled = mean(outcome.is_misled for outcome in outcomes)
    requests = [outcome.requests for outcome in outcomes]
    counts = f"{mean(requests):.1f} | {max(requests)}"
    return f"| {name} | {len(outcomes)} | {found:.0%} | {misled:.0%} | {counts} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.finding", description=__doc__)
    parser.add_argument("rows", type=Path, nargs="+")
    parser.add_argument("--wiki", required=True, metavar="URL")
    parser.add_argument("--details", type=Path, metavar="FILE", help="for each section's outcome")
    arguments = parser.parse_args()
    print("| Rows | Sections | Found | Only others good | Requests, mean | Requests, most |")
    everything: list[Outcome] = []
    for path in arguments.rows:
        outcomes = [search_for(arguments.wiki, row) for row in contexts_on(arguments.wiki, path)]
        if outcomes:
            print(table_row(path.name, outcomes), flush=True)
        everything += outcomes
    if below_the_lead := [outcome for outcome in everything if outcome.heading]:
        print(table_row("Below the lead", below_the_lead))
        print(table_row("All", everything))
    if arguments.details:
        lines = (json.dumps(asdict(outcome)) + "\n" for outcome in everything)
        arguments.details.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    run_command(main)
