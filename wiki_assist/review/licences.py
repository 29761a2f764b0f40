"""What each file's page says about its licence, as advice and as one table."""

from collections.abc import Iterator
from dataclasses import dataclass

from wiki_assist.review.findings import MISSING_FILE, Finding, Fix, for_wiki
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.removal import can_remove
from wiki_assist.wikitext.slots import ImageSlot


@dataclass(frozen=True)
class LicenceRow:
    """A text is empty where the file's page does not say."""

    file: str
    url: str = ""
    licence: str = ""
    author: str = ""
    source: str = ""
    non_free: bool = False
    deletion: str = ""
    """The reason that its deletion notice gives."""
    findings: tuple[Finding, ...] = ()


def licence_table(article: Article) -> list[LicenceRow]:
    """List each file once. The list is empty where no wiki was asked."""
    rows = []
    for name in dict.fromkeys(image.file for image in article.images if article.files is not None):
        uses = article.page.uses_of(name)
        found = {f.message: f for image in uses for f in file_findings(article, image)}
        findings = tuple(for_wiki(list(found.values()), article.page.dialect))
        if file := article.file_of(uses[0]):
            facts = (file.licence, file.author, file.source, file.non_free, file.deletion_reason)
            rows.append(LicenceRow(name, file.page_url, *facts, findings))
        else:
            rows.append(LicenceRow(name, findings=findings))
    return rows


def file_findings(article: Article, image: ImageSlot) -> Iterator[Finding]:
    """Check that a file exists and may be shown here. Without a wiki there is nothing to check."""
    if article.files is None:
        return
    if not (file := article.file_of(image)):
        fix = Fix("Remove the image", remove=True) if can_remove(image) else None
        advice = "The wiki has no such file. Correct its name or remove it."
        yield Finding.of(MISSING_FILE, advice, fix)
        return
    if file.is_bad:
        advice = "This file is on the bad image list, so readers see only a link to it."
        yield Finding.of("bad-image", advice)
    if file.is_partial:
        advice = "The wiki was too slow to read the file page, so its licence is not checked."
        yield Finding.of("unchecked", advice)
        return
    if file.deletion_reason:
        advice = f"This file is nominated for deletion ({file.deletion_reason[:200]})."
        yield Finding.of("deletion", f"{advice} Consider another.")
    if file.non_free:
        yield Finding.of("non-free", _non_free_advice(article, image))
    elif not file.licence:
        yield Finding.of("no-licence", "No licence could be read on the file page. Check it.")
    lacking = [name for name in ("source", "author") if not getattr(file, name)]
    # A non-free file's page gives these in its rationale, which has no fixed form.
    if lacking and not file.non_free:
        advice = f"No {' or '.join(lacking)} could be read on the file page. Check it."
        yield Finding.of("no-source", advice)


def _non_free_advice(article: Article, image: ImageSlot) -> str:
    if image.kind == "gallery":
        return "This file is non-free, and those do not belong in a gallery. Consider removing it."
    if len(article.page.uses_of(image.file)) > 1:
        return "This file is non-free, and is used more than once. Consider keeping one use."
    return "This file is non-free. Check that its page gives a reason for this article."
