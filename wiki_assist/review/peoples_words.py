"""What people wrote about a file in the wiki's own language, to offer as its caption."""

from collections.abc import Iterator
from contextlib import suppress

from wiki_assist.captions.candidates.candidate import FROM_DESCRIPTION
from wiki_assist.captions.caption import Caption
from wiki_assist.errors import WikiError
from wiki_assist.review.elsewhere import articles_to_read, captions_in
from wiki_assist.text.language import language_of
from wiki_assist.text.sentences import first_sentence
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.slots import ImageSlot

FROM_STRUCTURED_CAPTION = "the file's structured caption"
MAX_CHARACTERS = 250
"""The most that Commons allows in a structured caption."""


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
