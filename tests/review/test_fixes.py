import pytest

from wiki_assist import Article, FileInfo, Origin, PendingEdit
from wiki_assist.editing.reviewing import review_edit
from wiki_assist.reports.records import finding_record
from wiki_assist.review.reviews import review_article
from wiki_assist.wikitext.page import Page


def found(article, code):
    reviews = review_article(article)
    return [(r.image, f) for r in reviews for f in (*r.findings, *r.offers) if f.code == code]


def fixed(wikitext, code, files=None):
    article = Article("Mill", Page(wikitext), files=files)
    pending = PendingEdit().fix(article.page, *found(article, code)[0])
    return pending.resolve(article.page).wikitext


@pytest.mark.parametrize(
    ("code", "before", "after"),
    [
        (
            "full-stop",
            "thumb| The [[Mill|mill]].<ref>A.</ref> ",
            "thumb| The [[Mill|mill]]<ref>A.</ref> ",
        ),
        ("full-stop", "thumb|{{center|The ''Heron.''}}", "thumb|{{center|The ''Heron''}}"),
        ("full-stop", "thumb|The mill.{{sfn|Roe|1904}}", "thumb|The mill{{sfn|Roe|1904}}"),
        (
            "missing-stop",
            "thumb|It was a [[mill]]<ref>A</ref>",
            "thumb|It was a [[mill]].<ref>A</ref>",
        ),
        ("bold", "thumb|'''The [[mill]]'''", "thumb|The [[mill]]"),
        ("bold", "thumb|<center><b>The mill</b></center>", "thumb|<center>The mill</center>"),
        ("image-of", "thumb|Image of the [[mill]]|left", "thumb|The [[mill]]|left"),
        ("image-of", "thumb|A photo of [[Mill|mills]]", "thumb|[[Mill|Mills]]"),
        ("lower-case", "thumb|the mill", "thumb|The mill"),
        ("fixed-size", "thumb| 400px |The mill", "thumb| upright=1.6 |The mill"),
        ("fixed-size", "250px|thumb|The mill", "thumb|The mill"),
        ("hidden-caption", "right|The [[mill]]", "thumb|right|The [[mill]]"),
        ("stray-option", "thumb|The weir|300", "thumb|upright=1.2|The weir"),
        ("stray-option", "thumb|rigth|The weir", "thumb|right|The weir"),
        ("stray-option", "thumb|Alt=Foam|The weir", "thumb|alt=Foam|The weir"),
    ],
)
def test_a_fix_changes_only_what_it_must(code, before, after):
    page = "Text. [[File:A.jpg|{}]] <!-- more -->\n== B ==\n[[File:B.jpg|thumb|B]]"
    assert fixed(page.format(before), code) == page.format(after)
    assert not found(Article("Mill", Page(page.format(after))), code)


def test_a_missing_file_is_removed():
    files = {"B.jpg": FileInfo("B.jpg")}
    gallery = "<gallery>\nA.jpg|Gone\nB.jpg|Here\n</gallery>"
    assert fixed(gallery, "missing-file", files) == "<gallery>\nB.jpg|Here\n</gallery>"


@pytest.mark.parametrize(
    ("code", "before", "after"),
    [
        ("name-spelling", "Hateshepsut's temple", "Hatshepsut's temple"),
        ("links", "A temple at Thebes", "A temple at [[Thebes, Egypt|Thebes]]"),
        ("italics", "A page of the Westcar Papyrus", "A page of the ''Westcar Papyrus''"),
    ],
)
def test_a_name_is_written_as_the_article_writes_it(code, before, after):
    prose = "Hatshepsut ruled. " * 3 + "See [[Thebes, Egypt|Thebes]] and the ''Westcar Papyrus''."
    assert fixed(f"{prose}[[File:A.jpg|thumb|{before}]]", code).endswith(f"|{after}]]")


