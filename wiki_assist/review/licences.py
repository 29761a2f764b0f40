"""What each file's page says about its licence, as advice and as one table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wiki_assist.review.findings import Finding, Fix, for_wiki, mentions, quoted
from wiki_assist.text.sentences import first_sentence
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo, year_span
from wiki_assist.wikitext.slots import ImageSlot, is_sound_or_video

OLD_BEFORE = 1930
"""Whoever made a picture before this year has not licensed it on a wiki."""
MODERN_FROM = 1950
"""A sculptor or architect of this year or later is unlikely to have been dead for 70 years."""

_PUBLIC_DOMAIN = re.compile(r"(?i)(?:Licensed-)?PD[- ]")
_BY_THE_UPLOADER = re.compile(r"(?i)PD[- ](?:self|user|author)")
# What holds in the United States, or everywhere. Any other tag is about an age or one country.
_HOLDS_IN_THE_US = re.compile(
    r"\bUS|(?i:PD[- ](?:us|self|user|author|heirs|release|because|link|NASA|Hubble|[^|]*gov|"
    r"ineligible|text|shape|simple|chem|algorithm|RusEmpire|Japan-old|Polish|[^|]*Crown)|"
    r"expired|1923|1996|URAA|exempt|unpublished|CC[- ]?(?:BY|0|zero)|no known)"
)
_NOWHERE = re.compile(
    r"(?i)(?:(?:i|found|taken|got|downloaded|copied|it|from|on|in|off|via|the|a|somewhere)\s)*"
    r"(?:internet|web|net|online|web ?site|search engine|(?:https?://)?(?:www\.|images\.)?"
    r"(?:google|bing|yahoo|yandex|baidu|duckduckgo|pinterest)(?:\.[a-z.]{2,6})?)"
    r"(?: images?| search| pictures?| photos)*(?:/(?:search|imgres|images|url|pin)\b\S*)?[./]?"
)
_YEAR_OR_CENTURY = re.compile(r"(?<![\d–-])(1\d\d\d)(?![\d–-])|\b(1\d)th[- ]century")
_MADE_IN = re.compile(
    r"(?i)\b(?:built|completed|erected|unveiled|inaugurated|installed|dedicated|constructed|"
    r"opened|(?:statue|sculpture|bust|mural)[^.|\n]{0,40} by)\b[^.|\n]{0,40}?\b(\d{4})\b|"
    r"\b(\d{4})s? (?:sculptures?|statues?|murals?|architecture)\b"
)
_PLOTS_NUMBERS = re.compile(r"(?i)graph (?:of|showing) (?!the|an? )")
_FROM_A_NAME = re.compile(r"\b[Ff]rom (?:the )?[A-Z]")


@dataclass(frozen=True)
class LicenceRow:
    file: FileInfo
    """Only a name, if the wiki has no such file."""
    findings: list[Finding]


def licence_table(article: Article) -> list[LicenceRow]:
    """List each picture, sound and video once. The list is empty where no wiki was asked."""
    if article.files is None:
        return []
    rows = []
    for name in dict.fromkeys(image.file for image in article.images):
        found = (f for image in article.page.uses_of(name) for f in file_findings(article, image))
        findings = for_wiki({f.message: f for f in found}.values(), article.page.dialect)
        rows.append(LicenceRow(article.files.get(name) or FileInfo(name), findings))
    return rows + media_rows(article)


def media_rows(article: Article) -> list[LicenceRow]:
    """List the sounds and videos, which have no caption to review."""
    media = (file for name, file in (article.files or {}).items() if is_sound_or_video(name))
    return [LicenceRow(file, for_wiki(page_findings(file), article.page.dialect)) for file in media]


def file_findings(article: Article, image: ImageSlot) -> Iterator[Finding]:
    """Check that a file exists and may be shown here. Without a wiki there is nothing to check."""
    if file := article.file_of(image):
        yield from page_findings(file, image.kind, len(article.page.uses_of(image.file)))
    elif article.files is not None:
        fix = Fix("Remove the image", remove=True)
        yield Finding.of("missing-file", fix if image.whole else None)


def page_findings(file: FileInfo, shown_as: str = "", uses: int = 1) -> Iterator[Finding]:
    """Check what a file's page says, wherever the file is or is to be."""
    if file.is_bad:
        yield Finding.of("bad-image")
    if file.is_partial:
        yield Finding.of("unchecked")
        return
    if file.deletion:
        yield Finding.of("deletion", reason=file.deletion)
    if file.generated_by:
        yield Finding.of("ai-generated", words=file.generated_by)
    # A non-free file's page gives its source and author in a rationale, which has no fixed form.
    if file.is_non_free:
        wording = ".gallery" if shown_as == "gallery" else ".repeated" if uses > 1 else ""
        yield Finding.of(f"non-free{wording}")
        return
    if not file.licence:
        yield Finding.of("no-licence")
    if lacking := [name for name in ("source", "author") if not getattr(file, name)]:
        yield Finding.of("no-source", lacking=" or ".join(lacking))
    if _NOWHERE.fullmatch(file.source[:300]):
        yield Finding.of("vague-source", source=quoted(file.source))
    is_own = mentions(file.source, "own_work")
    marks = [mark for mark in file.marks if _PUBLIC_DOMAIN.match(mark)]
    is_claimed = is_own or mentions(file.licence, "free_licence")
    if is_claimed and all(map(_BY_THE_UPLOADER.match, marks)) and (age := _old_age(file)):
        key = "old-work-licence.own" if is_own else "old-work-licence"
        yield Finding.of(key, licence=file.licence, age=quoted(age))
    if marks and not _HOLDS_IN_THE_US.search("|".join([*marks, *file.tags, file.licence])):
        yield Finding.of("no-us-tag", tag=marks[0])
    if words := _modern_work(file):
        yield Finding.of("no-panorama", words=quoted(words))
    if is_own and _is_drawn_from_data(file) and not _names_its_data(file):
        yield Finding.of("no-data-source")


