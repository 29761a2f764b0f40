"""What each file's page says about its licence, as advice and as one table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wiki_assist.review.findings import MISSING_FILE, RULES, Finding, Fix, for_wiki, quoted
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import word_set, words_of
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo, year_span
from wiki_assist.wikitext.removal import can_remove
from wiki_assist.wikitext.slots import ImageSlot, is_sound_or_video

OLD_BEFORE = 1930
"""Whoever made a picture before this year has not licensed it on a wiki."""
MODERN_FROM = 1950
"""A sculptor or architect of this year or later is unlikely to have been dead for 70 years."""

_OWN_WORK = re.compile(
    r"(?i)\b(?:own (?:work|photo\w*)|self[- ]?(?:made|published work|photographed)|myself|"
    r"eigene[sn]? \w+|travail personnel|trabajo propio|opera propria)\b"
)
_NEW_LICENCE = re.compile(r"(?i)\b(?:CC[- ]?(?:BY|0|zero)|GFDL|creative commons)")
_PUBLIC_DOMAIN = re.compile(r"(?i)(?:Licensed-)?PD[- ]")
_BY_THE_UPLOADER = re.compile(r"(?i)PD[- ](?:self|user|author)")
# What holds in the United States, or everywhere. Any other tag is about an age or one country.
_HOLDS_IN_THE_US = re.compile(
    r"\bUS|(?i:PD[- ](?:us|self|user|author|heirs|release|because|link|NASA|Hubble|[^|]*gov|"
    r"ineligible|text|shape|simple|chem|algorithm|RusEmpire|Japan-old|Polish|[^|]*Crown)|"
    r"expired|1923|1996|URAA|exempt|unpublished|CC[- ]?(?:BY|0|zero)|no known)"
)
_PERMITTED = re.compile(r"(?i)permission ?(?:ticket|OTRS)|\b(?:VRTS?|OTRS|heirs)\b|Bundesarchiv")
_NOWHERE = re.compile(
    r"(?i)(?:(?:i|found|taken|got|downloaded|copied|it|from|on|in|off|via|the|a|somewhere)\s)*"
    r"(?:internet|web|net|online|web ?site|search engine|(?:https?://)?(?:www\.|images\.)?"
    r"(?:google|bing|yahoo|yandex|baidu|duckduckgo|pinterest)(?:\.[a-z.]{2,6})?)"
    r"(?: images?| search| pictures?| photos)*(?:/(?:search|imgres|images|url|pin)\b\S*)?[./]?"
)
_FLAT_WORK = re.compile(
    r"(?i)\b(?:portrait|painting|engraving|etching|lithograph|woodcut|drawing|watercolou?r|"
    r"postcard|daguerreotype|photograph|poster|caricature|oil on \w+)s?\b"
)
_SOLID_WORK = re.compile(
    r"(?i)\b(?:statu|sculpt|bust\b|relief|monument|memorial|coin|medal|vase|built|building|"
    r"church|tomb|grave|house|cars?\b|automobile|locomotive|replica)"
)
_YEAR_OR_CENTURY = re.compile(r"(?<![\d–-])(1\d\d\d)(?![\d–-])|\b(1\d)th[- ]century")
_ARTWORK = re.compile(r"(?i)\b(?:statue|sculpture|bust|monument|memorial|mural)s?\b")
_BUILDING = re.compile(
    r"(?i)\b(?:(?:building|skyscraper|tower|stadium)s?|architecture|museum|church|cathedral|mosque|"
    r"library|hall|built in)\b"
)
_MADE_IN = re.compile(
    r"(?i)\b(?:built|completed|erected|unveiled|inaugurated|installed|dedicated|constructed|"
    r"opened|(?:statue|sculpture|bust|mural)[^.|\n]{0,40} by)\b[^.|\n]{0,40}?\b(\d{4})\b|"
    r"\b(\d{4})s? (?:sculptures?|statues?|murals?|architecture)\b"
)
_PANORAMA = re.compile(r"(?i)FoP\b|freedom of panorama|panoramafreiheit")
_MAP_OR_CHART = re.compile(r"(?i)\b(?:maps?|karte|carte|mapa|charts?|graphs?|histogram)\b")
_PLOTS_NUMBERS = re.compile(r"(?i)\b(?:bar|pie) (?:chart|graph)|graph (?:of|showing) (?!the|an? )")
_THEMES = word_set(RULES["words"]["themes"])
_NAMES_ITS_DATA = re.compile(
    r"(?i)\b(?:data|sources?|based (?:up)?on|derived|derivative|adapted|after|according|using|"
    r"provided|references?|cf|et al|census|survey|statistics|ISBN|doi|OpenStreetMap|Quelle|"
    r"Natural Earth|from (?-i:(?:the )?[A-Z])\w+)\b|https?:|www\.|\.(?:svg|png|jpg)\b"
)


@dataclass(frozen=True)
class LicenceRow:
    file: FileInfo
    """Only a name, if the wiki has no such file."""
    findings: tuple[Finding, ...]


def licence_table(article: Article) -> list[LicenceRow]:
    """List each picture, sound and video once. The list is empty where no wiki was asked."""
    if article.files is None:
        return []
    rows = []
    for name in dict.fromkeys(image.file for image in article.images):
        uses = article.page.uses_of(name)
        found = {f.message: f for image in uses for f in file_findings(article, image)}
        findings = for_wiki(list(found.values()), article.page.dialect)
        rows.append(LicenceRow(article.files.get(name) or FileInfo(name), tuple(findings)))
    return rows + media_rows(article)


def media_rows(article: Article) -> list[LicenceRow]:
    """List the sounds and videos, which have no caption to review."""
    return [
        LicenceRow(file, tuple(for_wiki(list(page_findings(file)), article.page.dialect)))
        for name, file in (article.files or {}).items()
        if is_sound_or_video(name)
    ]


def file_findings(article: Article, image: ImageSlot) -> Iterator[Finding]:
    """Check that a file exists and may be shown here. Without a wiki there is nothing to check."""
    if file := article.file_of(image):
        yield from page_findings(file, image.kind, len(article.page.uses_of(image.file)))
    elif article.files is not None:
        fix = Fix("Remove the image", remove=True) if can_remove(image) else None
        advice = "The wiki has no such file. Correct its name or remove it."
        yield Finding.of(MISSING_FILE, advice, fix)


def page_findings(file: FileInfo, shown_as: str = "", uses: int = 1) -> Iterator[Finding]:
    """Check what a file's page says, wherever the file is or is to be."""
    if file.is_bad:
        advice = "This file is on the bad image list, so readers see only a link to it."
        yield Finding.of("bad-image", advice)
    if file.is_partial:
        advice = "The wiki was too slow to read the file page, so its licence is not checked."
        yield Finding.of("unchecked", advice)
        return
    if file.deletion:
        advice = f"This file is nominated for deletion ({file.deletion[:200]})."
        yield Finding.of("deletion", f"{advice} Consider another.")
    if file.generated_by:
        advice = f"The file page says “{file.generated_by}”. Consider a picture that no AI made."
        yield Finding.of("ai-generated", advice)
    # A non-free file's page gives its source and author in a rationale, which has no fixed form.
    if file.is_non_free:
        yield Finding.of("non-free", _non_free_advice(shown_as, uses))
        return
    if not file.licence:
        yield Finding.of("no-licence", "No licence could be read on the file page. Check it.")
    if lacking := [name for name in ("source", "author") if not getattr(file, name)]:
        advice = f"No {' or '.join(lacking)} could be read on the file page. Check it."
        yield Finding.of("no-source", advice)
    for check in (_vague_source, _old_work, _no_us_tag, _no_panorama, _no_data_source):
        yield from check(file)


