"""The captions that people wrote for the same files in other articles."""

from collections.abc import Iterable, Mapping

from wiki_assist.errors import InputError
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page

ARTICLES_PER_FILE = 2
MAX_ARTICLES = 30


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
