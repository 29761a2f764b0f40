from dataclasses import replace

from tests.review.test_licences import FREE
from wiki_assist import Article
from wiki_assist.reports.records import article_record
from wiki_assist.reports.writers import review_wikitext
from wiki_assist.review.reviews import NOT_COMPARED, review_article, texts_of
from wiki_assist.wikitext.page import Page

PROSE = "The mill stood by the weir and ground the corn of the valley. " * 30


def posted(captions, is_compared=True, **facts):
    page = Page("".join(f"[[File:{name}|thumb|{text}]]\n{PROSE}\n" for name, text in captions))
    files = {name: replace(FREE, name=name, **facts.get(name[0], {})) for name, _ in captions}
    article = Article("Mill", page, files=files)
    compared = {texts_of(page, image): () for image in page.images if is_compared}
    record = article_record(article, review_article(article, compared), {})
    return review_wikitext(record).splitlines()[1:]


def test_what_blocks_a_pass_comes_first_and_each_problem_stands_once():
    captions = [(f"{letter}.jpg", "300px|The mill") for letter in "AB"]
    captions += [*((f"{letter}.jpg", "The mill") for letter in "CDEFG"), ("H.ogg", "A bell")]
    lines = posted(captions, F={"source": "Internet"}, H={"source": "Google"})
    assert [line.partition(", which")[0] for line in lines] == [
        "* '''In the way of a pass:'''",
        "** A source that cannot be checked:",
        "*** [[:File:F.jpg]]: The source is “Internet”",
        "*** [[:File:H.ogg]]: The source is “Google”",
        "* '''Suggestions:'''",
        "** Sized in pixels, not with upright: [[:File:A.jpg]], [[:File:B.jpg]].",
        "** No alt text: 7 of 7 images.",
        "* Licences: CC0 (8).",
    ]


def test_a_clean_list_says_what_was_not_checked():
    clean = ["* '''Nothing was found in the way of a pass.'''", "* Licences: CC0 (1)."]
    captions = [("A.jpg", "alt=A wheel|The mill")]
    assert posted(captions) == clean
    assert posted(captions, is_compared=False) == [*clean, f"* {NOT_COMPARED}"]


def test_nothing_in_the_list_signs_it_when_it_is_saved():
    lines = posted([("S~~~~.jpg", "The mill")], S={"licence": "~~~", "deletion_reason": "By ~~~~~"})
    assert "~~~" not in "".join(lines)
    assert "[[:File:S&#126;&#126;~~.jpg]]" in lines[1]
