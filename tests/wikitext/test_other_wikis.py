import pytest

from wiki_assist import Article, Origin, PendingEdit
from wiki_assist.review.reviews import review_article, review_notice
from wiki_assist.wikitext.dialect import Dialect, TemplateParameter
from wiki_assist.wikitext.page import Page


def captioned(wikitext, **dialect):
    page = Page(wikitext, Dialect(**dialect))
    pending = PendingEdit().accept(page, page.images[0], "caption", "New", Origin())
    return pending.resolve(page).wikitext


@pytest.mark.parametrize(
    ("language", "fields"),
    [
        ("de", "Bild=A.jpg|Bildbeschreibung=Old"),
        ("de", "BILD1=A.jpg|BILD1-BESCHREIBUNG=Old"),
        ("fr", "image=A.jpg|taille image=200|légende=Old"),
        ("fr", "blason=A.jpg|légende blason=Old|légende=Other"),
        ("es", "imagen=A.jpg|pie de imagen=Old"),
        ("ja", "画像=A.jpg|画像の説明=Old"),
        ("ja", "県章=[[File:A.jpg|80px]]|県章の説明=Old|説明=Other"),
        ("en", "map=A.jpg|map_notes=Old|notes=Other"),
        ("en", "image_1=A.jpg|image_title_1=Old|title=Other"),
    ],
)
def test_fields_pair_by_their_local_names(language, fields):
    wikitext = f"{{{{Infobox X|{fields}}}}}"
    assert captioned(wikitext, language=language) == wikitext.replace("Old", "New")


def test_a_missing_field_gets_its_local_name_or_none():
    assert "|légende=New" in captioned("{{Infobox X|image=A.jpg}}", language="fr")
    (image,) = Page("{{Infobox X|afbeelding=A.jpg}}", Dialect(language="nl")).images
    assert (image.caption_field, image.alt_field) == (None, None)


def test_templatedata_pairs_names_that_say_nothing():
    data = {"p": TemplateParameter(type="wiki-file-name")}
    data["q"] = TemplateParameter(label={"fr": "Légende"}, aliases=["r"])
    dialect = {"language": "fr", "template_data": {"infobox x": data}}
    assert captioned("{{Infobox X|p=A.jpg|r=Old}}", **dialect) == "{{Infobox X|p=A.jpg|r=New}}"
    assert captioned("{{Infobox X|p=A.jpg}}", **dialect) == "{{Infobox X|p=A.jpg|q=New}}"


def test_no_english_style_rule_is_run_and_no_english_policy_cited():
    wikitext = "[[File:A.jpg|thumb|400px|'''Image of a mill.''']][[File:B.jpg|thumb]]"
    article = Article("Mühle", Page(wikitext, Dialect(language="de")))
    findings = [finding for review in review_article(article) for finding in review.findings]
    assert [finding.code for finding in findings] == ["no-alt", "no-caption", "no-alt"]
    assert not any("en.wikipedia" in finding.guideline for finding in findings)
    assert "not in English" in review_notice(article)


def test_an_unknown_template_shows_the_wikis_own_words(assistant, lab):
    lab.save("Template:Vessel", "the barque ''{{{1}}}''")
    wikitext = "[[File:Red disc.png|thumb|Aboard {{vessel|Heron}}]]"
    assert assistant.read(wikitext).images[0].caption == "Aboard Heron"
    assert assistant.read(wikitext, ask_wiki=True).images[0].caption == "Aboard the barque Heron"


def test_no_direction_override_or_nul_reaches_a_caption():
    (image,) = Page("[[File:A.jpg|thumb|The \u202emi&#x202e;ll\x00]]").images
    assert image.caption == "The mill"
