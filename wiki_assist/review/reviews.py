"""Reviews each image of an article."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from wiki_assist.review.alt_text import alt_findings
from wiki_assist.review.caption_style import caption_findings
from wiki_assist.review.findings import Finding, for_wiki
from wiki_assist.review.layout import layout_findings
from wiki_assist.review.licences import file_findings
from wiki_assist.review.link_options import has_option_for_caption, option_findings
from wiki_assist.review.names import ArticleNames
from wiki_assist.review.sources import conflict_findings
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.edits import FieldEdit, written_value
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, ImageSlot

_NOT_IN_ENGLISH = (
    "This wiki is not in English, so English Wikipedia's style rules are not checked. "
    "Missing captions and alt text, broken options and licences still are."
)
NOT_COMPARED = (
    "Captions and alt text were not compared with their sources and pictures, "
    "which needs the models."
)
Texts = tuple[str, str, str]
"""An image's file, caption and alt text: all that the models' findings depend on."""


@dataclass(frozen=True)
class ImageReview:
    image: ImageSlot
    findings: tuple[Finding, ...]
    offers: tuple[Finding, ...] = ()
    """Links and italics that the caption could take from the article. They are no faults."""
    fixed: tuple[Finding, ...] = ()
    """The findings that a pending edit has mended."""
    is_compared: bool = False
    """Whether the models have compared its texts with their sources and its picture."""


def texts_of(page: Page, image: ImageSlot) -> Texts:
    return image.file, page.source(image.caption_field), image.alt or ""


def review_article(
    article: Article, compared: Mapping[Texts, Sequence[Finding]] | None = None
) -> list[ImageReview]:
    """List each image with its findings. A shared caption's go to the first of its images.

    `compared` has the `source_findings` of the images that the models have read.
    """
    page = article.page
    names = ArticleNames(page, article.title)
    layout = defaultdict(list)
    for image, finding in layout_findings(page, article.files or {}):
        layout[image.index].append(finding)
    first_images = {image.caption_field: image for image in reversed(page.images)}
    reviews = []
    for image in page.images:
        file, by_models = article.file_of(image), (compared or {}).get(texts_of(page, image))
        findings = list(file_findings(article, image))
        offers: list[Finding] = []
        if file or article.files is None:  # of a missing file, nothing else matters
            is_first = first_images[image.caption_field] is image
            if is_first and not has_option_for_caption(page, image):
                findings += caption_findings(page, image)
                if image.caption and len(page.source(image.caption_field)) <= MAX_FIELD_CHARACTERS:
                    findings += names.misspellings(image)
                    findings += conflict_findings(image, file) if file else ()
                    offers += names.offers(image)
            findings += option_findings(page, image, file)
            findings += [*layout[image.index], *alt_findings(image)]
        findings += by_models or ()  # last, so that no button moves when they come in
        kept, offered = _final(findings, page, image), _final(offers, page, image)
        reviews.append(ImageReview(image, kept, offered, is_compared=by_models is not None))
    return reviews


def review_notice(article: Article, reviews: Sequence[ImageReview] = ()) -> str:
    """Say which rules are left out on this wiki, or of these reviews; nothing, if none is."""
    if not article.page.dialect.is_english:
        return _NOT_IN_ENGLISH
    return "" if all(review.is_compared for review in reviews) else NOT_COMPARED


def _final(findings: list[Finding], page: Page, image: ImageSlot) -> tuple[Finding, ...]:
    """Keep the findings that hold on this wiki, and the fixes that would be written as they are."""
    return tuple(
        finding if _is_exact(finding, page, image) else replace(finding, fix=None)
        for finding in for_wiki(findings, page.dialect)
    )


def _is_exact(finding: Finding, page: Page, image: ImageSlot) -> bool:
    return all(
        len(text) <= MAX_FIELD_CHARACTERS
        and written_value(page, FieldEdit(image, name, text)) == text
        for name, text in (finding.fix.texts if finding.fix else ())
    )
