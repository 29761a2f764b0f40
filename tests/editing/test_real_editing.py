"""The edits, lists and file pages of `cases/edits.jsonl`, and others of their kinds."""

import json
import re
from dataclasses import replace

import pytest
from PIL import Image

from tests.cases import FOLDER
from wiki_assist import InputError, NotFoundError, PendingEdit
from wiki_assist.editing.titles import parse_titles
from wiki_assist.reports.records import article_record

CASES = list(map(json.loads, (FOLDER / "edits.jsonl").read_text("utf-8").splitlines()))


def cases(key):
    chosen = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", chosen, ids=[case["kind"] for case in chosen])


@pytest.fixture(scope="module", autouse=True)
def pages_of_the_cases(lab):
    files = {name: page for case in CASES for name, page in case.get("files", {}).items()}
    lab.upload({n: (Image.new("RGB", (800, 600), len(n)), page) for n, page in files.items()})
    pages = {title: text for case in CASES for title, text in case.get("pages", {}).items()}
    for title, text in pages.items():
        lab.save(title, text)


def edited(assistant, case):
    """Give the new wikitext, and all that the editor is told."""
    if "title" in case:
        article = assistant.open(case["title"])
    else:
        article = assistant.read(case["wikitext"], "Test", case.get("ask_wiki", False))
    page, note = article.page, ""
    if case["edit"] == "remove":
        pending = PendingEdit().remove(page, page.images[0])
    else:
        place = page.images[0] if case["edit"] == "replace" else page.sections[case["section"]]
        plan = assistant.plan(article, assistant.file(case["file"]), place)
        pending, note = PendingEdit().place(page, plan.image), plan.note
    result = pending.resolve(page)
    assert result.count == 1
    return result.wikitext, f"{note} {result.losses}"


@cases("edit")
def test_an_edit(assistant, case):
    try:
        text, _ = edited(assistant, case)
    except InputError as refusal:
        assert re.search(case["or_says"], str(refusal))
        return
    assert re.search(".*".join(map(re.escape, case.get("in_order", []))), text, re.DOTALL)
    assert all(re.search(pattern, text) for pattern in case.get("has", []))
    assert not any(re.search(pattern, text) for pattern in case.get("lacks", []))


@cases("titles")
def test_a_list(assistant, case):
    if "category" in case:
        assert assistant.site.wiki.category_articles(case["category"]) == case["titles"]
    else:
        assert parse_titles(case["titles_file"]) == case["titles"]


@cases("no_image")
def test_a_picture_that_the_infobox_supplies(assistant, case):
    article = assistant.open(*parse_titles(case["titles_file"]))
    assert article_record(article, [], {}).no_image == case["no_image"]


@cases("findings")
def test_a_rough_date(assistant, case):
    def codes(wikitext):
        (review,) = assistant.review(assistant.read(wikitext, "Test", ask_wiki=True))
        return [finding.code for finding in review.findings if finding.topic == "caption"]

    assert codes(case["wikitext"]) == case["findings"]
    assert codes(case["wikitext"].replace("1926", "1936")) == ["year-conflict"]


@cases("first_has")
def test_an_artworks_title(assistant, with_model, case):
    article = assistant.read(case["wikitext"], case["page_title"], ask_wiki=True)
    first = assistant.caption(article, article.images[0])[0]
    assert all(words in first.text for words in case["first_has"])


@cases("file_link")
def test_a_link_by_page_number(assistant, lab, case):
    page = lab.commons.pages[f"File:{case['opens']}"]
    links = [
        case["file_link"],
        "{commons}/wiki/Special:Redirect/page/{pageid}",
        "{commons}/entity/M{pageid}",
        f"{{commons}}/w/index.php?oldid={page.revision}",
    ]
    for link in links:
        file = assistant.file(link.format(commons=lab.commons_url, pageid=page.pageid))
        assert file.name == case["opens"]
    with pytest.raises(NotFoundError, match="no file"):
        assistant.file(f"{lab.commons_url}/w/index.php?curid=1")


def test_the_wiki_says_which_templates_stay_above_an_image(assistant, lab):
    templates = {
        "Lücke": '<div class="noprint">Hier fehlt {{{1}}}.</div>',
        "Leer": "[[Category:Leer]]",
        "Zitat": "<blockquote>{{{1}}}</blockquote>",
        "Folge": '{| class="noprint"',
    }
    for name, text in templates.items():
        lab.save(f"Template:{name}", text)
    for marked in [
        "{{Leer}}\n{{Lücke|a|b|c|d|e|f|g}}\n{{Main|B}}\n@{{Zitat|Wort}}\nText.",
        "@{{Folge}}\n|Text\n|}",
    ]:
        case = {"edit": "insert", "section": 1, "file": "Blue disc.jpg", "ask_wiki": True}
        text, _ = edited(assistant, case | {"wikitext": f"== A ==\n{marked.replace('@', '')}"})
        assert text == "== A ==\n" + marked.replace("@", "[[File:Blue disc.jpg|thumb]]\n")


def test_wikidatas_picture_counts_and_is_not_overwritten_but_a_map_or_flag_does_not(assistant, lab):
    lab.give_picture("Wick Mill", "Q7002", "Blue disc.jpg")
    lab.save("Wick Mill", "{{Infobox mill|country=Wick}}\nA mill.")
    lab.save("Template:Badge", "[[File:Red disc.png|frameless|link=]]")
    lab.save("Osby Mill", "{{Infobox mill|country={{Badge}}|owners={{Location map}}}}\nA mill.")
    pictured, bare = assistant.open("Talk:Wick Mill"), assistant.open("Osby Mill")
    assert (pictured.infobox_picture, bare.has_picture) == ("Blue disc.jpg", False)
    file = assistant.file("Grün & disc.png")
    assert not assistant.plan(pictured, file, pictured.sections[0]).image.infobox
    assert assistant.plan(bare, file, bare.sections[0]).image.infobox


def test_a_replacement_takes_the_alt_text_that_template_data_names(assistant):
    wikitext = "{{Infobox landmark|view=Red disc.png|view_alt=A red disc|view_words=Red}}"
    article = assistant.read(wikitext, "Test", ask_wiki=True)
    assert article.images[0].alt == "A red disc"
    plan = assistant.plan(article, assistant.file("Blue disc.jpg"), article.images[0])
    pending = PendingEdit().place(article.page, replace(plan.image, caption="Blue"))
    expected = "{{Infobox landmark|view=Blue disc.jpg|view_alt=|view_words=Blue}}"
    assert pending.resolve(article.page).wikitext == expected


@pytest.mark.parametrize(
    ("link", "section", "image"),
    [
        ("/wiki/Discs#/media/File:Gr%C3%BCn_%26_disc.png", "Uses", 3),
        ("/wiki/Discs#/media/File:Blue_disc.jpg", "History", 1),
        ("/w/index.php?title=Discs&action=edit&section=3", "Uses", None),
        ("/wiki/Discs#/editor/4", "History 2", None),
    ],
)
def test_a_link_opens_at_its_image_or_section(assistant, lab, link, section, image):
    article = assistant.open(lab.url + link)
    assert (article.sections[article.opened_at].label, article.opened_image) == (section, image)
    assert article.notices == ()


@pytest.mark.parametrize("place", ["&section=30", "#/media/File:Gone.png"])
def test_a_link_to_what_the_article_lacks_says_so(assistant, lab, place):
    article = assistant.open(f"{lab.url}/w/index.php?title=Discs{place}")
    assert (article.opened_at, len(article.notices)) == (0, 1)
