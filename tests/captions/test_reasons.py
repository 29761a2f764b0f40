from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.captions.cases import case_of, ranked
from wiki_assist.captions.checks.meaning import chance_of_reason
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.selection import OPTIONS
from wiki_assist.evidence.passages import Passage
from wiki_assist.evidence.reasons import reason_span, sentences_on
from wiki_assist.text.context import Context

SENTENCE = "William Sleeman led the campaign against the gangs in the 1830s."
GENERAL = "The gangs robbed travellers on the roads of central India for centuries."
THUGGEE = Context("Thuggee", "Suppression", f"{GENERAL} {SENTENCE}", "William Sleeman")
REASON = "William Sleeman, who led the campaign against the gangs"


@pytest.mark.parametrize(
    ("caption", "shown", "reason"),
    [
        ("Tom Roe, who led the strike", "Tom Roe in 1920", "who led the strike"),
        ("Roe (pictured in 1920) led the strike.", "Tom Roe in 1920", "led the strike"),
        ("The poet Tom Roe was born in Clun.", "Tom Roe", "was born in Clun"),
        ("The mill, the town's oldest building", "The mill", "the town's oldest building"),
        ("Tom Roe, poet", "Tom Roe", None),
    ],
)
def test_a_reason_begins_where_what_is_shown_ends(caption, shown, reason):
    span = reason_span(caption, shown)
    assert (span and caption[slice(*span)]) == reason


WORDS = st.lists(st.sampled_from(["Roe", "(left)", "the", "mill,", "led", "1904.", "(", "é"]))


@given(WORDS.map(" ".join) | st.text(), WORDS.map(" ".join))
def test_a_reason_lies_within_its_caption(caption, shown):
    start, end = reason_span(caption, shown) or (0, 1)
    assert 0 <= start < end <= max(1, len(caption))


def test_the_sentences_with_most_words_of_the_thing_come_first():
    other = "A road was named after Sleeman in the following year."
    found = sentences_on("William Sleeman", Passage("section", f"{GENERAL} {other} {SENTENCE}"))
    assert [sentence.text for sentence in found] == [SENTENCE, other]


@pytest.mark.model
def test_the_checker_tells_the_sentence_about_the_thing_from_one_on_the_articles_subject():
    case = case_of(THUGGEE)
    assert chance_of_reason("William Sleeman", SENTENCE, case) > OPTIONS.least_in_article
    assert chance_of_reason("William Sleeman", GENERAL, case) < OPTIONS.least_in_section


@pytest.mark.model
def test_a_plain_caption_is_followed_by_one_with_its_reason_and_that_reasons_sentence():
    plain, reasoned, *_ = ranked(THUGGEE, None, "William Sleeman", reasons=[REASON])
    assert (plain.text, plain.reason) == ("William Sleeman", None)
    assert reasoned.text[slice(*reasoned.reason)] == "who led the campaign against the gangs"
    assert [c.text for c in reasoned.evidence if c.spans == (reasoned.reason,)] == [SENTENCE]
    assert reasoned.machine_written


@pytest.mark.model
def test_a_false_reason_is_rejected():
    false = "William Sleeman, who led the gangs in the 1830s"
    answer = ranked(THUGGEE, None, "William Sleeman", reasons=[false])
    assert false in [caption.text for caption in answer.rejected]
    assert false not in [caption.text for caption in answer]


@pytest.mark.model
def test_a_lead_image_gets_no_reason():
    answer = ranked(replace(THUGGEE, section_title=""), None, "William Sleeman", reasons=[REASON])
    assert [caption.reason for caption in answer] == [None]


@pytest.mark.model
def test_the_whole_article_is_searched_where_the_section_has_no_sentence():
    article = Passage("article", f"{GENERAL}\n{SENTENCE}")
    context = replace(THUGGEE, section=GENERAL)
    answer = ranked(context, None, "William Sleeman", reasons=[REASON], passages=[article])
    assert (answer[1].text, answer[1].evidence[0].kind) == (REASON, "article")


def test_the_model_gives_one_picture_another_reason_in_another_article(captioner):
    articles = {
        "Eddystone Lighthouse": "John Smeaton designed the third lighthouse on the reef.",
        "Concrete": "John Smeaton pioneered the use of hydraulic lime in concrete.",
    }
    contexts = [
        Context(title, "History", f"Little is known of the early years. {text}", "John Smeaton")
        for title, text in articles.items()
    ]
    answers = captioner.caption([CaptionRequest(context) for context in contexts])
    for (plain, reasoned, *_), sentence in zip(answers, articles.values(), strict=True):
        assert not plain.reason
        assert reasoned.reason
        assert reasoned.evidence[0].text == sentence
