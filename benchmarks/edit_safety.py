"""Applies every fix and layout change to every image that it fits, and checks what else changed.

Bytes: with the images cut out of both texts, the rest must be the same. Rendering: a real
MediaWiki must show the same paragraphs as before, and the same files, less any removed.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

import requests
from bs4 import BeautifulSoup

from benchmarks.parser_agreement import Tally
from wiki_assist.command import run_command
from wiki_assist.editing.changes import Change, ChangeName
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.resolution import Resolution
from wiki_assist.review.findings import KINDS
from wiki_assist.review.reviews import review_article
from wiki_assist.rows import read_records
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.losses import neighbours
from wiki_assist.wikitext.markup import Span
from wiki_assist.wikitext.options import can_resize
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import ImageSlot

_REFERENCE = re.compile(r"(?is)<ref\b[^<>]*/>|<ref\b[^<>]*>.*?</ref\s*>")
# The test wiki lacks most templates, and shows a link for each.
_NOT_PROSE = """figure, [typeof*="mw:File"], .gallery, .reference, .references, .error,
    a[href*="title=Template:"]"""


def arranged(result: Resolution) -> list[Change]:
    return [change for change in result.layout if isinstance(change, Change)]


def fixes(article: Article) -> Iterator[tuple[str, PendingEdit]]:
    """Yield an edit for each code, with that code's first fix on each image."""
    by_code: dict[str, PendingEdit] = defaultdict(PendingEdit)
    for review in review_article(article):
        found = [*review.findings, *review.offers]
        for code, finding in {f.code: f for f in reversed(found) if f.fix}.items():
            by_code[code] = by_code[code].fix(article.page, review.image, finding)
    yield from by_code.items()


def layouts(page: Page) -> Iterator[tuple[str, PendingEdit]]:
    """Yield an edit for each kind of layout change. A move is to the next section."""

    def change(image: ImageSlot, name: ChangeName) -> Change:
        following = page.sections[(image.section + 1) % len(page.sections)].anchor
        new = {"size": "upright=1.37", "side": "left", "move": following, "remove": ""}[name]
        return Change.of(page, image, name, new)

    def fits(image: ImageSlot, name: ChangeName) -> bool:
        if name == "size":
            return can_resize(image)
        return bool(image.whole) if name == "remove" else image.stands_free

    names: tuple[ChangeName, ...] = ("size", "side", "move", "remove")
    for name in names:
        yield name, PendingEdit(layout=tuple(change(i, name) for i in page.images if fits(i, name)))


def combined(page: Page, edits: dict[str, PendingEdit]) -> Iterator[tuple[str, Resolution]]:
    """Yield four edits that hold all the changes between them, as rendering each is slow."""
    layout = (*edits["size"].layout, *edits["side"].layout, *edits["move"].layout)
    fixed = [pending for name, pending in edits.items() if name in KINDS]
    # Of two fixes to one field or option, the rarer kind's is kept.
    fixed.sort(key=lambda pending: -len(pending.all))
    all_fixes = PendingEdit(
        tuple({change.id: change for own in fixed for change in own.changes}.values()),
        layout=tuple({change.id: change for own in fixed for change in own.layout}.values()),
    )
    together = {"fixes": all_fixes, "layout": PendingEdit(layout=layout), "remove": edits["remove"]}
    # Every image goes, moves or stays, so that neighbours meet in each way.
    chance = random.Random(page.wikitext)
    fates = {image.index: chance.choice(["remove", "move", ""]) for image in page.images}
    mixed = (*edits["remove"].layout, *edits["move"].layout)
    together["mixed"] = PendingEdit(
        layout=tuple(c for c in mixed if (i := c.image_in(page)) and fates[i.index] == c.name)
    )
    yield from ((name, edit.resolve(page)) for name, edit in together.items() if edit.all)


def outside(page: Page, images: list[ImageSlot], keep_shared: bool) -> str:
    """Give the wikitext without these images' own markup and fields."""
    spans: list[Span | None] = []
    for image in images:
        is_shared = image.caption_field and image.caption_field.shared
        caption = None if is_shared and keep_shared else image.caption_field
        spans += [image.whole, caption, image.alt_field, *neighbours(page, image)]
    pieces, position = [], 0
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        pieces.append(page.wikitext[position : max(position, span.start)])
        position = max(position, span.end)
    return "".join([*pieces, page.wikitext[position:]])


