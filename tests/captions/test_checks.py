import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.captions.cases import case_of
from wiki_assist.captions.checks import faults_of
from wiki_assist.captions.checks.meaning import judge
from wiki_assist.text.context import Context
from wiki_assist.vision.kinds import KINDS

pytestmark = pytest.mark.model
CASES = (Path(__file__).parents[1] / "cases" / "checks.jsonl").read_text("utf-8").splitlines()
PAIR = "Rob Hardy (left) and Jo Bevan (right)"
CASTLE = Context(
    "Clun",
    "History",
    "The town held a market on Fridays. Clun Castle was attacked by Owain Glyndŵr in 1402.",
    "Clun Castle in 2009",
)


def described(description, **changes):
    return replace(Context("Ludlow", "History", "", description, "A.jpg"), **changes)


def faults(text, context, kind=None):
    case = case_of(context)
    if kind:
        case = replace(case, kinds=lambda: dict.fromkeys(KINDS, 0.0) | {kind: 1.0})
    return [(fault.code, text[fault.start : fault.end]) for fault in faults_of(text, case)]


@pytest.mark.parametrize(
    ("context", "text", "code", "words"),
    [
        (described("Jane Roe"), "Jane Roe in Paris", "untraced", "Paris"),
        (described("The mill in the 1860s"), "The mill in 1860", "untraced", "1860"),
        (described("", image_name="IMG_4821.JPG"), "Ludlow", "no-evidence", "Ludlow"),
        (described("A lovely evening"), "Ludlow", "no-evidence", "Ludlow"),
        (described("My best shot"), "My best shot", "malformed", "My"),
        (described("The mill!!!"), "The mill!!!", "malformed", "!!"),
        (described("The mill"), "The mill <br> race", "malformed", "<br>"),
        (described("The mill"), "The mill | race", "malformed", "|"),
        (described("Roe - Harvest (1911)"), "Roe - Harvest (1911)", "malformed", " - "),
        (described("한국어: Ludlow 등대"), "Ludlow 등대", "foreign", "등대"),
        (described(PAIR), "Jo Bevan and Rob Hardy", "relation", "Bevan and Rob Hardy"),
        (described(PAIR), "Bevan (left) with Rob Hardy", "relation", "Bevan (left)"),
        (described(PAIR), "Bevan with Rob Hardy", "relation", "Hardy"),
        (
            described("Ludlow (dark red) in Shropshire"),
            "Ludlow in Shropshire",
            "relation",
            "Ludlow",
        ),
        (
            described("A weir, with Ludlow Castle in the backdrop"),
            "Ludlow Castle",
            "relation",
            "Ludlow Castle",
        ),
        (described("The Teme. In the distance Ludlow"), "The Teme in Ludlow", "relation", "Ludlow"),
    ],
)
def test_an_exact_fault_is_marked_at_its_words(context, text, code, words):
    assert (code, words) in faults(text, context)


@pytest.mark.parametrize(
    ("context", "text"),
    [
        (described(PAIR), "Bevan (right) with Rob Hardy"),
        (described(PAIR, image_name="Jo Bevan (cropped).jpg"), "Jo Bevan"),
        (described("Ludlow (red) in Shropshire"), "Ludlow in red"),
        (described("A weir, with Ludlow in the backdrop"), "A weir, with Ludlow in the background"),
        (described("Ludlow Castle, with Ludlow Church in the distance"), "Ludlow Castle"),
    ],
)
def test_a_caption_that_tells_things_apart_passes(context, text):
    assert faults(text, context) == []


def test_the_checker_refuses_most_false_captions_and_few_true_ones():
    refused = {True: [], False: []}
    for case in map(json.loads, CASES):
        judgement = judge(case["caption"], case_of(Context(**case["row"])))
        refused[case["sound"]].append(bool(judgement.faults))
    assert sum(refused[False]) >= 0.7 * len(refused[False])
    assert sum(refused[True]) <= 0.2 * len(refused[True])


def test_the_checker_points_at_the_words_at_fault():
    text = "The mill with its red waterwheel"
    (fault,) = judge(text, case_of(described("The mill"))).faults
    assert fault.code == "unsupported"
    assert "waterwheel" in text[fault.start : fault.end]
    assert "mill" not in text[fault.start : fault.end]


def test_each_part_of_a_caption_is_judged_against_its_own_source():
    text = "Clun Castle, which was attacked by Owain Glyndŵr in 1402"
    judgement = judge(text, case_of(CASTLE))
    assert judgement.faults == ()
    assert text[slice(*judgement.reason.span)] == "which was attacked by Owain Glyndŵr in 1402"
    assert judgement.reason.sentence.text.startswith("Clun Castle was attacked")
    assert judge(text.replace("1402", "2009"), case_of(CASTLE)).faults
    assert judge(text, case_of(replace(CASTLE, description="A barn near the river"))).faults


def test_a_caption_of_any_length_is_refused_without_being_read():
    (fault,) = judge("The mill " * 100_000, case_of(CASTLE)).faults
    assert "over 100 words" in fault.message


@pytest.mark.parametrize(
    ("text", "kind", "is_refused"),
    [
        ("Charles Darwin", "painted scene", True),
        ("Charles Darwin and Emma Wedgwood", "painted scene", False),
        ("Charles Darwin in 2006", "statue", True),
        ("Charles Darwin", "building", True),
        ("Charles Darwin", "person", False),
        ("Charles Darwin", "painting", False),
        ("Statue of Charles Darwin", "statue", False),
        ("Charles Darwin's house", "building", False),
        ("Location of Ludlow", "map", False),
        ("Location of Ludlow", "plan", True),
        ("Map of Ludlow", "plan", False),
        ("Map of Ludlow", "building", True),
    ],
)
def test_the_kind_of_picture_can_refuse_a_caption(text, kind, is_refused):
    assert bool(faults(text, described("Charles Darwin, 2006. Emma Wedgwood"), kind)) == is_refused
