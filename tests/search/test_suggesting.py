"""With the real encoder, against the two loopback wikis."""

import json

import pytest

from tests.lab import FILES, NEVER_OFFERED, TOPIC
from tests.pictures import encoded, lighthouse
from wiki_assist import Assistant, Upload
from wiki_assist.cli import run
from wiki_assist.errors import WikiError
from wiki_assist.wiki.discovery import Discovery
from wiki_assist.wiki.site import Wiki

SMEATON = "Smeaton's Tower drawing.png"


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
    assert assistant.search.index().catalog.find(SMEATON, assistant.files.host)


def test_linked_articles_and_other_languages_lend_images_and_weak_ones_are_not_good(assistant, lab):
    lab.save("Round things", "[[File:Red disc.png|thumb]]\n== Later ==\n[[File:Script.png|thumb]]")
    lab.save("Taxation", "Income tax is paid on wages. See [[round things]].\n[[de:Steuer]]")
    lab.commons.pages["Steuer"].edit("[[File:Blue disc.jpg|thumb]]", "test")
    found = assistant.suggest(assistant.open("Taxation"))
    assert found.good == ()
    assert "linked article “Round things”" in reasons(found)["Red disc.png"]
    assert reasons(found)["Blue disc.jpg"].startswith("Weak")
    assert "this article in Deutsch" in reasons(found)["Blue disc.jpg"]


def test_a_look_alike_is_not_offered_for_a_named_place(assistant, lab):
    lab.save(
        "Smeaton's Tower", "{{Infobox lighthouse|name=x}}A [[Eddystone Lighthouse|lighthouse]]."
    )
    article = assistant.open("Smeaton's Tower")
    for options in ({}, {"like": Upload(encoded(lighthouse("#cde")), "lighthouse.png")}):
        found = assistant.suggest(article, **options)
        assert list(reasons(found)) == [SMEATON]
        assert "not naming Smeaton's Tower" in dict(found.left_out)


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

    monkeypatch.setattr(Discovery, "translations", fail)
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
        yield {"pages": [{"langlinks": links}]}

    monkeypatch.setattr(Wiki, "query_at", answer)
    monkeypatch.setattr(Wiki, "shared_repository", None)
    list(Discovery(Wiki("en.wiki.invalid")).translations("X", 3))
    assert hosts == ["en.wiki.invalid", *["de.wiki.invalid"] * asked]


def test_cirrus_gets_its_keywords_and_no_operator_from_the_text(monkeypatch):
    asked = []

    def answer(self, address, **parameters):
        asked.append(parameters.get("srsearch"))
        yield {"extensions": [{"name": "CirrusSearch"}], "search": [{"title": "File:A.jpg"}]}

    monkeypatch.setattr(Wiki, "query_at", answer)
    monkeypatch.setattr(Wiki, "shared_repository", None)
    assert Discovery(Wiki("en.wiki.invalid")).search_files('insource:/x/ OR -"Mill"') == ["A.jpg"]
    assert asked[-1] == "filetype:bitmap|drawing -fileres:0 insource x or mill"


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


def test_a_category_and_an_article_are_indexed_and_a_title_gets_captions(command, lab, with_model):
    wiki = ("--wiki", lab.url)
    counts = command("index", "add", "--category", "Category:Lab towers", *wiki)[0]
    assert (counts["added"], counts["skipped"]) == (4, 4)
    assert command("index", "add", "--article", "Eddystone Lighthouse", *wiki)[0]["unchanged"] == 3
    lab.save("Lighthouse", TOPIC)
    (found,) = command("suggest", "Lighthouse", "--section", "Smeaton's Tower", "--top", 1, *wiki)
    assert found["images"][0]["image_name"] == SMEATON
    assert "Smeaton" in found["images"][0]["captions"][0]["text"]
