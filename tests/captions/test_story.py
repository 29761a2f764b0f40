import pytest

from tests.captions.cases import case_of, ranked
from wiki_assist.captions.candidates.story import completed_words
from wiki_assist.evidence.passages import Passage
from wiki_assist.text.context import Context

pytestmark = pytest.mark.model
STORY = (
    "President George W. Bush welcomed the Red Sox to the White House on Wednesday. "
    "Bush joked with David Ortiz, who gave him a jersey. "
    "On Monday former Boston mayor Raymond Flynn had praised Ortiz. "
    "Hours after Tom Lane left, the envoy to the UN Linda Cole spoke. "
    "Anna Berg and her brother Karl Berg watched from behind a fence."
)


def beside_the_story(words):
    passages = (Passage("editor's words", words), Passage("article", STORY, is_pasted=True))
    return Context("Champions in Washington", "", STORY, words), passages


@pytest.mark.parametrize(
    ("words", "completed"),
    [
        ("bush and ortiz", "President George W. Bush and David Ortiz"),
        ("flynn's speech", "former Boston mayor Raymond Flynn's speech"),
        ("the white house fence", "the White House fence"),
        ("lane and cole", "Tom Lane and Linda Cole"),
        ("lane", "Tom Lane"),
        ("berg waving", "Berg waving"),
        ("karl berg", "Karl Berg"),
        ("laura bush", "laura Bush"),
        ("a jersey", "a jersey"),
    ],
)
def test_words_get_the_storys_names_and_roles(words, completed):
    context, passages = beside_the_story(words)
    case = case_of(context, *passages)
    assert completed_words(case.evidence, case.checker) == completed


def test_the_completed_words_come_first_and_are_not_called_the_editors_own():
    context, passages = beside_the_story("bush and ortiz")
    first = ranked(context, None, "Bush and ortiz", passages=passages)[0]
    assert first.text == "President George W. Bush and David Ortiz"
    assert first.credit == "you and the story"
    assert {citation.kind for citation in first.evidence} == {"editor's words", "section"}


def test_an_articles_words_are_not_completed():
    case = case_of(Context("Red Sox", "Visits", STORY, "bush"), Passage("editor's words", "bush"))
    assert completed_words(case.evidence, case.checker) == ""


def test_a_reason_keeps_everyone_whom_the_editor_named():
    context, passages = beside_the_story("bush and ortiz")
    reason = "President George W. Bush, who welcomed the Red Sox to the White House"
    answer = ranked(context, None, "Bush and ortiz", reasons=[reason], passages=passages)
    assert all("Ortiz" in caption.text for caption in answer)
