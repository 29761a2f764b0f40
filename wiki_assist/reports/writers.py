"""Writes article records in each format, one at a time, so that a long run needs no more memory."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from wiki_assist.captions.caption import Caption
from wiki_assist.reports.records import Failure, Record, Review, ReviewedFile, ReviewedImage
from wiki_assist.review.findings import KINDS, NO_ALT
from wiki_assist.wikitext.escaping import literal

CSV_COLUMNS = (
    *("title", "revision", "file", "kind", "section", "caption", "alt", "findings", "no_alt"),
    *("draft", "draft_author", "draft_untraced", "skipped", "error", "no_image", "app_url"),
    "notice",
)
Reviews = Iterable[Review | Failure]
MOST_NAMED_WITHOUT_ALT = 5
_TABLE_CAPTION_WIDTH = 1000  # a longer caption would push the rest of the table off the screen


@dataclass
class Totals:
    articles: int = 0
    failed: int = 0
    clean: int = 0
    """Articles that have images, and no finding at all."""
    images: int = 0
    no_alt: int = 0
    findings: Counter[str] = field(default_factory=Counter)
    """By code, without `no-alt`."""
    without_image: list[dict[str, str | None]] = field(default_factory=list)
    """The title and the link into the app of each article that has no image."""

    def counting(self, records: Reviews) -> Iterator[Review | Failure]:
        """Pass the records on, and count each."""
        for record in records:
            self.articles += 1
            if isinstance(record, Failure):
                self.failed += 1
            else:
                codes = [finding.code for file in record.files for finding in file.findings]
                self.images += len(record.images)
                self.no_alt += codes.count(NO_ALT)
                self.findings.update(code for code in codes if code != NO_ALT)
                self.clean += not (codes or record.is_bare)
                if record.is_bare:
                    self.without_image.append({"title": record.title, "app_url": record.app_url})
            yield record

    @property
    def line(self) -> str:
        return (
            f"Total: articles {self.articles}, images {self.images}, "
            f"findings {self.findings.total()}, without alt text {self.no_alt}, "
            f"articles with no image {len(self.without_image)}, clean {self.clean}, "
            f"failed {self.failed}"
        )


def write_json(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        print(json.dumps(record.as_json()), file=out, flush=True)


def write_csv(records: Reviews, out: TextIO) -> None:
    writer = csv.DictWriter(out, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for record in records:
        rows: list[dict[str, object]] = []
        shared = dict(record) | {"skipped": "", "no_image": ""}
        if isinstance(record, Review):
            advice, shared["no_image"] = _media_advice(record), "yes" if record.is_bare else ""
            rows += map(_csv_image, record.images)
            for one in record.skipped:
                rows += [
                    {"file": one.file, "skipped": one.reason, "findings": advice.get(one.file)}
                ]
        for row in rows or [{}]:
            writer.writerow({key: _as_text(value) for key, value in (shared | row).items()})
        out.flush()


def _csv_image(image: ReviewedImage) -> dict[str, object]:
    best = next(iter(image.captions), None)
    return dict(image) | {
        "findings": " | ".join(_advice(image)),
        "no_alt": "yes" if any(f.code == NO_ALT for f in image.findings) else "",
        "draft": best and best.text,
        "draft_author": best and best.author,
        "draft_untraced": best and ", ".join(_untraced(best)),
    }


def _as_text(value: object) -> object:
    """A spreadsheet runs a cell that starts with one of these as a formula."""
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]", value) else value


def write_table(records: Reviews, out: TextIO) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def text(*lines: str | None) -> Text:
        """Wiki text is never console markup or an escape sequence."""
        return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "", "\n".join(filter(None, lines))))

    console = Console(file=out, width=None if out.isatty() else 140)
    totals = Totals()
    for record in totals.counting(records):
        if isinstance(record, Failure):
            console.print(text(f"{record.title}: {record.error}"))
            continue
        counts = "findings {findings}, without alt text {no_alt}".format_map(record.counts)
        console.print(text(f"{record.title}: images {len(record.images)}, {counts}"))
        headings = ("Image and section", "Caption", "Findings", "Best draft")
        table = Table(*(Column(heading, overflow="fold") for heading in headings), show_lines=True)
        for image in record.images:
            place = text(image.file, f"§ {image.section or 'Lead'}")
            draft = text(*_draft_lines(image))
            caption = text(image.caption or "–")
            caption.truncate(_TABLE_CAPTION_WIDTH, overflow="ellipsis")
            table.add_row(place, caption, text(*_advice(image)), draft)
        console.print(table if record.images else text("The article has no image."))
        notes = [record.notice, *map(": ".join, _media_advice(record).items())]
        notes += (f"Skipped {item.file}: {item.reason}" for item in record.skipped)
        for bare in record.sections_without_images:
            notes.append(f"No image in “{bare.section or 'Lead'}” ({bare.words} words)")
        if any(notes):
            console.print(text(*notes))
    if totals.articles > 1:
        console.print(text(totals.line))


def _draft_lines(image: ReviewedImage) -> list[str | None]:
    if not (best := next(iter(image.captions), None)):
        return [image.error or image.notice]
    untraced = ", ".join(_untraced(best))
    return [best.text, f"(by: {best.author})", untraced and f"In no source: {untraced}"]


def write_html(records: Reviews, out: TextIO) -> None:
    from wiki_assist.reports.rendering import templates

    totals = Totals()
    report = templates.get_template("report.html")
    out.writelines(report.generate(records=totals.counting(records), totals=totals))


def write_wikitext(records: Reviews, out: TextIO) -> None:
    for record in records:
        print(review_wikitext(record), file=out, flush=True)


def _advice(image: ReviewedFile) -> list[str]:
    return [finding.message for finding in image.findings if finding.code != NO_ALT]


def _media_advice(record: Review) -> dict[str, str]:
    return {m.file: " | ".join(_advice(m)) for m in record.media if m.findings}


def _untraced(caption: Caption) -> list[str]:
    return [caption.text[e.start : e.end] for e in caption.entities if e.support == "none"]


WRITERS: dict[str, Callable[[Reviews, TextIO], None]] = {
    "table": write_table,
    "json": write_json,
    "csv": write_csv,
    "html": write_html,
    "wikitext": write_wikitext,
}


def review_wikitext(record: Review | Failure) -> str:
    """Write the list to post, by problem. Nothing that an article or a file page says is markup."""
    title = literal(record.title)
    if isinstance(record, Failure):
        return f"; Image review of {title}\n* Not reviewed: {literal(record.error)}\n"
    revision, files = record.revision, record.files
    permalink = f" ([[Special:PermanentLink/{revision}|revision {revision}]])" if revision else ""
    lines = [f"; Image review of {title}{permalink}"]
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for file in files:
        for finding in file.findings:
            link = f"[[:File:{literal(file.file)}]]"
            found[finding.code].append((link, finding.message))
    blocking: list[str] = []
    others: list[str] = []
    for code in filter(found.get, KINDS):
        part = blocking if KINDS[code].weight == "blocks" else others
        part += _bullets(code, found[code], len(record.images))
    if blocking:
        lines += ["* '''In the way of a pass:'''", *blocking]
    elif record.images:
        lines.append("* '''Nothing was found in the way of a pass.'''")
    else:
        lines.append("* The article has no image.")
    if others:
        lines += ["* '''Suggestions:'''", *others]
    licences = Counter({file.file: file.licence for file in files}.values())
    if listed := [f"{literal(name)} ({n})" for name, n in licences.most_common() if name]:
        lines.append(f"* Licences: {', '.join(listed)}.")
    elif list(licences) == [None]:
        lines.append("* Licences were not checked.")
    if notice := record.notice:
        lines.append(f"* {literal(notice)}")
    return "\n".join(lines) + "\n"


def _bullets(code: str, found: list[tuple[str, str]], images: int) -> list[str]:
    """Write one problem, with each piece of advice once and the files that it is for."""
    kind = KINDS[code]
    if code == NO_ALT and len(found) > MOST_NAMED_WITHOUT_ALT:
        return [f"** {kind.heading}: {len(found)} of {images} images."]
    if kind.weight == "routine":
        return [f"** {kind.heading}: {', '.join(dict(found))}."]
    links: dict[str, list[str]] = defaultdict(list)
    for link, message in dict.fromkeys(found):
        links[message].append(link)
    items = [f"{', '.join(own)}: {literal(message)}" for message, own in links.items()]
    if len(items) == 1:
        return [f"** {kind.heading}. {items[0]}"]
    return [f"** {kind.heading}:", *(f"*** {item}" for item in items)]
