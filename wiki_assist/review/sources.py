"""Compares a caption with its file page, its article and its picture.

Editors know more than a file page says, so silence is no conflict. Rules find the few words that
could be at fault, and a finding needs the model to agree.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise

import regex
from anyascii import anyascii
from rapidfuzz import fuzz

from wiki_assist.captions.checks.meaning import reason_source, shown_source
from wiki_assist.captions.service import CaptionService
from wiki_assist.errors import ImageError, WikiError
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.evidence import Evidence, gather_evidence
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.picture import Picture
from wiki_assist.evidence.word_index import COMMON_OPENERS
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import Checker
from wiki_assist.review.caption_style import empty_form
from wiki_assist.review.findings import RULES, WORDS, Finding, mentions, quoted
from wiki_assist.settings import DEFAULT_ENCODER
from wiki_assist.text.fragments import has_sentence, is_fragment, sentence_chance
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.names import find_names
from wiki_assist.text.sentences import first_sentence, split_sentences
from wiki_assist.text.words import WORD, YEAR, content_words, stem, stems_of
from wiki_assist.vision.embedder import shared_embedder
from wiki_assist.vision.kinds import KINDS
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo, exact_year, year_span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import ImageSlot

MAX_CHARACTERS = 600
"""The models read no more of a caption or a description."""
NEW_WORDS, NEW_SHARE = 3, 0.4
"""So many of a new claim's words, and so much of it, are in no source. With a name, two do."""
SURELY_A_STATEMENT = 0.995
MOST_SOUNDNESS, LEAST_GAIN = 0.4, 0.1
"""The checker doubts a text below this chance. Other words must raise the chance by so much."""
LEAST_FIT, LEAST_FIT_OF_A_FACT = 0.035, -0.03
"""How much more like its picture a text must be than stock phrases, to the default encoder."""
MAX_RIVALS, NEAR_YEARS = 6, 3
RESPELT = 60
"""Two names that are more alike, out of 100, are two spellings."""
# Further apart, one year is likely the subject's and the other the photograph's.
MAX_YEARS_APART = 30
_DATED = re.compile(r"(?:\bin|\bon|,|\()\s*(?:\d\d? )?(?:[A-Z][a-z]+ )?(?:\d\d?, )?(\d{4})\)?\.?$")
_NOT_THE_PICTURES_DATE = re.compile(
    r"\b(?:(?!pictured|photographed)[a-z]{2,}ed|built|made|won|born|circa)\b|\bc\."
)
_AFTER_A_NAME = re.compile(r"\.?$|,| \(| in | at ")
_ANY_PICTURE = [phrase for phrases in KINDS.values() for phrase in phrases]
_ALONE = {" _", "_ "}
"""What a term has for neighbours at the start and at the end of a text."""
_Words = regex.Match[str]
_OPPOSITES = {
    word: (group, same)
    for group in RULES["pairs"]["opposites"]
    for same in group.split()
    for word in same.split("/")
}
_IS_CITED = re.compile(r"(?i)<ref\b|\{\{ *(?:sfn|harv|efn|refn?\b|r *\||cn\b|citation needed)")
_ADDED_CLAUSE = re.compile(
    r"(?:(?<=, )(?:who|whose|which|(?:one of )?the(?= \w+est | most ))|"
    r"\b(?:where|once|(?:before|after) (?:s?he|it|they))) [^—]*"
)
# What lies in the past, a rank or an amount cannot be seen. A bare "-ed" may only describe.
_UNSEEN = re.compile(
    r"\b(?:was|were|had|won|lost|became|cost|took|led|most|(?:the|its) [a-z]{3,}(?<!w)est|"
    r"(?:who|which|s?he|it|they|has|have|once) [a-z]+ed)\b|\d ?(?:%|per ?cent)|[$£€]"
)
_QUOTATION_OR_KEY = re.compile(r'["“][^"“”]*["”]?|[<>]')
_ASIDE = re.compile(r" \([^()]*\)")
_NUMBER = re.compile(r"[\d.,]+(?:st|nd|rd|th)?")
_AMOUNT = re.compile(r"(?<![\d.,])(\d[\d.,]{0,9}) ?(?:%|per ?cent)|[$£€](\d(?:[\d.,]{0,9}\d)?)")

log = logging.getLogger(__name__)


