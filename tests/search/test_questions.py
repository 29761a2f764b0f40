"""What a section is searched for by, and in which order."""

from types import SimpleNamespace

from wiki_assist.search.image_sets import one_each
from wiki_assist.search.live import FoundFiles, Source, same_section
from wiki_assist.search.query import Query
from wiki_assist.search.questions import ask, section_questions
from wiki_assist.wikitext.page import Page

STORMS = Query(
    "Timeline of the 2015 North Indian Ocean cyclone season",
    "November",
    "The IMD reports that Chapala has weakened. The JTWC downgrades Chapala. "
    "The IMD reports that Chapala has reached Yemen. The IMD issues its last advisory.",
)


def searched(query, hits=(), budget=12):
    return [words for words, _ in ask(section_questions(query), lambda _: list(hits), budget)]


def test_a_name_weighs_more_than_an_abbreviation():
    asked = searched(STORMS, "abc")
    assert asked.index("Chapala") < min(asked.index("IMD"), 4)


def test_a_shorter_question_follows_an_empty_answer_alone():
    camp = Query("Monteith POW camp", "", "It held prisoners.")
    assert "Monteith" in searched(camp)
    assert "Monteith" not in searched(camp, "abc")


def test_the_budget_holds_and_nothing_is_asked_twice():
    assert len(searched(STORMS, budget=3)) == 3
    assert len(everything := searched(STORMS, budget=100)) == len(set(everything))


def test_links_name_what_capitals_cannot():
    query = Query("灯台", "歴史", "最初の灯台はファロス島に建てられた。", ("ファロス島",))
    assert "ファロス島" in searched(query, "abc")
    tower = Query("Mill", "", "He met Jo Smeaton and Jo Douglass.", ("Jo Douglass (engineer)",))
    assert (tower.names[0].text, tower.names[0].link) == ("Jo Douglass", "Jo Douglass (engineer)")


def test_every_source_gets_a_turn_and_the_strongest_is_named():
    found, search, item = FoundFiles(), Source("search"), Source("item", shows="Mill")
    found.add(search, ["a", "b", "c", "d"])
    found.add(item, ["e", "a"])
    assert found.shortlist(3) == {"a": [item, search], "e": [item], "b": [search]}


def test_a_section_is_found_in_another_language_by_its_names_and_years():
    english = Page(
        "Lead.\n== Third tower ==\nSmeaton lit it in 1759, with granite from Cornwall.\n"
        "== In fiction ==\nMelville wrote of it in 1851."
    )
    german = Page(
        "Text.\n== Heute ==\nDouglass baute 1882 in Cornwall.\n"
        "== Dritter Turm ==\nSmeaton baute ihn 1759 aus Granit aus Cornwall."
    )
    twins = [same_section(english, section, german) for section in english.sections]
    assert [twin and twin.index for twin in twins] == [0, 2, None]


def test_a_picture_goes_to_the_section_that_it_fits_best_and_its_copies_to_none():
    def choice(score, *names):
        return SimpleNamespace(score=score, names=names)

    choices = [
        [choice(8, "mill"), choice(7, "wheel")],
        [choice(9, "mill", "mill, cropped")],
        [choice(8, "mill, cropped")],
    ]
    chosen = one_each(choices, lambda choice: choice.names)
    assert [choice and choice.names[0] for choice in chosen] == ["wheel", "mill", None]
