import pytest

from wiki_assist.review.alt_text import alt_prompt
from wiki_assist.review.elsewhere import texts_elsewhere


@pytest.mark.parametrize(
    ("name", "caption", "opening"),
    [
        ("A.png", "Map of the castle", "A map"),
        ("Jane Roe portrait.jpg", "Roe in 1964", "A portrait"),
        ("A.jpg", "Ludlow Castle from the air", "A building"),
        ("A.jpg", "Roe at her house", "Say what"),
    ],
)
def test_the_prompt_fits_the_kind_of_picture(name, caption, opening):
    assert alt_prompt(name, caption).startswith(opening)


def test_the_same_files_alt_text_comes_from_other_articles(assistant, lab):
    lab.save("Alt here", "[[File:Tower icon.png|thumb|A tower]]")
    lab.save("Alt there", "[[File:Tower icon.png|thumb|alt=A dark rock|A tower]]")
    lab.save("Alt poor", "[[File:Tower icon.png|thumb|alt=Tower icon.png|A tower]]")
    article = assistant.open("Alt here")
    site = assistant.site
    found = texts_elsewhere(site.wiki, site.files, article, article.images, "alt")
    assert found == {"Tower icon.png": {"A dark rock": "Alt there"}}