def source_findings(
    article: Article, image: ImageSlot, picture: Picture, models: CaptionService
) -> list[Finding]:
    """Have the models read an image's texts. They know English alone."""
    if not article.page.dialect.is_english or picture.is_missing:
        return []
    caption = image.own_caption[:MAX_CHARACTERS]
    evidence = gather_evidence(picture.context(article), picture.passages(article))
    findings = list(_misfits(caption, image.alt or "", picture, evidence, models.backend))
    if caption and not picture.file.is_partial:
        if not any(conflict_findings(image, picture.file)):
            findings += _contradiction(caption, evidence, models.checker)
        if not _IS_CITED.search(article.page.source(image.caption_field)):
            findings += _unsourced(caption, article.page, evidence, models.checker)
    return findings


def _misfits(
    caption: str, alt: str, picture: Picture, evidence: Evidence, backend: Backend
) -> Iterator[Finding]:
    """Find a text that neither the file page nor the pixels bear out."""
    for code, text in (("wrong-picture", caption), ("alt-wrong-picture", alt)):
        if not (_is_open_to_doubt(text, evidence) and picture.read):
            continue
        embedder = shared_embedder(DEFAULT_ENCODER, backend)
        try:
            image = embedder.embed_file(picture.cache_key, picture.read)
        except (WikiError, ImageError) as error:
            log.warning("%s is not compared with its texts: %s", picture.file.name, error)
            return
        # A sentence may tell a fact and not what is shown, but alt text may not.
        least = LEAST_FIT_OF_A_FACT if code == "wrong-picture" and has_sentence(text) else LEAST_FIT
        fits = embedder.embed_texts([text[:MAX_CHARACTERS], *_ANY_PICTURE]) @ image
        if fits[0] - fits[1:].mean() < least:
            yield Finding.of(code, text=quoted(text), seen=_ANY_PICTURE[fits[1:].argmax()])


def _is_open_to_doubt(text: str, evidence: Evidence) -> bool:
    """Tell whether a text says enough to judge, and has no name and few words of the file page."""
    words, known = content_words(text), set(stems_of(_file_page(evidence)))
    shared = [word[0] for word in words if stem(word[0]) in known]
    is_supported = 2 * len(shared) > len(words) or not all(map(is_ordinary_word, shared))
    return sum(len(word[0]) > 1 for word in words) > 1 and not (is_supported or empty_form(text))


def _contradiction(caption: str, evidence: Evidence, checker: Checker) -> Iterator[Finding]:
    """Find words that the checker doubts, and that it would pass with the file page's instead."""
    told = "" if evidence.is_foreign else first_sentence(evidence.description)[:MAX_CHARACTERS]
    source = shown_source(evidence, caption)
    for ours, theirs, is_plain in islice(_rivals(caption, told, evidence), MAX_RIVALS):
        if (soundness := checker.judge(source, caption).soundness) >= MOST_SOUNDNESS:
            return
        # A place or a body has many names and lies within others, but a person has one.
        if ours.re is not WORD and not all(_is_a_person(name, checker) for name in (ours, theirs)):
            continue
        mended = caption[: ours.start()] + theirs[0] + caption[ours.end() :]
        if is_plain or checker.judge(source, mended).soundness >= soundness + LEAST_GAIN:
            quotation = quoted(told.rstrip("."))
            yield Finding.of("contradicted", ours=ours[0], theirs=theirs[0], told=quotation)
            return


def _is_a_person(name: _Words, checker: Checker) -> bool:
    return any(n.label == "PERSON" and n.end == name.end() for n in checker.names(name.string))


