"""Writes article records in each format, one at a time, so that a long run needs no more memory."""

import csv
import json
import re
from collections.abc import Callable, Iterable
from typing import TextIO

from wiki_assist.reports.records import Record
from wiki_assist.reports.totals import Totals
from wiki_assist.reports.wikitext import review_wikitext
from wiki_assist.review.findings import NO_ALT

CSV_COLUMNS = (
    *("title", "revision", "file", "kind", "section", "caption", "alt", "findings", "no_alt"),
    *("draft", "draft_author", "draft_untraced", "skipped", "error", "no_image", "app_url"),
    "notice",
)
_TABLE_CAPTION_WIDTH = 1000  # a longer caption would push the rest of the table off the screen


def write_json(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        print(json.dumps(record), file=out, flush=True)


def write_csv(records: Iterable[Record], out: TextIO) -> None:
    writer = csv.DictWriter(out, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for record in records:
        rows = [_csv_image(image) for image in record.get("images", [])]
        rows += [{"file": s["file"], "skipped": s["reason"]} for s in record.get("skipped", [])]
        shared = record | {
            "skipped": "",
            "no_image": "yes" if record.get("no_image", record.get("images") == []) else "",
        }
        for row in rows or [{}]:
            writer.writerow({key: _as_text(value) for key, value in (shared | row).items()})
        out.flush()


def _csv_image(image: Record) -> Record:
    best = next(iter(image["captions"]), None)
    return image | {
        "findings": " | ".join(_advice(image)),
        "no_alt": "yes" if any(f["code"] == NO_ALT for f in image["findings"]) else "",
        "draft": best and best["text"],
        "draft_author": best and best["author"],
        "draft_untraced": best and ", ".join(_untraced(best)),
    }


def _as_text(value: object) -> object:
    """A spreadsheet runs a cell that starts with one of these as a formula."""
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]", value) else value


def write_table(records: Iterable[Record], out: TextIO) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def text(*lines: str | None) -> Text:
        """Wiki text is never console markup or an escape sequence."""
        return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "", "\n".join(filter(None, lines))))

    console = Console(file=out, width=None if out.isatty() else 140)
    totals = Totals()
    for record in totals.counting(records):
        if "error" in record:
            console.print(text(f"{record['title']}: {record['error']}"))
            continue
        counts = record["counts"]
        console.print(
            text(
                f"{record['title']}: images {len(record['images'])}, "
                f"findings {counts['findings']}, without alt text {counts['no_alt']}"
            )
        )
        headings = ("Image and section", "Caption", "Findings", "Best draft")
        table = Table(*(Column(heading, overflow="fold") for heading in headings), show_lines=True)
        for image in record["images"]:
            place = text(image["file"], f"§ {image['section'] or 'Lead'}")
            draft = text(*_draft_lines(image))
            caption = text(image["caption"] or "–")
            caption.truncate(_TABLE_CAPTION_WIDTH, overflow="ellipsis")
            table.add_row(place, caption, text(*_advice(image)), draft)
        if record["images"]:
            console.print(table)
        else:
            console.print(text("The article has no image."))
        if notice := record.get("notice"):
            console.print(text(notice))
        for item in record["skipped"]:
            console.print(text(f"Skipped {item['file']}: {item['reason']}"))
        for item in record.get("sections_without_images", []):
            console.print(
                text(f"No image in “{item['section'] or 'Lead'}” ({item['words']} words)")
            )
    if totals.articles > 1:
        console.print(text(totals.line))


def _draft_lines(image: Record) -> list[str | None]:
    if not (best := next(iter(image["captions"]), None)):
        return [image.get("error") or image.get("notice")]
    untraced = ", ".join(_untraced(best))
    return [best["text"], f"(by: {best['author']})", untraced and f"In no source: {untraced}"]


def write_html(records: Iterable[Record], out: TextIO) -> None:
    from wiki_assist.reports.rendering import templates

    totals = Totals()
    report = templates.get_template("report.html")
    out.writelines(report.generate(records=totals.counting(records), totals=totals))


def write_wikitext(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        print(review_wikitext(record), file=out, flush=True)


def _advice(image: Record) -> list[str]:
    return [finding["message"] for finding in image["findings"] if finding["code"] != NO_ALT]


def _untraced(caption: Record) -> list[str]:
    entities = caption["entities"]
    return [caption["text"][e["start"] : e["end"]] for e in entities if e["support"] == "none"]


WRITERS: dict[str, Callable[[Iterable[Record], TextIO], None]] = {
    "table": write_table,
    "json": write_json,
    "csv": write_csv,
    "html": write_html,
    "wikitext": write_wikitext,
}
