import json
from dataclasses import replace
from random import Random

import pytest

from training.checker_examples import _twin_examples
from training.checker_training import Example, _token_labels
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


def test_a_clause_is_sound_for_its_own_thing_and_false_for_its_twin(shared_data):
    written = next(read_written("twins", shared_data))
    pairs = [["Telford", "who surveyed the canal"], ["Jessop", "who finished the canal"]]
    examples = _twin_examples(replace(written, line=written.line | {"reasons": pairs}), Random(0))
    assert {(e.source.split()[1].strip(".,"), e.text, e.verdict) for e in examples} >= {
        ("Telford", "Telford, who surveyed the canal", "sound"),
        ("Telford", "Telford, who finished the canal", "false"),
        ("Jessop", "Jessop, who surveyed the canal", "false"),
    }


def test_a_names_tokens_are_tagged_and_its_titles_are_not():
    example = Example(
        "names", "London", "Tom Roe in London", spans=[(0, 7, "PERSON"), (11, 17, "GPE")]
    )
    encoded = shared_checker(Backend()).load().tokenizer.core.encode(example.source, example.text)
    tags = [TAGS[label] for label in _token_labels(example, encoded) if label >= 0]
    assert tags == ["B-PERSON", "I-PERSON", "O", "B-GPE"]
