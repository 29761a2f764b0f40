"""Finding images through Wikidata and Commons. The gateway plays CirrusSearch and GlobalUsage."""

import json

import pytest
from PIL import Image, ImageDraw

from tests.wiki.entities import entity
from wiki_assist import Assistant
from wiki_assist.wiki.files import FileUse

# Their names and pages say nothing, so no search by words can find them.
VIEW, PORTRAIT, LISTED, DEPICTING = (f"DSC0000{number}.png" for number in range(4))


@pytest.fixture(scope="module", autouse=True)
def village(lab):
    files = {}
    for sides, name in enumerate([VIEW, PORTRAIT, LISTED, DEPICTING], 3):
        picture = Image.new("RGB", (400, 300), ["white", "black", "green", "orange"][sides - 3])
        ImageDraw.Draw(picture).regular_polygon((200, 150, 20 * sides), sides, fill="purple")
        files[name] = picture, "{{Cc-zero}}" + "[[Category:Views 17]]" * (name == LISTED)
    lab.upload(files)
    lab.save_entity("Q21", entity({"en": "Orvelle"}, P18=VIEW, P373="Views 17"))
    lab.save_entity("Q22", entity({"en": "Ysolde Quarn"}, P18=PORTRAIT))
    lab.save("Project:Item/Orvelle", "Q21")
    lab.save("Project:Item/Ysolde Quarn", "Q22")
    lab.save("Ysolde Quarn", "A painter.")
    lab.save("Orvelle", "{{Infobox settlement}}A village.\n== Art ==\n[[Ysolde Quarn]] painted.")


def play_extensions(gateway):
    def amend(reply):
        if "extensions" in reply:
            reply["extensions"].append({"name": "CirrusSearch"})
        for page in reply.get("pages", []):
            if page["title"] == f"File:{VIEW}":
                page["globalusage"] = [{"title": "Orvelle_(Ort)", "wiki": "de.wiki.invalid"}]

    hits = json.dumps({"query": {"search": [{"title": f"File:{DEPICTING}"}]}}).encode()
    gateway.fault = lambda _, text: (200, {}, hits) if "haswbstatement:P180=Q21" in text else None
    gateway.amend = amend


def test_wikidata_and_commons_give_images_and_the_reason_names_each_source(gateway, tmp_path):
    play_extensions(gateway)
    assistant = Assistant(gateway.wiki, contact="User:Editor", index=str(tmp_path))
    article = assistant.open("Orvelle")
    opening = len(gateway.api_requests)
    found = assistant.suggest(article)
    assert len(gateway.api_requests) - opening <= 25
    lead = {match.file.name: match for match in (*found.good, *found.weak)}
    assert found.good[0].file.name == VIEW
    assert "Wikidata's image of “Orvelle”" in lead[VIEW].reason
    assert "Commons category “Views 17”" in lead[LISTED].reason
    assert "depicts “Orvelle”" in lead[DEPICTING].reason
    assert lead[VIEW].used_in == (FileUse("Orvelle (Ort)", "de.wiki.invalid"),)
    found = assistant.suggest(article, "Art")
    art = {match.file.name: match.reason for match in (*found.good, *found.weak)}
    assert "Wikidata's image of “Ysolde Quarn”" in art[PORTRAIT]


def test_an_unidentified_search_is_short_and_meets_no_429(gateway, clock, tmp_path):
    play_extensions(gateway)
    assistant = Assistant(gateway.wiki, index=str(tmp_path))
    found = assistant.suggest(assistant.open("Orvelle"))
    assert (found.good[0].file.name, gateway.refusals) == (VIEW, [])
    assert "10 requests a minute" in found.notices[0]
    assert clock.now <= 61