def _old_age(file: FileInfo) -> str:
    """Quote what dates the picture itself, and no solid thing in it, before `OLD_BEFORE`."""
    opening, is_permitted = (
        first_sentence(file.description),
        mentions("|".join(file.marks), "permission"),
    )
    if is_permitted or file.name.endswith(".svg") or mentions(opening, "solid_work"):
        return ""
    if (span := year_span(file.date)) and span[1] < OLD_BEFORE:
        return "" if mentions(file.categories, "solid_work") and span[1] < 1840 else file.date
    for text in (opening, *file.categories.split("|")):
        years = [int(year or f"{century}00") for year, century in _YEAR_OR_CENTURY.findall(text)]
        is_old = years and max(years) < OLD_BEFORE and not re.search(r"\b20\d\d", text)
        if is_old and mentions(text, "flat_work") and not mentions(text, "solid_work"):
            return text
    return ""


def _modern_work(file: FileInfo) -> str:
    """Quote what dates a statue or a building, on a page with no word on freedom of panorama."""
    page = "|".join([file.description, *file.marks])
    if mentions(page, "panorama") or mentions(page, "permission"):
        return ""
    subject = re.split(r" (?:at|in|with|from|outside|near) ", file.description[:200])[0]
    for text in (first_sentence(file.description), *file.categories.split("|")):
        about, made = subject if text in file.description else text, _MADE_IN.search(text)
        is_protected = mentions(about, "building") and not mentions(page, "free_buildings")
        is_modern = made and int(made[1] or made[2]) >= MODERN_FROM
        if is_modern and (is_protected or mentions(about, "artwork")):
            return text
    return ""


def _is_drawn_from_data(file: FileInfo) -> bool:
    """A JPEG may be a photograph of a map, or of a map room, so it must open by saying so."""
    about = f"{file.name}|{file.description[:100]}|{file.categories}"
    is_drawn = file.name.lower().endswith((".svg", ".png", ".gif"))
    kind = about if is_drawn else " ".join(file.description.split()[:3])
    has_data = mentions(re.sub(r"(?<=\w )Range", "", about), "themes") or _PLOTS_NUMBERS.search(
        about
    )
    return bool(has_data) and mentions(kind, "map_or_chart") and not mentions(about, "locator")


def _names_its_data(file: FileInfo) -> bool:
    told = f"{file.description}\n{file.source}\n{file.author}"
    return mentions(told, "data_source") or bool(_FROM_A_NAME.search(told))
