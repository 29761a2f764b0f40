from dataclasses import replace

import pytest

from tests.captions.cases import case_of, ranked
from wiki_assist.captions.candidates.stock import stock_captions
from wiki_assist.captions.checks.exact import not_english
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.manifest import find_model
from wiki_assist.text.context import Context

pytestmark = pytest.mark.model
VILLAGE = Context("Vrély, Somme", "", "Vrély is a small commune in France.", "", "Vrély 1.jpg")
PERSON = Context("John Smeaton (engineer)", "", "John Smeaton built lighthouses.")


def stock(kind, context, **changes):
    return [
        c.text
        for c in stock_captions(gather_evidence(replace(context, **changes)))
        if c.change == kind
    ]


@pytest.mark.parametrize(
    ("changes", "texts"),
    [
        ({"description": "Français : Vue de l'église"}, ["The church in Vrély"]),
        ({"image_name": "Vrely (Somme) mairie 2.jpg"}, ["The town hall in Vrély"]),
        ({"description": "Deutsch: Das Rathaus von Vrély"}, ["The town hall in Vrély"]),
        ({"description": "Français : Rue de l'église"}, []),
        ({"description": "Français : Vue depuis l'église"}, []),
        ({"description": "Français : La mairie", "image_name": "Vrély église.jpg"}, []),
        ({"description": "The font of the church", "image_name": "Vrély église.jpg"}, []),
        ({"description": "Français : L'église de Caix", "image_name": "Caix.jpg"}, []),
        ({"description": "L'église", "section": "Vrély is a church in a village."}, []),
        ({"description": "L'église", "section_title": "History"}, []),
    ],
)
def test_a_landmark_is_put_into_english_only_where_it_is_the_subject(changes, texts):
    assert stock("landmark", VILLAGE, **changes) == texts


@pytest.mark.parametrize(
    ("name", "description", "texts"),
    [
        ("John Smeaton, 1880.jpg", "", ["John Smeaton in 1880"]),
        ("John Smeaton (1824-1892).jpg", "", []),
        ("John Smeaton c. 1880.jpg", "", []),
        ("John Smeaton 1880.jpg", "Taken in 1885", []),
        ("A.jpg", "John Smeaton, who wrote a long report in 1880", []),
        ("Tower 1880.jpg", "", []),
    ],
)
def test_a_year_is_offered_only_where_it_dates_the_picture(name, description, texts):
    assert stock("dated", PERSON, image_name=name, description=description) == texts


def test_the_title_is_offered_only_where_the_file_page_names_it():
    assert stock("title", PERSON, image_name="Smeaton, John.jpg") == ["John Smeaton"]
    assert stock("title", PERSON, image_name="Smeaton's tower.jpg") == []


def test_english_comes_before_a_copy_of_a_foreign_description():
    context = replace(VILLAGE, description="Français : L'église de Vrély sous la neige")
    drafts = ("L'église de Vrély sous la neige", "Vrély in winter")
    captions = ranked(context, Ranker.read(find_model("t5pp")), *drafts)
    assert (captions[0].text, captions[0].machine_written) == ("The church in Vrély", False)
    assert not any("église" in caption.text for caption in captions[:2])
    # A ranker that was fitted without stock captions is given none.
    assert not any(caption.is_stock for caption in ranked(context, Ranker(), *drafts))


def test_another_script_is_never_usable():
    context = replace(PERSON, description="한국어: 등대 앞에서")
    answer = ranked(context, Ranker(), "등대 앞에서")
    assert not answer
    assert "could not be read" in answer.notice


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Маяк in winter", ["маяк"]),
        ("The E5系 train", ["e5系"]),
        ("The φάρος", ["φάροσ"]),
        ("A 5 μm lens from Hawaiʻi and Łódź", []),
    ],
)
def test_another_script_needs_no_language_label(text, foreign):
    def found(**changes):
        faults = not_english(text, case_of(replace(PERSON, **changes)))
        return [text[fault.start : fault.end].casefold() for fault in faults]

    assert found(description=text) == found(image_name=f"{text}.jpg") == foreign
    assert found(description=text, section=text) == []
