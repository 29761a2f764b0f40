"""Reviews each image of an article."""

from dataclasses import dataclass

from wiki_assist.review.findings import Finding, findings_for
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.slots import ImageSlot


@dataclass(frozen=True)
class ImageReview:
    image: ImageSlot
    findings: tuple[Finding, ...]

    @property
    def needs_caption(self) -> bool:
        return any(finding.about_caption for finding in self.findings)


def review_article(article: Article) -> list[ImageReview]:
    reviews = []
    for image in article.images:
        file, wikitext = article.file_of(image), article.page.source(image.caption_field)
        missing = article.files is not None and file is None
        reviews.append(ImageReview(image, tuple(findings_for(image, wikitext, file, missing))))
    return reviews
