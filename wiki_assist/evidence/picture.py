"""An article's image, a wiki's file or an upload, resolved once into one value."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from wiki_assist.errors import NotFoundError
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.passages import Passage, PassageKind
from wiki_assist.models.interfaces import Vector
from wiki_assist.text.context import Context
from wiki_assist.text.language import ENGLISH
from wiki_assist.text.words import names_it
from wiki_assist.vision.embedder import Embedder, sha1
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.entities import Item
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files, Translator
from wiki_assist.wikitext.links import link_targets
from wiki_assist.wikitext.page import Section
from wiki_assist.wikitext.slots import ImageSlot

_LABELS = {"person": "PERSON", "place": "GPE", "organisation": "ORG", "": "NAME"}


@dataclass(frozen=True)
class Upload:
    """A picture that is not on the wiki: the file's untouched bytes."""

    data: bytes = field(repr=False)
    name: str = ""
    description: str = ""
    """The editor's own words on what it shows."""


AnyImage = ImageSlot | FileInfo | Upload


@dataclass(frozen=True)
class Picture:
    file: FileInfo
    """Its file page. An upload's has only a name."""
    section: Section
    """Where it stands, or is to stand."""
    words: str = ""
    """The editor's own. They add to the file page, and never replace it."""
    read: Callable[[], bytes] | None = None
    """None where the pixels cannot be had."""
    cache_key: str = ""
    is_missing: bool = False
    translator: Translator | None = None

    @classmethod
    def resolve(
        cls,
        image: AnyImage,
        article: Article,
        files: Files,
        section: Section | int | str | None = None,
        words: str = "",
    ) -> "Picture":
        """The section is by default the image's own, else the one that the article opened at."""
        if section is None:
            section = image.section if isinstance(image, ImageSlot) else article.opened_at
        place = article.section(section)
        if isinstance(image, Upload):
            data = image.data
            return cls(
                FileInfo(image.name), place, words or image.description, lambda: data, sha1(data)
            )
        if isinstance(image, ImageSlot):
            if not (file := article.file_of(image)):
                return cls(FileInfo(image.file), place, words, is_missing=article.files is not None)
            image = file
        read = partial(files.thumbnail, image) if image.thumb_url else None
        return cls(image, place, words, read, image.thumbnail_key, translator=files.translator)

    def embedding(self, embedder: Embedder) -> Vector | None:
        """Embed the pixels, downloading them if need be."""
        if self.is_missing:
            raise NotFoundError(f"The wiki has no file “{self.file.name}”.")
        return embedder.embed_file(self.cache_key, self.read) if self.read else None

    def translated(self, evidence: Evidence) -> tuple[Passage, ...]:
        """Ask for the description in English, if nothing else on the file page is."""
        if not (self.translator and evidence.is_foreign) or evidence.of_kind("structured caption"):
            return ()
        original = evidence.of_kind("description")[0]
        text = self.translator.into_english(original.text, original.language)
        return (Passage("machine translation", text, link=original.link),)

    def context(self, article: Article) -> Context:
        return article.context(self.section, self.file.name, self.file.description or self.words)

    def passages(self, article: Article) -> tuple[Passage, ...]:
        """List what the editor, the file page and the article say, each with its link."""
        file, context = self.file, self.context(article)
        on_file_page = partial(Passage, link=file.page_url)
        in_article = partial(Passage, link=article.url)
        linked = tuple((words, _LABELS[""]) for words in link_targets(article.page))
        return (
            Passage("editor's words", self.words),
            on_file_page("description", file.description, file.description_language or ENGLISH),
            on_file_page("structured caption", _other_english_caption(file)),
            on_file_page("artwork title", _own_title(file)),
            on_file_page("file name", file.name),
            *(_item_passage("depicts", item) for item in file.depicts),
            *([_item_passage("place", file.place)] if file.place else []),
            on_file_page("date taken", file.date),
            on_file_page("author", file.author),
            on_file_page("categories", file.categories.replace("|", "\n")),
            in_article("title", context.page_title, names=_names_of(article.item)),
            in_article("heading", context.section_title),
            in_article("section", context.section),
            in_article("article", article.page.text, names=linked, is_pasted=article.is_pasted),
        )


def _other_english_caption(file: FileInfo) -> str:
    caption = file.structured_caption_in(ENGLISH)
    return "" if caption == file.description else caption


def _own_title(file: FileInfo) -> str:
    """Give the work's title. Where a page has none, the wiki sends the file's name in its place."""
    title = file.title.partition("label QS:")[0].partition("title QS:")[0].strip()
    return "" if names_it(f"{file.name} {file.description}", title) else title


def _item_passage(kind: PassageKind, item: Item) -> Passage:
    language = item.language.partition("-")[0]
    return Passage(kind, item.label, language or ENGLISH, item.url, _names_of(item))


def _names_of(item: Item | None) -> tuple[tuple[str, str], ...]:
    if not item:
        return ()
    return tuple((name, _LABELS[item.kind]) for name in (item.label, *item.aliases))
