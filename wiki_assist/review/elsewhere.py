"""The captions that people wrote for the same files in other articles."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from wiki_assist.errors import InputError, WikiError
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import ImageSlot

ARTICLES_PER_FILE = 2
MAX_ARTICLES = 30


log = logging.getLogger(__name__)


def captions_elsewhere(
    wiki: Wiki, files: Files, article: Article, images: Sequence[ImageSlot]
) -> dict[str, dict[str, str]]:
    """Fetch each file's other captions, with their articles. A wiki that fails gives none."""
    names = list(dict.fromkeys(image.file for image in images if article.file_of(image)))
    try:
        titles = articles_to_read(files.usage(names), article.title)
        return captions_in(wiki.wikitexts(titles), names, article.page.dialect)
    except WikiError as error:
        log.warning("Other articles' captions are left out: %s", error)
        return {}


def articles_to_read(usage: Mapping[str, list[str]], own_title: str) -> list[str]:
    """Each file's first other article comes before any file's second."""
    others = [[title for title in titles if title != own_title] for titles in usage.values()]
    by_turn = (titles[n] for n in range(ARTICLES_PER_FILE) for titles in others if n < len(titles))
    return list(dict.fromkeys(by_turn))[:MAX_ARTICLES]


def captions_in(
    wikitexts: Mapping[str, str], files: Iterable[str], dialect: Dialect
) -> dict[str, dict[str, str]]:
    """For each file, its captions with the article that each is from."""
    found: dict[str, dict[str, str]] = {file: {} for file in files}
    for title, wikitext in wikitexts.items():
        try:
            images = Page(wikitext, dialect).images
        except InputError:
            continue
        for image in images:
            own_caption = image.caption_field and not image.caption_field.shared
            if image.file in found and image.caption and own_caption:
                found[image.file].setdefault(image.caption, title)
    return {file: dict(list(found[file].items())[:ARTICLES_PER_FILE]) for file in found}