def _non_free_advice(shown_as: str, uses: int) -> str:
    if shown_as == "gallery":
        return "This file is non-free, and those do not belong in a gallery. Consider removing it."
    if uses > 1:
        return "This file is non-free, and is used more than once. Consider keeping one use."
    return "This file is non-free. Check that its page gives a reason for this article."


def _vague_source(file: FileInfo) -> Iterator[Finding]:
    if _NOWHERE.fullmatch(file.source[:300]):
        advice = f"The source is {quoted(file.source)}, which nobody can check."
        yield Finding.of("vague-source", f"{advice} Look for where it was first published.")


def _old_work(file: FileInfo) -> Iterator[Finding]:
    by_age = [mark for mark in _domain_marks(file) if not _BY_THE_UPLOADER.match(mark)]
    if by_age or _PERMITTED.search("|".join(file.marks)) or file.name.endswith(".svg"):
        return
    claim = "it is the uploader's own work" if _is_own(file) else f"it is under {file.licence}"
    if (_is_own(file) or _NEW_LICENCE.match(file.licence)) and (age := _old_age(file)):
        advice = f"The file page says that {claim}, but also {quoted(age)}."
        yield Finding.of("old-work-licence", f"{advice} It likely needs a public-domain tag.")


def _old_age(file: FileInfo) -> str:
    """Quote what dates the picture itself, and no solid thing in it, before `OLD_BEFORE`."""
    opening = first_sentence(file.description)
    if _SOLID_WORK.search(opening):
        return ""
    if (span := year_span(file.date)) and span[1] < OLD_BEFORE:
        return "" if _SOLID_WORK.search(file.categories) and span[1] < 1840 else file.date
    for text in (opening, *file.categories.split("|")):
        years = [int(year or f"{century}00") for year, century in _YEAR_OR_CENTURY.findall(text)]
        is_old = years and max(years) < OLD_BEFORE and not re.search(r"\b20\d\d", text)
        work = _FLAT_WORK.search(text)
        if is_old and work and work[0].lower() != "photograph" and not _SOLID_WORK.search(text):
            return text
    return ""


