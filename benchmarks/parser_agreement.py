"""Compares the images and captions that wiki-assist finds with what a real MediaWiki renders.

The wiki has none of the articles' templates, so what stands inside one is left out on both sides.
"""

import argparse
import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import requests
from bs4 import BeautifulSoup

from wiki_assist.command import run_command
from wiki_assist.rows import read_records
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.images import find_uses
from wiki_assist.wikitext.page import Page

_CAPTIONED = ("thumb", "frame", "gallery")


@dataclass
class Tally:
    total: int = 0
    misses: list[str] = field(default_factory=list)

    def line(self, name: str) -> str:
        agreed = self.total - len(self.misses)
        return f"{name}: {agreed} of {self.total} ({100 * agreed / max(1, self.total):.2f}%)"


def rendered(wiki: Wiki, wikitext: str, cache: Path) -> dict[str, Any]:
    """The wiki's list of files, and the text of each caption that it shows."""
    path = cache / f"{hashlib.sha1(wikitext.encode()).hexdigest()}.json"
    if not path.exists():
        form = {"action": "parse", "format": "json", "formatversion": "2", "prop": "text|images"}
        form |= {"text": wikitext, "contentmodel": "wikitext"}
        reply = requests.post(wiki.address.script("api"), form, timeout=900).json()["parse"]
        path.write_text(json.dumps(_read_html(reply)), "utf-8")
    return dict(json.loads(path.read_text("utf-8")))


def _read_html(reply: dict[str, Any]) -> dict[str, Any]:
    soup = BeautifulSoup(reply["text"], "html.parser")
    for mark in soup.select("sup.reference, .mw-ext-cite-error, .magnify"):
        mark.extract()
    for block in soup.select("br, p, div, li, dd, dt, center"):
        block.insert_before(" ")
        block.insert_after(" ")
    captions = [
        " ".join(c.get_text().split())
        for c in soup.select("figcaption, .thumbcaption, .gallerytext")
    ]
    return {"files": [name.replace("_", " ") for name in reply["images"]], "captions": captions}


def compare(title: str, page: Page, truth: dict[str, Any], tallies: dict[str, Tally]) -> None:
    hidden = [(n.start, n.end) for n in page.markup.walk() if n.kind == "template"]
    for tag in page.markup.tags:
        body = page.wikitext[tag.body.start : tag.body.end]
        if tag.name == "imagemap" or (tag.name == "ref" and body.lstrip().startswith("{{")):
            hidden.append((tag.start, tag.end))
    uses = find_uses(page.markup, page.dialect)
    outside = [use for use in uses if not any(a <= use.position < b for a, b in hidden)]
    ours, theirs = {use.file for use in outside}, set(truth["files"])
    tallies["Our files that the wiki lists"].total += len(ours)
    tallies["Our files that the wiki lists"].misses += [f"{title}: {f}" for f in ours - theirs]
    tallies["The wiki's files that we list"].total += len(theirs)
    tallies["The wiki's files that we list"].misses += [
        f"{title}: {file}" for file in theirs - {use.file for use in uses}
    ]
    shown, tally = Counter(truth["captions"]), tallies["Captions that match"]
    for use, image in zip((u for u in uses if not u.skip_reason), page.images, strict=True):
        source = page.source(image.caption_field)
        if use in outside and image.kind in _CAPTIONED and "{{" not in source:
            tally.total += 1
            shown[image.caption or ""] -= 1
            if shown[image.caption or ""] < 0:
                tally.misses.append(f"{title}: {source!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON lines with title and wikitext")
    parser.add_argument(
        "--wiki", required=True, help="a wiki of your own, as from tests/wiki-up.sh"
    )
    parser.add_argument("--cache", type=Path, default=Path("runs/rendered"))
    parser.add_argument("--language", help="only the lines with this `language`")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    wiki = Wiki(arguments.wiki)
    names = [
        "Our files that the wiki lists",
        "The wiki's files that we list",
        "Captions that match",
    ]
    tallies = {name: Tally() for name in names}
    for record in read_records(arguments.articles):
        if isinstance(record, Exception):
            raise record
        if arguments.language not in (None, record.get("language")):
            continue
        truth = rendered(wiki, record["wikitext"], arguments.cache)
        compare(record["title"], Page(record["wikitext"], wiki.dialect), truth, tallies)
    for name, tally in tallies.items():
        print(tally.line(name), *(f"  {miss}" for miss in tally.misses), sep="\n")


if __name__ == "__main__":
    run_command(main)
