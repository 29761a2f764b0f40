"""Reviews an article as a pending edit would leave it."""

from collections.abc import Mapping
from dataclasses import replace

from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.resolution import Resolution
from wiki_assist.review.reviews import ImageReview, review_article
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot


def review_edit(
    article: Article, resolution: Resolution, files: Mapping[str, FileInfo] | None = None
) -> dict[ImageSlot | NewImage, ImageReview]:
    """Review the article's own images and the edit's new ones, with the edit in place.

    A key is what `PendingEdit.fix` takes. An image that the edit removes or replaces has only
    `fixed` findings. `files` has the pages of the new images; without one, no licence is checked.
    """
    before = review_article(article)
    if not resolution.count:
        return {review.image: review for review in before}
    page = resolution.edited.page
    known = None if article.files is None else {**article.files, **(files or {})}
    unknown = {new.file for new in resolution.placed} - set(known or ())
    if known is not None:
        known |= {name: FileInfo(name) for name in unknown}
    after = review_article(replace(article, page=page, files=known))

    reviews: dict[ImageSlot | NewImage, ImageReview] = {}
    for old in before:
        now = resolution.edited.images.get(old.image.index)
        review = (
            after[now.index] if now and now.file == old.image.file else ImageReview(old.image, ())
        )
        left = {finding.id for finding in review.findings}
        fixed = tuple(finding for finding in old.findings if finding.id not in left)
        reviews[old.image] = replace(review, image=old.image, fixed=fixed)
    for new in resolution.placed:
        for image in page.uses_of(new.file):
            review = after[image.index]
            findings = (f for f in review.findings if f.topic != "file" or new.file not in unknown)
            reviews[new] = replace(review, findings=tuple(findings))
    return reviews