def _no_us_tag(file: FileInfo) -> Iterator[Finding]:
    marks = _domain_marks(file)
    if marks and not _HOLDS_IN_THE_US.search("|".join([*marks, *file.tags, file.licence])):
        advice = f"“{marks[0]}” does not say why this is in the public domain in the United States."
        yield Finding.of("no-us-tag", f"{advice} Add a tag that does, with the first publication.")


def _no_panorama(file: FileInfo) -> Iterator[Finding]:
    page = "|".join([file.description, *file.marks])
    if _PANORAMA.search(page) or _PERMITTED.search(page):
        return
    buildings_are_free = any(country in page for country in RULES["words"]["free_buildings"])
    subject = re.split(r" (?:at|in|with|from|outside|near) ", file.description[:200])[0]
    for text in (first_sentence(file.description), *file.categories.split("|")):
        about = subject if text in file.description else text
        is_a_work = _ARTWORK.search(about) or (_BUILDING.search(about) and not buildings_are_free)
        if is_a_work and (made := _MADE_IN.search(text)) and int(made[1] or made[2]) >= MODERN_FROM:
            advice = f"This shows a work that may be in copyright: {quoted(text)}."
            then = "Check that its country has freedom of panorama, and tag the file."
            yield Finding.of("no-panorama", f"{advice} {then}")
            return


def _no_data_source(file: FileInfo) -> Iterator[Finding]:
    told = f"{file.description}\n{file.source}\n{file.author}"
    if _is_drawn_from_data(file) and _is_own(file) and not _NAMES_ITS_DATA.search(told):
        advice = (
            "This map or chart is the uploader's own, and its page names no source for its data."
        )
        yield Finding.of("no-data-source", f"{advice} Consider adding one there.")


def _is_drawn_from_data(file: FileInfo) -> bool:
    """A JPEG may be a photograph of a map, or of a map room, so it must open by saying so."""
    about = f"{file.name}|{file.description[:100]}|{file.categories}"
    is_drawn = file.name.lower().endswith((".svg", ".png", ".gif"))
    kind = about if is_drawn else " ".join(file.description.split()[:3])
    has_a_theme = not _THEMES.isdisjoint(words_of(re.sub(r"(?<=\w )Range", "", about)))
    is_a_locator = re.search("(?i)locat(?:or|ion) map", about)
    is_counted = _PLOTS_NUMBERS.search(about)
    return bool(_MAP_OR_CHART.search(kind) and (has_a_theme or is_counted) and not is_a_locator)


def _is_own(file: FileInfo) -> bool:
    return bool(_OWN_WORK.search(file.source))


def _domain_marks(file: FileInfo) -> list[str]:
    return [mark for mark in file.marks if _PUBLIC_DOMAIN.match(mark)]
