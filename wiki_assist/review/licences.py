"""What each file's page says about its licence, as advice and as one table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wiki_assist.review.findings import Finding, Fix, for_wiki, mentions, quoted
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import FUNCTION_WORDS
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo, year_span
from wiki_assist.wikitext.slots import ImageSlot, is_sound_or_video

OLD_BEFORE = 1930
"""Whoever made a picture before this year has not licensed it on a wiki."""
MODERN_FROM = 1950
"""A sculptor or architect of this year or later is unlikely to have been dead for 70 years."""

_PUBLIC_DOMAIN = re.compile(r"(?i)(?:Licensed-)?PD[- ]")
_BY_THE_UPLOADER = re.compile(r"(?i)PD[- ](?:self|user|author)")
_SEARCH_PAGE = re.compile(
    r"(?i)(?:https?://)?(?:www\.|images\.)?\b(google|bing|yahoo|yandex|baidu|duckduckgo|pinterest)"
    r"(?:\.[a-z.]{2,6})?(?: images?| pictures?| photos|/(?:search|imgres|images|url|pin)\b\S*)?"
)
_YEAR_OR_CENTURY = re.compile(r"(?<![\d–-])(1\d\d\d)(?![\d–-])|\b(1\d)th[- ]century")
_MADE_IN = re.compile(
    r"(?:\b(?i:built|completed|erected|unveiled|inaugurated|installed|dedicated|constructed|"
    r"opened|architect|sculptor)\b|(?<![Pp]hoto )(?<!graph )(?<!taken )\bby [A-Z]\S* [A-Z])"
    r"[^.|\n]{0,40}?\b(\d{4})|\b(\d{4})s? (?:sculptures?|statues?|murals?|architecture)\b"
)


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
    is_own = mentions(file.source, "own_work")
    if not is_own and _names_no_place(file.source[:300]):
        yield Finding.of("vague-source", source=quoted(file.source))
    marks = [mark for mark in file.marks if _PUBLIC_DOMAIN.match(mark)]
    is_claimed = is_own or mentions(file.licence, "free_licence")
    if is_claimed and all(map(_BY_THE_UPLOADER.match, marks)) and (age := _old_age(file)):
        key = "old-work-licence.own" if is_own else "old-work-licence"
        yield Finding.of(key, licence=file.licence, age=quoted(age))
    if marks and not mentions("|".join([*marks, *file.tags, file.licence]), "holds_in_the_us"):
        yield Finding.of("no-us-tag", tag=marks[0])
    if words := _modern_work(file):
        yield Finding.of("no-panorama", words=quoted(words))
    if is_own and _lacks_its_data(file):
        yield Finding.of("no-data-source")


def _names_no_place(source: str) -> bool:
    """Tell "an old book" or "Google Images" from a source with a name, a number or an address."""
    rest = _SEARCH_PAGE.sub("web", source)
    words = [word for word in rest.split() if not mentions(word, "nowhere")]
    names = [word for word in words if not word.islower() and word.lower() not in FUNCTION_WORDS]
    # A first word has a capital anyway, but in "Reuters website" it is a name.
    opener = rest.partition(" ")[0]
    if names == [opener] and (is_ordinary_word(opener) or len(words) > 1):
        names = []
    return mentions(rest, "nowhere") and not (names or re.search(r"\d|\w[./]\w", rest))


def _old_age(file: FileInfo) -> str:
    """Quote what dates the picture itself, and no solid thing in it, before `OLD_BEFORE`."""
    opening, marks = first_sentence(file.description), "|".join(file.marks)
    if file.name.endswith(".svg") or mentions(opening, "solid_work") or mentions(marks, "permit"):
        return ""
    if (span := year_span(file.date)) and span[1] < OLD_BEFORE:
        return "" if mentions(file.categories, "solid_work") and span[1] < 1840 else file.date
    for text in (opening, file.description[:150], *file.categories.split("|")):
        years = [int(year or f"{century}00") for year, century in _YEAR_OR_CENTURY.findall(text)]
        is_old = years and max(years) < OLD_BEFORE and not re.search(r"\b20\d\d", text)
        if is_old and mentions(text, "flat_work") and not mentions(text, "solid_work"):
            return text
    return ""


def _modern_work(file: FileInfo) -> str:
    """Quote what dates a statue or a building, on a page with no word on freedom of panorama."""
    page = "|".join([file.description, *file.marks])
    if mentions(page, "panorama") or mentions(page, "permit"):
        return ""
    subject = re.split(r" (?:at|in|with|from|outside|near) ", file.description[:200])[0]
    for text in (first_sentence(file.description), *file.categories.split("|")):
        about = f"{subject}|{file.categories}" if text in file.description else text
        made = _MADE_IN.search(text)
        is_protected = mentions(about, "building") and mentions(page, "protects_buildings")
        is_modern = made and int(made[1] or made[2]) >= MODERN_FROM
        if is_modern and (is_protected or mentions(about, "artwork")):
            return text
    return ""


def _lacks_its_data(file: FileInfo) -> bool:
    """Tell a map or a chart that rests on data, and whose page names no source for it."""
    told = f"{file.description}\n{file.source}\n{file.author}"
    if mentions(told, "data_source") or re.search(r"\b[Ff]rom (?:the )?[A-Z]", told):
        return False
    about = f"{file.name}|{file.description[:100]}|{file.categories}"
    # A JPEG may be a photograph of a map, or of a map room, so it must open by saying so.
    is_drawn = file.name.lower().endswith((".svg", ".png", ".gif"))
    kind = about if is_drawn else " ".join(file.description.split()[:3])
    has_data = mentions(re.sub(r"(?<=\w )Range", "", about), "themes")
    return has_data and mentions(kind, "map_or_chart") and not mentions(about, "locator")