def _rivals(caption: str, told: str, evidence: Evidence) -> Iterator[tuple[_Words, _Words, bool]]:
    """Pair what only the caption has with what only the file page has, of one kind and place.

    A pair is plain where the two cannot both be right. Two names may be one thing's.
    """
    page, own = (set(map(_meaning, WORD.findall(t))) for t in (_file_page(evidence), caption))
    # A clause or a sentence tells why the picture is here, with names and years of its own.
    shown = re.split(r"; |\. (?=[A-Z])| (?:who|whose|which|where) ", caption)[0]
    skipped = ("name", "year") if has_sentence(shown) else ()
    terms = list(_terms(caption, page)), list(_terms(told, own))
    # Where each text has a name that the other lacks, their numbers may be two things'.
    has_one_subject = not all(any(kind == "name" for _, kind, _ in side) for side in terms)
    for ours, kind, beside in terms[0]:
        if ours.end() > len(shown) or kind in skipped:
            continue
        for theirs, _, their_beside in (term for term in terms[1] if term[1] == kind):
            shared = beside & their_beside
            is_tied = bool(shared - _ALONE)
            if kind == "name":
                if is_tied and fuzz.ratio(stem(ours[0]), stem(theirs[0])) <= RESPELT:
                    yield ours, theirs, False
            elif kind in ("year", "number"):
                is_near = kind == "year" and abs(int(ours[0]) - int(theirs[0])) <= NEAR_YEARS
                if is_tied and (is_near or len(shared) == 2):
                    yield ours, theirs, has_one_subject
            # A side belongs to the name before it, so only that name ties two sides together.
            elif kind == "left right":
                if any(neighbour.endswith(" _") for neighbour in shared - _ALONE):
                    yield ours, theirs, True
            elif theirs[0].islower() or not theirs.start():
                yield ours, theirs, is_tied


def _terms(text: str, known: set[str]) -> Iterator[tuple[_Words, str, set[str]]]:
    """Yield each unknown year, number, opposite and name, with its kind and its neighbours."""
    for term in (*WORD.finditer(text), *find_names(text)):
        before, after = WORD.findall(text[: term.start()]), WORD.findall(text[term.end() :])
        beside = {f"{stem(''.join(before[-1:]))} _", f"_ {stem(''.join(after[:1]))}"}
        if term.re is not WORD:
            own = [stem(word) for word in WORD.findall(term[0]) if not is_ordinary_word(word)]
            if own and known.isdisjoint(own):
                yield term, "name", beside
        elif _meaning(term[0]) not in known:
            group, same = _OPPOSITES.get(term[0].lower(), ("", ""))
            if _NUMBER.fullmatch(term[0]) or same[-1:].isdigit():
                yield term, "year" if YEAR.fullmatch(term[0]) else "number", beside
            elif group:
                yield term, group, beside


def _meaning(word: str) -> str:
    """Give one form for "five", "5" and "5th", and for "inside" and "interior"."""
    _, same = _OPPOSITES.get(word.lower(), ("", word))
    return re.sub(r"(?<=\d)\D+$", "", stem(same.rpartition("/")[2]))


def _unsourced(caption: str, page: Page, evidence: Evidence, checker: Checker) -> Iterator[Finding]:
    """Find a claim with words that no source has, which the nearest sentences do not support."""
    for claim, missing in _new_claims(caption, page, evidence):
        wanted = set(stems_of(claim))
        sentences = split_sentences(evidence.text("article", "description"))
        sentences.sort(key=lambda sentence: -len(wanted.intersection(stems_of(sentence))))
        shown = evidence.description[:200] or evidence.text("file name")
        source = reason_source(shown, evidence.text("title"), " ".join(sentences[:2])[:800])
        # An amount that no source has needs no judgement.
        if _AMOUNT.match(missing[0]) or checker.judge(source, claim).soundness < MOST_SOUNDNESS:
            words = ", ".join(f"“{word}”" for word in missing[:3])
            yield Finding.of("unsourced", claim=quoted(claim), words=words)
            return


def _new_claims(caption: str, page: Page, evidence: Evidence) -> Iterator[tuple[str, list[str]]]:
    """Yield each statement that a reader cannot check by looking, if enough of it is new."""
    sentences = split_sentences(_ASIDE.sub("", _QUOTATION_OR_KEY.sub('"', caption)))
    for part in (part for whole in sentences for part in re.split("[;:] ", whole)):
        clause = _ADDED_CLAUSE.search(part)
        is_a_sentence = sentence_chance(part) >= SURELY_A_STATEMENT
        claim = part if is_a_sentence else clause[0] if clause else ""
        unseen = _UNSEEN.search(claim)
        if '"' in claim or not unseen or mentions(claim, "about_the_picture"):
            continue
        known = _stems_beside_captions(page) | set(stems_of(_file_page(evidence)))
        # The words before the verb only say what is pictured.
        said = content_words(claim[unseen.start() :])
        words = list(dict.fromkeys(word[0] for word in said if len(word[0]) > 1))
        missing = [word for word in words if stem(word) not in known]
        # A long article has most numbers somewhere, but not as this share or this price.
        written = f"{page.text} {_file_page(evidence)}"
        amounts = [m[0] for m in _AMOUNT.finditer(claim) if not _has_amount(written, m[1] or m[2])]
        has_specifics = any(not word.islower() for word in missing)
        is_new = len(missing) >= max(2 if has_specifics else NEW_WORDS, NEW_SHARE * len(words))
        if amounts or (is_new and not mentions(claim, "present_tense")):
            yield claim.rstrip("."), list(dict.fromkeys(amounts)) or missing


