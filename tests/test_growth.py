"""Work grows in step with the input, however that repeats itself.

Only this process's own CPU time is compared, and only once it is well above the clock's noise.
"""

import random
import re
from contextlib import suppress
from functools import partial
from time import process_time

import pytest

from tests.patterns import ROOT, patterns_of
from wiki_assist import Article, FileInfo, InputError, Origin, PendingEdit
from wiki_assist.editing.titles import parse_titles
from wiki_assist.review.reviews import review_article
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS

pytestmark = pytest.mark.slow

SIZES = (30, 150, 700, 3000)
NOISE_SECONDS = 0.005
UNITS = ["1. ", " ", "\n", "a", "A", "1", "a ", "Aa ", "Aa", "''", "(", "[", "{{", "<", "=", ". "]


def seconds(work):
    started = process_time()
    work()
    return process_time() - started


def grows_too_fast(work_for, sizes=SIZES):
    """Five times the size takes 5 times as long if all is well, and 25 times if not."""

    def is_steep(size):
        long = seconds(work_for(size))
        return long > NOISE_SECONDS and long > 14 * seconds(work_for(size // 5))

    return any(all(is_steep(size) for _ in range(3)) for size in sizes)


def pumps(pattern):
    """Make openings and units to repeat, of the pattern's own pieces."""
    chance = random.Random(ascii(pattern.pattern))
    source = re.sub(r"\(\?(?:[a-z]+\)|<?[:=!])|\\[pP]\{\w+\}|\\[a-zA-Z]", "\0", pattern.pattern)
    pieces = [p.replace("\\", "") for p in re.findall(r"(?:\\\W|[^\0\\()|*+?\[\]^$])+", source)]
    pieces = [piece for piece in pieces if 0 < len(piece) < 20] or ["a"]
    for unit in UNITS:
        yield "", unit
        yield pieces[0], unit
    for _ in range(30):
        unit = "".join(chance.choices(pieces, k=chance.randint(1, 2)))
        yield chance.choice(["", *pieces[:2]]), unit + chance.choice(["", "", " ", "a"])


def pumped(call, opening, unit, size):
    return partial(call, opening + unit * (size // len(unit)) + "\x03")


def slow_pump(pattern, call):
    return next((p for p in pumps(pattern) if grows_too_fast(partial(pumped, call, *p))), None)


def test_every_pattern_is_linear():
    patterns = [(path, *found) for path in ROOT.rglob("*.py") for found in patterns_of(path)]
    assert {path.parent.name for path, _, _ in patterns} >= {"wikitext", "review", "text"}
    slow = {}
    for path, pattern, method in patterns:
        call = pattern.findall if method == "search" else getattr(pattern, method)
        if pump := slow_pump(pattern, call):
            slow[path.name, pattern.pattern[:110]] = pump
    assert not slow, "\n".join(f"{where}: {pump}" for where, pump in slow.items())


def test_a_quadratic_pattern_is_caught():
    pattern = re.compile(r"\s*x?\s+y")
    assert slow_pump(pattern, pattern.match)


def read_and_review(wikitext):
    plain_text.cache_clear()
    article = Article("Mill", Page(wikitext), files={"A.jpg": FileInfo("A.jpg", description="A b")})
    review_article(article)
    return article.page.text


def with_caption(text):
    read_and_review(f"[[File:A.jpg|thumb|{text}]]")


def typed_as_caption(text):
    page = Page("[[File:A.jpg|thumb|Old]]")
    PendingEdit().accept(page, page.images[0], "caption", text, Origin()).resolve(page)


def unless_refused(job):
    def attempt(text):
        with suppress(InputError):
            job(text)

    return attempt


MARKUP = [*UNITS, "|", "]]", "}}", "[[", "[[a]]", "{{a}}", "<ref>", "<ref name=a/>", "<!--", "&"]
MARKUP += ["[[File:A.jpg|", "[[File:A.jpg|thumb|left|Aa]]", "\n=a=\n", "\n{|", "[http://a ", '"']


@pytest.mark.parametrize("job", [read_and_review, with_caption, typed_as_caption, parse_titles])
def test_reading_and_editing_are_linear(job):
    chance = random.Random(job.__name__)
    units = [*MARKUP, *("".join(chance.choices(MARKUP, k=2)) for _ in range(15))]
    with_caption("Die Mühle.")  # loads the language detector
    work = partial(pumped, unless_refused(job), "")
    assert not [unit for unit in units if grows_too_fast(partial(work, unit))]


def infobox_of(count):
    fields = "".join(f"|image{n}=A{n}.jpg|caption{n}=Mill {n}\n" for n in range(count))
    return partial(read_and_review, f"{{{{Infobox mill{fields}}}}}")


def accepts_of(count):
    page = Page("".join(f"[[File:A{n}.jpg|thumb|The [[mill]] {n}]]\n" for n in range(count)))

    def accept_all():
        pending = PendingEdit()
        for image in page.images:
            pending = pending.accept(page, image, "caption", "A [[weir]]", Origin())
        assert pending.resolve(page).count == count

    return accept_all


@pytest.mark.parametrize("work_for", [infobox_of, accepts_of])
def test_many_images_are_linear(work_for):
    assert not grows_too_fast(work_for, sizes=[300])


def test_only_the_start_of_an_overlong_caption_is_read():
    article = Article("Mill", Page(f"[[File:A.jpg|thumb|alt=A mill|{'1. ' * 20000}]]"))
    (review,) = review_article(article)
    assert len(review.image.caption) <= MAX_FIELD_CHARACTERS
    assert [finding.code for finding in review.findings] == ["too-long"]
