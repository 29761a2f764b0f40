"""What people wrote about the same files: in other articles, and on the files' own pages."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from wiki_assist.captions.candidates.candidate import FROM_DESCRIPTION
from wiki_assist.captions.caption import Caption
from wiki_assist.errors import InputError, WikiError
from wiki_assist.review.caption_style import is_file_name, is_placeholder
from wiki_assist.text.language import language_of
from wiki_assist.text.sentences import first_sentence
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FieldName, ImageSlot

ARTICLES_PER_FILE = 2
MAX_ARTICLES = 30

log = logging.getLogger(__name__)
FROM_STRUCTURED_CAPTION = "the file's structured caption"
MAX_CHARACTERS = 250
"""The most that Commons allows in a structured caption."""


def texts_elsewhere(
    wiki: Wiki, files: Files, article: Article, images: Sequence[ImageSlot], name: FieldName
) -> dict[str, dict[str, str]]:
    """Fetch each file's other texts, with their articles. A wiki that fails gives none."""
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


def peoples_words(
    wiki: Wiki, files: Files, article: Article, image: ImageSlot | FileInfo
) -> list[Caption]:
    """List the structured caption, the description's start and other articles' captions."""
    file = article.file_of(image) if isinstance(image, ImageSlot) else image
    if not file:
        return []
    name, present = (image.file, image.caption) if isinstance(image, ImageSlot) else (file.name, "")
    offers = list(_on_the_file_page(file, article.language))
    with suppress(WikiError), wiki.optional():
        wikitexts = wiki.wikitexts(articles_to_read(files.usage([name]), article.title))
        elsewhere = captions_in(wikitexts, [name], article.page.dialect)[name]
        offers += [Caption(text, "article", 0.0, credit=title) for text, title in elsewhere.items()]
    distinct: dict[str, Caption] = {}
    for offer in offers:
        if offer.text and offer.text != present and len(offer.text) <= MAX_CHARACTERS:
            distinct.setdefault(offer.text.rstrip(".").casefold(), offer)
    return list(distinct.values())


def _on_the_file_page(file: FileInfo, language: str) -> Iterator[Caption]:
    caption = file.structured_caption_in(language)
    yield Caption(caption, "description", 0.0, credit=FROM_STRUCTURED_CAPTION)
    description = file.description_in(language)
    is_unmarked = file.description and not file.description_language
    if is_unmarked and language_of(file.description) == language.partition("-")[0]:
        description = file.description
    # The sentence splitter knows only English abbreviations, so a short text stays whole.
    text = description if len(description) <= MAX_CHARACTERS else first_sentence(description)
    yield Caption(" ".join(text.split()), "description", 0.0, credit=FROM_DESCRIPTION)


captions_elsewhere = partial(texts_elsewhere, name="caption")
alt_texts_elsewhere = partial(texts_elsewhere, name="alt")
