"""Languages and structured data, with the stand-ins for CommonsMetadata and Wikibase."""

import re

import pytest
from PIL import Image

from tests.wiki.entities import entity, statement
from wiki_assist import Assistant, InputError
from wiki_assist.rows import read_records
from wiki_assist.wiki.entities import WikibaseEntity, to_item
from wiki_assist.wiki.file_info import year_span

MILL, WHEEL = "Alte Mühle.png", "Rad.png"


def file_page(description, date):
    return f"{{{{Information|description={description}|date={date}}}}}{{{{Cc-zero}}}}"


@pytest.fixture(scope="module", autouse=True)
def mills(lab):
    described = "{{de|1=Die Mühle am Bach}}{{fr|1=Le moulin}}"
    pages = {
        MILL: file_page(described, "25 March 2008 (original upload date)"),
        WHEEL: file_page("", "1999"),
    }
    lab.upload({n: (Image.new("RGB", (400, 300), len(n)), page) for n, page in pages.items()})
    year = {"time": "+1890-00-00T00:00:00Z", "precision": 9}
    depicts = [statement("Q2"), statement("Q4", "deprecated"), statement(None)]
    entities = {
        f"File:{MILL}": entity(
            {"en": "The mill by the brook", "de": "Wassermühle in Aue"},
            "statements",
            P180=[*depicts, statement("Q1", "preferred"), statement("Q404")],
            P571=[statement(year, P1480="Q5727902")],
            P1071="Q3",
        ),
        f"File:{WHEEL}": entity({"en": "A wheel"}) | {"claims": []},
        "Q1": entity({"en": "watermill", "de": "Wassermühle"}),
        "Q2": entity({"mul": "Anna Korn"}, P31="Q5"),
        "Q3": entity({"en": "Aue"}, P625={"latitude": 50}),
        "Q4": entity({"en": "windmill"}),
    }
    for name, data in entities.items():
        lab.save_entity(name, data)
    lab.save("Project:Item/Aue", "Q3")
    lab.save("Aue", f"[[File:{MILL}|thumb]] [[File:{WHEEL}|thumb]]")
    lab.save("Bach", f"[[File:{MILL}|thumb|Mühle und Bach]]")


def test_files_and_the_article_get_their_structured_data_in_three_cached_requests(gateway):
    assistant = Assistant(gateway.wiki, contact="User:Editor")
    article = assistant.open("Aue")
    mill, wheel = article.files.values()
    assert (mill.description, mill.description_language) == ("Die Mühle am Bach", "de")
    assert (mill.description_in("fr"), mill.description_in("en")) == ("Le moulin", "")
    assert mill.structured_caption_in("en") == "The mill by the brook"
    assert [(item.label, item.language, item.kind) for item in mill.depicts] == [
        ("watermill", "en", ""),
        ("Anna Korn", "en", "person"),
    ]
    assert (mill.date, mill.place) == ("circa 1890", article.item)
    assert (article.item.label, article.item.kind) == ("Aue", "place")
    assert (wheel.description, wheel.date, wheel.depicts) == ("A wheel", "1999", ())
    assistant.reopen(article)
    assert sum("wbgetentities" in request.text for request in gateway.log) == 3


def test_claims_are_asked_for_a_few_items_and_their_loss_keeps_the_names(gateway, lab, caplog):
    files = {f"Flag day {n}.png": range(100 + 6 * n, 106 + 6 * n) for n in range(2)}
    lab.upload({name: (Image.new("RGB", (90, 90), n[0]), "A day") for name, n in files.items()})
    for name, numbers in files.items():
        depicts = [statement(f"Q{number}") for number in numbers]
        lab.save_entity(f"File:{name}", entity({}, "statements", P180=depicts))
        for number in numbers:
            lab.save_entity(f"Q{number}", entity({"en": f"Land {number}"}))
    asked = []

    def fail_on_claims(_, text):
        if "aliases%7Cclaims" in text or "aliases|claims" in text:
            asked.extend(re.findall(r"Q\d+", text))
            return 503, {}, b""

    gateway.fault = fail_on_claims
    wikitext = "".join(f"[[File:{name}|thumb]]" for name in files)
    article = Assistant(gateway.wiki, contact="User:Editor").read(wikitext, ask_wiki=True)
    assert [len(file.depicts) for file in article.files.values()] == [6, 6]
    assert len(set(asked)) == 8
    assert "without some of Wikidata's items" in caplog.text