def keeps_other_bytes(name: str, page: Page, result: Resolution) -> bool:
    changed = [image for _, image in result.applied]
    changed += filter(None, (change.image_in(page) for change in arranged(result)))
    kept = [now for image in changed if (now := result.edited.images.get(image.index))]
    keep_shared = not result.applied
    texts = [outside(page, changed, keep_shared), outside(result.edited.page, kept, keep_shared)]
    if any("moves to its next use" in loss for own in result.losses.values() for loss in own):
        texts = [_REFERENCE.sub("<ref>", text) for text in texts]
    if name == "move" or len(kept) < len(changed):  # an image takes the blanks of its line along
        texts = ["".join(text.split()) for text in texts]
        texts = [text.replace("<nowiki/>", "") for text in texts]
    return texts[0] == texts[1]


def rendered(wiki: Wiki, wikitext: str) -> tuple[set[str], list[tuple[str, str]]]:
    """Give the files that the wiki lists, and the shape of its text."""
    form = {"action": "parse", "format": "json", "prop": "images|text", "disabletoc": "1"}
    form |= {"text": wikitext, "contentmodel": "wikitext"}
    page = requests.post(wiki.address.script("api"), form, timeout=900).json()["parse"]
    return {name.replace("_", " ") for name in page["images"]}, shape_of(page["text"]["*"])


def shape_of(html: str) -> list[tuple[str, str]]:
    """List each paragraph, box, item and heading with its letters, without images and notes."""
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.select(_NOT_PROSE):
        element.extract()
    blocks = soup.select("p, pre, li, dd, dt, h2, h3, h4")
    texts = ((block.name, "".join(block.get_text().split())) for block in blocks)
    return [(name, text) for name, text in texts if text]


def keeps_files(page: Page, result: Resolution, before: set[str], after: set[str]) -> bool:
    staying = {image.file for image in result.edited.images.values()}
    staying |= {skipped.file for skipped in result.edited.page.skipped}
    written = {image.file for image in page.images} | {item.file for item in page.skipped}
    # A file's other use may be in a template, which the wiki lacks.
    may_go = {change.file for change in arranged(result) if change.name == "remove"}
    gone = written - staying
    return before - gone - may_go <= after <= before and not after & gone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON lines with title and wikitext")
    parser.add_argument("--wiki", help="a wiki of your own; without one, only bytes are checked")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth article")
    arguments = parser.parse_args()
    wiki = Wiki(arguments.wiki) if arguments.wiki else None
    made, same_bytes, same_files, same_text = Counter[str](), Tally(), Tally(), Tally()
    for record in islice(read_records(arguments.articles), 0, None, arguments.every):
        if isinstance(record, Exception):
            raise record
        title, page = record["title"], Page(record["wikitext"])
        edits = dict((*fixes(Article(title, page)), *layouts(page)))
        for name, pending in edits.items():
            result = pending.resolve(page)
            made[name] += len({(c.file, c.id.rpartition("|")[2]) for c in result.edits})
            for conflict in result.conflicts:
                print(f"Refused: {title}, {conflict.change.description}: {conflict.reason}")
            if not result.count:
                continue
            same_bytes.total += 1
            if not keeps_other_bytes(name, page, result):
                same_bytes.misses.append(f"{title}: {name}")
        if wiki and page.images:
            files, shape = rendered(wiki, page.wikitext)
            for name, result in combined(page, edits):
                new_files, new_shape = rendered(wiki, result.wikitext)
                same_files.total += 1
                same_text.total += 1
                if not keeps_files(page, result, files, new_files):
                    same_files.misses.append(f"{title}: {name}")
                if shape != new_shape:
                    pairs = zip_longest(shape, new_shape)
                    first = next(
                        f"{str(old)[:99]} → {str(new)[:99]}" for old, new in pairs if old != new
                    )
                    same_text.misses.append(f"{title}: {name}: {first}")
    print("Images changed:", dict(made))
    print(same_bytes.line("Edits that change no other byte"), *same_bytes.misses, sep="\n")
    print(same_files.line("Edits that keep the other files"), *same_files.misses, sep="\n")
    print(same_text.line("Edits that keep the paragraphs"), *same_text.misses, sep="\n")


if __name__ == "__main__":
    run_command(main)
