"""What a section is searched for by, and in which order."""

from types import SimpleNamespace

from wiki_assist.search.query import Query, run_searches, section_searches
from wiki_assist.search.service import one_each
from wiki_assist.search.sources import Gathering, Source, same_section
from wiki_assist.wikitext.page import Page

STORMS = Query(
    "Timeline of the 2015 North Indian Ocean cyclone season",
    "November",
    "The IMD reports that Chapala has weakened. The JTWC downgrades Chapala. "
    "The IMD reports that Chapala has reached Yemen. The IMD issues its last advisory.",
)


def searched(query, hits=(), budget=12):
    """Three hits make a full answer."""
    answers = run_searches(section_searches(query), lambda _: list(hits), budget, 3)
    return [words for words, _ in answers]


def test_a_name_weighs_more_than_an_abbreviation():
    asked = searched(STORMS, "abc")
    assert asked.index("Chapala") < min(asked.index("IMD"), 4)


def test_a_full_answer_is_narrowed_and_any_other_widened():
    camp = Query("Monteith POW camp", "", "It held prisoners.")
    assert "Monteith" in searched(camp)
    assert "Monteith" not in searched(camp, "abc")
    assert "Monteith POW camp prisoners" in searched(camp, "abc")
    assert "Monteith POW camp prisoners" not in searched(camp, "ab")


def test_a_link_to_a_word_of_no_weight_is_searched_for_last():
    assert searched(Query("Mill", "", "It is the mill.", ("The",)))[0] == "Mill"


def test_the_end_of_a_long_section_counts():
    query = Query(
        "Mill", "History", "It was the first of the time. " * 500 + "At Eddystone it fell."
    )
    assert "Eddystone" in query.views[2]
    assert "eddystone" in query.search_words


def test_the_budget_holds_and_nothing_is_asked_twice():
    assert len(searched(STORMS, budget=3)) == 3
    assert len(everything := searched(STORMS, budget=100)) == len(set(everything))


def test_links_name_what_capitals_cannot():
    query = Query("灯台", "歴史", "最初の灯台はファロス島に建てられた。", ("ファロス島",))
    assert "ファロス島" in searched(query, "abc")
    tower = Query("Mill", "", "He met Jo Smeaton and Jo Douglass.", ("Jo Douglass (engineer)",))
    assert (tower.names[0].text, tower.names[0].link) == ("Jo Douglass", "Jo Douglass (engineer)")


def test_every_source_gets_a_turn_and_the_strongest_is_named():
    found = Gathering(SimpleNamespace(wiki=SimpleNamespace(needs_contact=True)))
    search, item = Source("search"), Source("item", shows="Mill")
    found.add(search, map(str, range(200)))
    found.add(item, ["e", "0"])
    shortlist = found.shortlist(lambda names: [float(name) for name in names])
    assert list(shortlist.items())[:3] == [("0", [item, search]), ("e", [item]), ("1", [search])]
    assert (len(shortlist), "199" in shortlist, "100" in shortlist) == (50, True, False)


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
