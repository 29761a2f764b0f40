"""The captions and alt texts that people wrote for the same files in other articles."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from wiki_assist.errors import InputError, WikiError
from wiki_assist.review.caption_style import is_file_name, is_placeholder
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FieldName, ImageSlot

ARTICLES_PER_FILE = 2
MAX_ARTICLES = 30

log = logging.getLogger(__name__)


def captions_elsewhere(
    wiki: Wiki, files: Files, article: Article, images: Sequence[ImageSlot]
) -> dict[str, dict[str, str]]:
    """Fetch each file's other captions, with their articles. A wiki that fails gives none."""
    return _fetch(wiki, files, article, images, "caption")


def alt_texts_elsewhere(
    wiki: Wiki, files: Files, article: Article, images: Sequence[ImageSlot]
) -> dict[str, dict[str, str]]:
    """Fetch each file's other alt texts, with their articles. A wiki that fails gives none."""
    return _fetch(wiki, files, article, images, "alt")


def _fetch(
    wiki: Wiki, files: Files, article: Article, images: Sequence[ImageSlot], name: FieldName
) -> dict[str, dict[str, str]]:
    names = list(dict.fromkeys(image.file for image in images if article.file_of(image)))
    try:
        titles = articles_to_read(files.usage(names), article.title)
        return captions_in(wiki.wikitexts(titles), names, article.page.dialect, name)
    except WikiError as error:
        log.warning("Other articles' texts are left out: %s", error)
        return {}


def articles_to_read(usage: Mapping[str, list[str]], own_title: str) -> list[str]:
    """Choose each file's first other article before any file's second."""
    others = [[title for title in titles if title != own_title] for titles in usage.values()]
    by_turn = (titles[n] for n in range(ARTICLES_PER_FILE) for titles in others if n < len(titles))
    return list(dict.fromkeys(by_turn))[:MAX_ARTICLES]


def captions_in(
    wikitexts: Mapping[str, str],
    files: Iterable[str],
    dialect: Dialect,
    name: FieldName = "caption",
) -> dict[str, dict[str, str]]:
    """Give each file its captions, or its alt texts, with the article that each is from."""
    found: dict[str, dict[str, str]] = {file: {} for file in files}
    for title, wikitext in wikitexts.items():
        try:
            images = Page(wikitext, dialect).images
        except InputError:
            continue
        for image in images:
            if image.file in found and (text := _own_text(image, name)):
                found[image.file].setdefault(text, title)
    return {file: dict(list(found[file].items())[:ARTICLES_PER_FILE]) for file in found}


def _own_text(image: ImageSlot, name: FieldName) -> str:
    """Give a text that is about this image alone, and worth offering."""
    text, field = (image.alt if name == "alt" else image.caption), image.field(name)
    if not (text and field) or field.shared:
        return ""
    return "" if is_file_name(text, image.file) or is_placeholder(text) else text