@pytest.mark.parametrize(
    ("date", "span"),
    [
        ("2005-11-03 10:20", (2005, 2005)),
        ("1905-11", (1905, 1905)),
        ("1920s", (1920, 1929)),
        ("1800s", (1800, 1899)),
        ("between 1920 and 1925", (1920, 1925)),
        ("1914–18", (1914, 1918)),
        ("circa 1617", (1607, 1627)),
        ("before 1900", (0, 1900)),
        ("not before 1900", (1900, 9999)),
        ("19th century", None),
    ],
)
def test_the_years_that_a_date_allows(date, span):
    assert year_span(date) == span


def test_a_structured_decade_or_range_is_no_exact_year():
    def date(*arguments, **qualifiers):
        claims = entity({}, P571=[statement(*arguments, **qualifiers)])
        return WikibaseEntity.model_validate(claims).date("P571")

    def year(number, precision=9):
        return {"time": f"+{number}-00-00T00:00:00Z", "precision": precision}

    assert date(year(1920, 8)) == "1920s"
    assert date(year(1920), P1319=year(1920), P1326=year(1925)) == "between 1920 and 1925"


@pytest.mark.parametrize(
    "reply",
    [
        (200, {}, b'{"error": {"code": "badvalue"}}'),
        (200, {}, b'{"entities": {"M1": {"labels": 5}, "Q3": "x"}}'),
        (503, {}, b""),
    ],
)
def test_a_wiki_without_structured_data_works_as_before(gateway, reply):
    gateway.fault = lambda _, text: reply if "wbgetentities" in text else None
    article = Assistant(gateway.wiki, contact="User:Editor").open("Aue")
    mill = article.files[MILL]
    assert (mill.description, mill.date, mill.depicts) == ("Die Mühle am Bach", "", ())
    assert article.item is None


def test_a_german_wiki_gets_german_labels_and_peoples_words(lab):
    lab.script("up", MWLAB_LANGUAGE="de")
    try:
        assistant = Assistant(lab.url)
        article = assistant.open("Aue")
        mill, wheel = (assistant.peoples_words(article, image) for image in article.images)
    finally:
        lab.script("up")
    assert article.language == "de"
    assert [item.label for item in article.files[MILL].depicts] == ["Wassermühle", "Anna Korn"]
    assert [(offer.text, offer.credit) for offer in mill] == [
        ("Wassermühle in Aue", "the file's structured caption"),
        ("Die Mühle am Bach", "the file's description"),
        ("Mühle und Bach", "Bach"),
    ]
    assert wheel == []


def test_a_link_to_a_sister_wiki_opens_there_and_no_other_site_does(gateway, lab):
    lab.commons.pages["Aue"].edit("Ein Ort. [[File:Red disc.png|thumb]]", "test")
    assistant = Assistant(gateway.wiki, contact="User:Editor")
    article = assistant.open(f"{gateway.commons}/wiki/Aue")
    assert assistant.reopen(article).page.wikitext.startswith("Ein Ort.")
    assert assistant.site_of(article).wiki.address.script("api") == f"{gateway.commons}/w/api.php"
    assert assistant.at(assistant.open("Aue")) is assistant
    # The lab itself stands for a site that is not Wikimedia's.
    with pytest.raises(InputError, match="works on"):
        assistant.open(f"{lab.url}/wiki/Aue")
    with pytest.raises(InputError, match="works on"):
        Assistant(lab.url).open(f"{gateway.commons}/wiki/Aue")


def test_real_items_are_read(shared_data):
    records = read_records(shared_data / "wikibase-entities.jsonl.xz")
    entities = {record["id"]: WikibaseEntity.model_validate(record["entity"]) for record in records}
    adams, city = (to_item(key, entities[key], ["de", "en"], "") for key in ("Q42", "Q883"))
    assert (adams.kind, entities["Q42"].date("P569")) == ("person", "1952-03-11")
    assert (city.label, city.kind, city.commons_category) == ("Nowosibirsk", "place", "Novosibirsk")