@lru_cache(maxsize=4)
def _stems_beside_captions(page: Page) -> set[str]:
    """Gather the words of the whole wikitext, since a table or an infobox may hold the fact."""
    fields = {image.caption_field for image in page.images if image.caption_field}
    in_captions = Counter(word for field in fields for word in stems_of(page.source(field)))
    return set(Counter(stems_of(page.wikitext)) - in_captions)


def _has_amount(text: str, number: str) -> bool:
    spelt = map(_meaning, re.findall(r"\b([a-z]+) per ?cent", text))
    return number in spelt or any(number in found for found in _AMOUNT.findall(text))


def _file_page(evidence: Evidence) -> str:
    return "\n".join(passage.text for passage in evidence.passages if passage.is_about_the_picture)


def conflict_findings(image: ImageSlot, file: FileInfo) -> Iterator[Finding]:
    """Compare an image's own caption with its file page, with no model."""
    for code, find in (("year-conflict", _conflicting_year), ("name-conflict", _conflicting_name)):
        if pair := find(image.own_caption, file):
            yield Finding.of(code, ours=pair[0], theirs=pair[1])


def _conflicting_year(caption: str, file: FileInfo) -> tuple[str, str] | None:
    """Give the year that the caption dates the picture to, and the file page's."""
    dated = _DATED.search(caption)
    if not dated or len(YEAR.findall(caption)) != 1 or _NOT_THE_PICTURES_DATE.search(caption):
        return None
    if not is_fragment(caption) or dated[1] in f"{file.name} {file.description} {file.facts}":
        return None
    told = f"{clean_description(file.description).text} {file_name_words(file.name)}"
    date = file.date if year_span(file.date) else exact_year(told)
    if not (span := year_span(date)):
        return None
    apart = max(span[0] - int(dated[1]), int(dated[1]) - span[1])
    return (dated[1], exact_year(date) or date) if 0 < apart <= MAX_YEARS_APART else None


def _conflicting_name(caption: str, file: FileInfo) -> tuple[str, str] | None:
    """Give the name that the caption opens with, and the one that the file page has instead."""
    opening = _opening_name(re.sub(r"^The ", "", caption))
    description = clean_description(file.description)
    if not opening or description.foreign or not description.text:
        return None
    page = _plain(f"{file.name} {file.description} {file.facts}")
    ours = [word for word in opening[0].split() if _is_distinctive(word)]
    for first, second in pairwise(ours):
        for name in find_names(description.text):
            for other, same in pairwise(name[0].split()):
                # Sharing a start allows for Jim and James, and for another transliteration.
                rival = _is_distinctive(other) and _plain(other)[0] != _plain(first)[0]
                unmentioned = _plain(first) not in page and _plain(other) not in _plain(caption)
                if same == second and rival and unmentioned:
                    return f"{first} {second}", f"{other} {same}"
    is_all = caption.startswith(opening[0]) and _AFTER_A_NAME.match(caption, opening.end())
    theirs = _opening_name(description.text)
    if is_all and theirs and _AFTER_A_NAME.match(description.text, theirs.end()):
        strangers = all(_plain(word)[:4] not in page for word in ours)
        if len(ours) > 1 and strangers and all(map(_is_distinctive, theirs[0].split())):
            return opening[0], theirs[0]
    return None


def _opening_name(text: str) -> regex.Match[str] | None:
    return next((name for name in find_names(text) if not name.start() and " " in name[0]), None)


def _is_distinctive(word: str) -> bool:
    return word.istitle() and len(word) > 2 and word.lower() not in WORDS["titles"] | COMMON_OPENERS


def _plain(text: str) -> str:
    return anyascii(text).lower()
