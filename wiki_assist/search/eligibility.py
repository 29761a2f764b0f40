"""What rules a file out (MOS:IMAGES), marks it as a namesake's, or speaks for it."""

from collections.abc import Sequence

from wiki_assist.search.query import has_all_words, without_qualifier
from wiki_assist.text.words import words_of
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.entities import Item
from wiki_assist.wiki.file_info import MARK, FileInfo

SMALLEST_SIDE, LARGE_SIDE = 100, 1000
LARGER = 1.5
"""How many times the pixels of the present image an alternative needs, to be called larger."""
_ASSESSMENTS = {"featured": "picture", "quality": "image", "valued": "image"}


def objection(file: FileInfo) -> str:
    """Say why the file is not to be offered, or nothing if it may be."""
    if not (file.is_picture and file.thumb_url) or file.name.lower().endswith((".pdf", ".djvu")):
        return "not a picture"
    if file.is_bad:
        return "on the bad image list"
    if file.is_partial:
        return "page not read"
    if file.is_non_free:
        return "non-free"
    if not (file.shared or file.licence):  # Commons takes free files alone; a wiki's own may not be
        return "licence unknown"
    if file.deletion:
        return "nominated for deletion"
    if file.generated_by:
        return "AI-generated"
    tiny = 0 < max(file.width, file.height) < SMALLEST_SIDE
    is_icon = MARK["icon_name"].search(file.name) or MARK["icon_category"].search(file.categories)
    return "icon" if tiny or is_icon else ""


def namesake(file: FileInfo, used_in: Sequence[str], article: Article, linked: list[Item]) -> str:
    """Say so where Commons or the wiki knows that a file shows another thing of a wanted name.

    Two items are two things, and so are two articles. `linked` are the section's own items.
    """
    wanted = [*filter(None, [article.item]), *linked]
    if {item.id for item in file.depicts} & {item.id for item in wanted}:
        return ""
    for other in file.depicts:
        if any(_could_be_taken_for(other, item, item == article.item) for item in wanted):
            return f"it depicts another “{other.label}” ({other.id}) than the one meant here"
    name = words_of(without_qualifier(article.title))
    titles = (title for title in used_in if words_of(without_qualifier(title)) == name)
    return next((f"it illustrates a namesake, “{title}”" for title in titles), "")


def _could_be_taken_for(other: Item, wanted: Item, is_subject: bool) -> bool:
    if is_subject and other.kind == wanted.kind == "person":
        return words_of(other.label)[-1:] == words_of(wanted.label)[-1:]
    names = (other.label, *other.aliases)
    return any(has_all_words(n, wanted.label) and has_all_words(wanted.label, n) for n in names)


def merits(file: FileInfo, present: FileInfo | None = None) -> tuple[str, ...]:
    """List a file's merits, as words that can follow "It is". `present` is the one to replace."""
    marks = file.assessments.split("|")
    found = [f"a {mark} {noun}" for mark, noun in _ASSESSMENTS.items() if mark in marks]
    if present and present.width:
        if file.width * file.height >= LARGER * present.width * present.height:
            found.append(f"larger than the present image ({present.width} × {present.height})")
    elif max(file.width, file.height) >= LARGE_SIDE:
        found.append("large")
    return tuple(found)
