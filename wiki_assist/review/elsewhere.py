"""What people wrote about the same files: in other articles, and on the files' own pages."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from wiki_assist.captions.candidates.candidate import FROM_DESCRIPTION
from wiki_assist.captions.caption import Caption
from wiki_assist.errors import InputError, WikiError
from wiki_assist.review.caption_style import empty_form
from wiki_assist.text.language import language_of
from wiki_assist.text.sentences import first_sentence
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.pacing import urgency
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FieldName, ImageSlot

ARTICLES_PER_FILE = 2
MAX_ARTICLES = 30
FROM_STRUCTURED_CAPTION = "the file's structured caption"
MAX_CHARACTERS = 250
"""The most that Commons allows in a structured caption."""

log = logging.getLogger(__name__)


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
        with suppress(InputError):  # a page that is too long or too deeply nested
            for image in Page(wikitext, dialect).images:
                text = image.alt if name == "alt" else image.own_caption
                if image.file in found and text and not empty_form(text, image.file):
                    found[image.file].setdefault(text, title)
    return {file: dict(list(found[file].items())[:ARTICLES_PER_FILE]) for file in found}


def peoples_words(
    wiki: Wiki, files: Files, article: Article, image: ImageSlot | FileInfo
) -> list[Caption]:
    """List the structured caption, the description's start and other articles' captions."""
    file = article.file_of(image) if isinstance(image, ImageSlot) else image
    if not file:
        return []
    name, present = (image.file, image.caption) if isinstance(image, ImageSlot) else (file.name, "")
    on_its_page = {
        FROM_STRUCTURED_CAPTION: file.structured_caption_in(article.language),
        FROM_DESCRIPTION: _description(file, article.language),
    }
    offers = [Caption(text, "description", 0.0, credit=by) for by, text in on_its_page.items()]
    with suppress(WikiError), urgency("optional"):
        wikitexts = wiki.wikitexts(articles_to_read(files.usage([name]), article.title))
        elsewhere = captions_in(wikitexts, [name], article.page.dialect)[name]
        offers += [Caption(text, "article", 0.0, credit=title) for text, title in elsewhere.items()]
    distinct: dict[str, Caption] = {}
    for offer in offers:
        if offer.text and offer.text != present and len(offer.text) <= MAX_CHARACTERS:
            distinct.setdefault(offer.text.rstrip(".").casefold(), offer)
    return list(distinct.values())


def _description(file: FileInfo, language: str) -> str:
    description = file.description_in(language)
    is_unmarked = file.description and not file.description_language
    if is_unmarked and language_of(file.description) == language.partition("-")[0]:
        description = file.description
    # The sentence splitter knows only English abbreviations, so a short text stays whole.
    text = description if len(description) <= MAX_CHARACTERS else first_sentence(description)
    return " ".join(text.split())
