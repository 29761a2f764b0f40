"""With the real encoder, against the two loopback wikis."""

import json

import pytest

from tests.lab import FILES, NEVER_OFFERED, TOPIC
from tests.pictures import encoded, lighthouse
from wiki_assist import Assistant, Upload
from wiki_assist.cli import run
from wiki_assist.errors import InputError, WikiError
from wiki_assist.search.suggestions import NONE_ALIKE, NOT_JUDGED
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.discovery import Discovery
from wiki_assist.wiki.files import FileUse
from wiki_assist.wiki.replies import PageLink, Query
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page

SMEATON = "Smeaton's Tower drawing.png"
DOUGLASS = "Douglass tower drawing.png"
DISCS = ["Red disc.png", "Blue disc.jpg"]


@pytest.fixture
def command(capsys, tmp_path):
    def call(*arguments):
        assert run([*map(str, arguments), "--index", str(tmp_path / "index")]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return call


@pytest.fixture
def assistant(lab, tmp_path):
    return Assistant(lab.url, index=str(tmp_path / "index"))


def reasons(found):
    return {s.file.name: s.reason for s in (*found.good, *found.weak)}


def test_a_section_gets_its_image_live_and_forbidden_files_are_left_out(assistant, lab):
    lab.save("Lighthouse", TOPIC)
    found = assistant.suggest(assistant.open("Lighthouse"), "Smeaton's Tower", count=20)
    assert (found.good[0].file.name, found.good[0].file.licence) == (SMEATON, "CC0")
    assert "Smeaton" in found.good[0].reason
    assert not reasons(found).keys() & {*NEVER_OFFERED, "Eddystone Lighthouse at dusk.png"}
    assert dict(found.left_out).keys() == {*NEVER_OFFERED.values(), "already in the article"}
    assert assistant.site.search.index().find(SMEATON, assistant.site.files.host)


def test_linked_articles_lend_images_and_another_languages_choice_is_good(assistant, lab):
    lab.save("Round things", "[[File:Red disc.png|thumb]]\n== Later ==\n[[File:Script.png|thumb]]")
    lab.save("Taxation", "Income tax is paid on wages. See [[round things]].\n[[de:Steuer]]")
    lab.commons.pages["Steuer"].edit("[[File:Blue disc.jpg|thumb]]", "test")
    found = assistant.suggest(assistant.open("Taxation"))
    assert [suggestion.file.name for suggestion in found.good] == ["Blue disc.jpg"]
    assert "linked article “Round things”" in reasons(found)["Red disc.png"]
    assert reasons(found)["Red disc.png"].startswith("Weak")
    assert "this section in Deutsch" in reasons(found)["Blue disc.jpg"]


def test_a_look_alike_is_not_offered_for_a_named_place(assistant, lab):
    lab.save("Smeaton's Tower", "Smeaton's Tower is a lighthouse on Plymouth Hoe in Devon.")
    article = assistant.open("Smeaton's Tower")
    found = assistant.suggest(article)
    assert [suggestion.file.name for suggestion in found.good] == [SMEATON]
    assert reasons(found)["Eddystone Lighthouse at dusk.png"].startswith("Weak")


def test_words_and_pictures_as_queries(assistant, lab):
    lab.save("Blank", "Nothing yet.")
    article = assistant.open("Blank")
    assert assistant.suggest(article, words='"blue" disc').good[0].file.name == "Blue disc.jpg"
    alike = assistant.suggest(article, like=Upload(encoded(lighthouse()), "tower.png"))
    assert alike.good[0].file.name == SMEATON
    assert "Blue disc.jpg" not in [suggestion.file.name for suggestion in alike.good]


def test_a_failing_source_or_a_damaged_index_leaves_a_notice(assistant, lab, tmp_path, monkeypatch):
    def fail(*arguments):
        raise WikiError("It is away.")

    monkeypatch.setattr(Discovery, "editions", fail)
    (tmp_path / "index").mkdir()
    (tmp_path / "index" / "index.sqlite").write_text("junk" * 100)
    lab.save("Lighthouse", TOPIC)
    found = assistant.suggest(assistant.open("Lighthouse"), 1)
    assert found.good[0].file.name == SMEATON
    assert ["away" in found.notices[0], "damaged" in found.notices[1]] == [True, True]


@pytest.mark.parametrize(
    ("url", "asked"),
    [
        ("https://de.wiki.invalid/wiki/X", True),
        ("https://de.wiki.invalid.other.invalid/wiki/X", False),
        ("https://de.wiki.invalid:8443/wiki/X", False),
        ("https://other.invalid/wiki/X", False),
    ],
)
def test_only_the_wikis_own_language_editions_are_asked(url, asked, monkeypatch):
    hosts, links = [], [{"lang": "de", "url": url, "title": "X"}]

    def answer(self, address, **parameters):
        hosts.append(address.host)
        yield Query.model_validate({"pages": [{"langlinks": links}]})

    monkeypatch.setattr(Wiki, "query", answer)
    monkeypatch.setattr(Wiki, "shared_repository", None)
    list(Discovery(Wiki("en.wiki.invalid")).editions("X", 3))
    assert hosts == ["en.wiki.invalid", *["de.wiki.invalid"] * asked]


def test_cirrus_gets_its_keywords_and_no_operator_from_the_text(monkeypatch):
    asked = []

    def answer(self, address, **parameters):
        asked.append(parameters.get("srsearch"))
        reply = {"extensions": [{"name": "CirrusSearch"}], "search": [{"title": "File:A.jpg"}]}
        yield Query.model_validate(reply)

    monkeypatch.setattr(Wiki, "query", answer)
    monkeypatch.setattr(Wiki, "shared_repository", None)
    assert Discovery(Wiki("en.wiki.invalid")).search_files('insource:/x/ OR -"Mill"') == ["A.jpg"]
    assert asked[-1] == "filetype:bitmap|drawing -fileres:0 insource x or Mill"


def test_rows_and_folders_are_indexed_and_searched_without_a_wiki(command, tmp_path):
    (folder := tmp_path / "pictures" / "sea").mkdir(parents=True)
    (folder / "1.PNG").write_bytes(FILES[SMEATON][0])
    (folder / "2.png").write_bytes(FILES["Tower icon.png"][0])
    (folder / "bad.jpg").write_text("words")
    rows = [
        {
            "image_name": "A.png",
            "image_path": "pictures/sea/1.PNG",
            "section": "A striped lighthouse",
        },
        {
            "image_name": "B.png",
            "image_path": "pictures/sea/2.png",
            "caption": "A striped lighthouse",
        },
        {"page_title": "Zebra"},
    ]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    add = ("index", "add", "--rows", path)
    assert command(*add) == [{"added": 2, "unchanged": 0, "skipped": 1, "images": 2}]
    assert command(*add) == [{"added": 0, "unchanged": 2, "skipped": 1, "images": 2}]
    first, second, third = command("suggest", "--rows", path, "--top", 1)
    assert [image["image_name"] for image in first["images"]] == ["A.png"]
    assert "lighthouse" not in first["images"][0]["reason"]
    assert "no page_title" in second["error"]
    assert not third["images"][0]["good"]
    assert command("index", "add", "--folder", folder.parent)[0]["added"] == 2
    assert command("index", "remove", "sea/1.PNG") == [{"removed": 1, "images": 3}]

    (folder / "2.png").write_bytes((folder / "1.PNG").read_bytes())
    again = ("index", "add", "--folder", folder.parent)
    assert command(*again)[0] == {"added": 1, "unchanged": 0, "skipped": 2, "images": 4}
    assert command(*again, "--replace")[0]["added"] == 1
    with pytest.raises(InputError, match=r"no image “Absent”\. Removed 2 of 3"):
        command("index", "remove", "A.png", "Absent", "B.png")


def test_a_category_and_an_article_are_indexed_and_a_title_gets_captions(
    command, lab, with_model, caplog
):
    wiki = ("--wiki", lab.url)
    counts = command("index", "add", "--category", "Category:Lab towers", *wiki)[0]
    assert (counts["added"], counts["skipped"]) == (4, 4)
    assert command("index", "add", "--article", "Eddystone Lighthouse", *wiki)[0]["unchanged"] == 3
    lab.save("Lighthouse", TOPIC)
    (found,) = command("suggest", "Lighthouse", "--section", "Smeaton's Tower", "--top", 1, *wiki)
    assert found["images"][0]["image_name"] == SMEATON
    assert "Smeaton" in found["images"][0]["captions"][0]["text"]
    assert "WP:NEWLLM" in caplog.text


def test_words_are_kept_whole_in_every_script(assistant, monkeypatch):
    asked = []
    monkeypatch.setattr(
        Discovery, "_list", lambda _, wanted: asked.append(wanted["srsearch"]) or []
    )
    assistant.site.discovery.search_files("İzmir's हिन्दी Cafe\u0301")
    assert asked[0] == "İzmir हिन्दी Cafe\u0301"


def test_what_was_typed_is_a_good_match_in_any_case_and_in_a_place(assistant, lab):
    lab.save("Devon", "{{Infobox settlement}}'''Devon''' is a county.")
    article = assistant.open("Devon")
    for words in ("douglass towers", "Douglass Towers"):
        assert [s.file.name for s in assistant.suggest(article, words=words).good] == [DOUGLASS]
    assert SMEATON in reasons(assistant.suggest(article))  # only its description has the county


def test_earlier_searches_pad_no_later_one(assistant, lab):
    lab.save("Blank", "Nothing yet.")
    article = assistant.open("Blank")
    assert assistant.suggest(article, words="disc").good
    assert reasons(assistant.suggest(article, words="xylophone")) == {}


def test_more_like_this_looks_in_the_pictures_categories_or_says_that_none_is(assistant, lab):
    lab.save("Blank", "Nothing yet.")
    article = assistant.open("Blank")
    alike = reasons(assistant.suggest(article, like=SMEATON))
    assert SMEATON not in alike
    assert "category “Lab towers”" in next(iter(alike.values()))
    alone = assistant.suggest(article, like="Grün & disc.png", rejected=DISCS)
    assert (alone.good, alone.notices[0]) == ((), NONE_ALIKE)
    assert ("identical", 1) in alone.left_out


def test_a_result_says_where_it_is_used_and_a_rejected_one_stays_out(assistant, lab):
    lab.save("Lighthouse", TOPIC)
    article = assistant.open("Lighthouse")
    best = assistant.suggest(article, 1).good[0]
    assert FileUse("Eddystone Lighthouse", article.host) in best.used_in
    again = assistant.suggest(article, 1, rejected=[best.file.name])
    assert (best.file.name in reasons(again), dict(again.left_out)["rejected"]) == (False, 1)


def test_sets_for_a_category_are_in_order_and_use_no_picture_twice(command, lab, tmp_path):
    smeaton = "Smeaton's Tower is a red and white lighthouse on Plymouth Hoe. " * 25
    douglass = "James Douglass built a granite tower on the Eddystone Rocks. " * 30
    lab.save(
        "Beacons",
        f"[[File:Red disc.png|thumb]]{douglass}\n== Old ==\n{smeaton}\n"
        f"== Smeaton's Tower ==\n{smeaton}\n"
        f"== Short ==\nA tower.\n== New ==\n{douglass}[[Category:To illustrate]]",
    )
    options = ("--no-captions", "--wiki", lab.url)
    (record,) = command("suggest", "--category", "To illustrate", *options)
    images = {part["section"]: part["image"] for part in record["sections"]}
    assert list(images) == ["Old", "Smeaton's Tower", "New"]
    names = [image["image_name"] for image in images.values() if image]
    assert (names[-2:], len(set(names))) == ([SMEATON, DOUGLASS], len(names))
    assert (images["New"]["date"], images["New"]["description"]) == ("2026", FILES[DOUGLASS][1])
    (titles := tmp_path / "titles.txt").write_text("No such page\nDiscs")
    missing, full = command("suggest", "--titles", titles, *options)
    assert ("no page" in missing["error"], full["sections"]) == (True, [])


def test_more_like_a_result_offers_the_other_results_that_look_like_it(assistant, lab):
    lab.save("Blank", "Nothing yet.")
    article = assistant.open("Blank")
    shown = {one.file.name for one in assistant.suggest(article, words="tower drawing").good}
    assert shown >= {SMEATON, DOUGLASS}
    alike = assistant.suggest(article, words="tower drawing", like=SMEATON).good
    assert DOUGLASS in [one.file.name for one in alike]


def test_in_another_language_words_alone_make_no_good_match(lab, tmp_path, monkeypatch):
    english = "Smeaton's Tower is a lighthouse on Plymouth Hoe in Devon."
    assistant = Assistant(lab.url, index=str(tmp_path))
    page = Page("Smeaton's Tower ist ein Leuchtturm in Plymouth.", Dialect(language="de"))
    article = Article("Smeaton's Tower", page)
    found = assistant.suggest(article)
    assert (found.good, found.notices) == ((), (NOT_JUDGED,))
    assert SMEATON in reasons(found)

    edition = PageLink(title="Smeaton's Tower", lang="en"), Page(english)
    monkeypatch.setattr(Discovery, "editions", lambda *_: [edition])
    found = assistant.suggest(article)
    assert ([one.file.name for one in found.good], found.notices) == ([SMEATON], ())
