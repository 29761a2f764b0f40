import re
import shutil

import numpy as np
import pytest

from tests.conftest import need
from training.evaluate import copy_baselines, pixel_report, score_table
from training.fit_ranker import Choice, chosen_cider, fit, with_undescribed_confidence
from training.metrics import entity_differences, entity_precision_recall, score
from training.sources import read_captioned
from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.ranking.features import features
from wiki_assist.captions.ranking.ranker import Ranker, chance
from wiki_assist.errors import InputError
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.text.context import Context


@pytest.fixture(autouse=True)
def java():
    need(shutil.which("java"), "the PTB tokenizer needs Java")


def test_equal_captions_score_full_marks_whatever_their_line_breaks():
    references = [
        "Old stone mill\u2028in London",
        "Boats pass\rthe new weir.",
        "Darwin sits by his desk",
    ]
    figures = score(references, [" ".join(text.split()).rstrip(".") for text in references])
    assert [round(figures[name]) for name in ("CIDEr", "BLEU-4", "ROUGE-L")] == [1000, 100, 100]


def test_entity_precision_and_recall():
    references = ["A portrait of Charles Darwin in London"]
    assert entity_precision_recall(references, ["A street in London"]) == (1.0, 0.5)


def test_the_ranker_learns_which_feature_matters():
    random = np.random.default_rng(0)
    draws = [random.random((5, 2)) for _ in range(30)]
    rows = [Choice([{"good": a, "noise": b} for a, b in d], 100 * d[:, 0]) for d in draws]
    ranker = fit(rows)
    assert ranker.weights["good"] > 10 * abs(ranker.weights["noise"])
    assert chosen_cider(ranker, rows[0]) == rows[0].cider.max()


def test_confidence_without_a_description_is_fitted_apart():
    def row(description, cider):
        context, found = (
            gather_evidence(Context("Ludlow", description=description)),
            [Candidate("The keep")],
        )
        return Choice(features(context, found), np.array([cider]), found, context)

    ranker = Ranker(confidence={"constant": 1.0})
    described = [row("The keep.", 500)] * 9
    rows = [*described, row("", 500), *[row("", 0)] * 3]
    weights = with_undescribed_confidence(ranker, rows).confidence
    assert weights["constant"] == 1
    assert chance(weights, {"constant": 1, "undescribed": 1}) == pytest.approx(0.25, abs=0.01)
    with pytest.raises(InputError, match="without a description"):
        with_undescribed_confidence(ranker, described)


def test_copying_scores_near_its_published_figure(shared_data):
    rows = list(read_captioned(shared_data / "wit-dev.jsonl"))
    name = "Description's first sentence"
    line = score_table(rows, {name: copy_baselines(rows)[name]}).splitlines()[-1]
    assert float(line.split("|")[2]) == pytest.approx(144, abs=15)


def test_the_pixel_report_compares_three_conditions(shared_data, captioner):
    rows = [row for row in read_captioned(shared_data / "wit-dev.jsonl") if row.image][:2]
    figures = re.findall(r"pixels (\d+\.\d+)", pixel_report(captioner, rows))
    assert len(set(figures)) == 3


def test_entity_intervals_are_paired():
    references = ["A street in London", "A bridge in Paris"] * 10
    half = ["A street in London", "A bridge"] * 10
    assert entity_differences(references, half, half) == {"precision": (0, 0), "recall": (0, 0)}
    differences = entity_differences(references, references, half)
    assert differences["precision"] == (0, 0)
    assert 20 < differences["recall"][0] < 50 < differences["recall"][1] < 80
