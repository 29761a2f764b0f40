import json

import pytest

from training.train_checker import OPTIONS, Example, _token_labels, batches_of, rounds_of
from training.written import FOLDER, read_written
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker
from wiki_assist.models.checker_settings import TAGS

PARTS = {"truth": {"dev"}, "names-test": {"dev"}, "kinds-test": {"dev"}}
PARTS |= {"fragments-test": {"dev"}, "news-words": {"dev", "train"}, "planted-faults": set()}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.jsonl")), ids=lambda path: path.stem)
def test_test_labels_are_of_dev_rows_and_all_else_of_train_rows(path):
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    keys = [key for line in lines for key in (line.get("row"), line.get("described_by")) if key]
    parts = {key.partition(":")[0].rpartition("-")[2] for key in keys}
    assert parts == PARTS.get(path.stem, {"train"})


def test_a_line_joins_its_source_row(shared_data):
    written = next(w for w in read_written("truth", shared_data) if "shown" in w.line)
    assert written.text("sentence") in written.row.context.section


def test_held_out_examples_join_no_round():
    checks = [
        Example("A", str(n), "sound", round=1 + n % 2, is_held_out=n % 3 == 0) for n in range(30)
    ]
    names = [Example("", f"N{n}") for n in range(OPTIONS.first_names + OPTIONS.later_names)]
    trained = [e for own in rounds_of(checks, names) for b in batches_of(own, 0) for e in b]
    assert {e.text for e in trained if e.verdict} == {str(n) for n in range(30) if n % 3}


def test_a_names_tokens_are_tagged_and_its_titles_are_not():
    example = Example("London", "Tom Roe in London", spans=[(0, 7, "PERSON"), (11, 17, "GPE")])
    encoded = shared_checker(Backend()).load().tokenizer.core.encode(example.source, example.text)
    tags = [TAGS[label] for label in _token_labels(example, encoded) if label >= 0]
    assert tags == ["B-PERSON", "I-PERSON", "O", "B-GPE"]