@pytest.mark.parametrize(
    ("link", "caption", "offered"),
    [
        ("[[Ada (programming language)|Ada]]", "A sketch of Ada", []),
        ("[[Coptic language|Coptic]]", "A Coptic icon", []),
        ("[[Flanders]]", "A siege by the Army of Flanders", []),
        ("[[Flanders]]", "A field in West Flanders", []),
        ("[[Flanders]]", "Map of Flanders", ["Flanders"]),
        ("[[Charles Babbage|Babbage]]", "A letter to Babbage", ["Babbage"]),
        ("[[Georgia (country)|Georgia]] [[Poti]]", "A port at Poti, Georgia", ["Poti", "Georgia"]),
    ],
)
def test_a_link_is_offered_only_where_the_name_means_the_same(link, caption, offered):
    article = Article("Ada Lovelace", Page(f"{link}[[File:A.jpg|thumb|{caption}]]"))
    assert [f.id for _, f in found(article, "links")] == [f"links:{name}" for name in offered]


def test_of_two_misspelt_names_the_mended_one_turns_to_fixed():
    prose = "Hatshepsut and Thutmose ruled. " * 3
    article = Article("Egypt", Page(f"{prose}[[File:A.jpg|thumb|Hateshepsut and Thutemose]]"))
    image, second = found(article, "name-spelling")[1]
    result = PendingEdit().fix(article.page, image, second).resolve(article.page)
    assert review_edit(article, result)[image].fixed == (second,)


def test_fix_all_mends_one_kind_and_those_findings_turn_to_fixed():
    wikitext = "[[File:A.jpg|thumb|300px|A mill.]]\n[[File:B.jpg|thumb|A weir.]]"
    article = Article("Mill", Page(wikitext))
    result = PendingEdit().fix_all(article.page, found(article, "full-stop")).resolve(article.page)
    assert result.wikitext == wikitext.replace(".]]", "]]")
    first = review_edit(article, result)[article.images[0]]
    assert [finding.code for finding in first.fixed] == ["full-stop"]
    assert [finding.code for finding in first.findings] == ["fixed-size", "no-alt"]


@pytest.mark.parametrize(
    "caption",
    [
        "Harwick Mill ground corn until 1931.",
        "Dormice hibernate in nests of leaves.",
        "Sheets of steel cover the Roe Building.",
        "Roe (right) meets with Vice President Doe in Vilnius, May 2006.",
        "The ferry docks at Harwick.",
    ],
)
def test_fix_all_keeps_the_stop_of_what_may_be_a_sentence(caption):
    article = Article("Mill", Page(f"[[File:A.jpg|thumb|{caption}]]"))
    assert PendingEdit().fix_all(article.page, found(article, "full-stop")) == PendingEdit()


def test_a_fix_that_needs_judgement_is_not_mechanical():
    article = Article("Mill", Page("[[File:A.jpg|thumb|A mill]][[File:A.jpg|thumb|Again.]]"))
    duplicates = found(article, "duplicate")
    assert PendingEdit().fix_all(article.page, duplicates) == PendingEdit()
    assert finding_record(duplicates[0][1]).fix is None
    assert finding_record(found(article, "full-stop")[0][1]).fix.caption == "Again"


def test_fixes_add_up_and_a_mended_draft_is_still_disclosed():
    article = Article("Mill", Page("[[File:A.jpg|thumb]]"))
    page, (image,) = article.page, article.images
    pending = PendingEdit().accept(page, image, "caption", "Image of a mill.", Origin(model=True))
    for _ in range(2):
        finding = review_edit(article, pending.resolve(page))[image].findings[0]
        pending = pending.fix(page, image, finding)
    result = pending.resolve(page)
    assert (result.wikitext, result.has_model_text) == ("[[File:A.jpg|thumb|A mill]]", True)


@pytest.mark.parametrize("caption", ["A shell of 12 in.", "A plot of 3 sq. mi.", "Eureka, Calif."])
def test_a_stop_that_belongs_to_an_abbreviation_stays(caption):
    page = Page(f"[[File:A.jpg|thumb|alt=Grey|{caption}]]\nEureka, Calif., has one.")
    assert review_article(Article("Mill", page))[0].findings == ()
