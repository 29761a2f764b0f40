"""The real model, on inputs that once gave a false or cluttered caption."""

import json
import re
from pathlib import Path

import pytest

from wiki_assist import Assistant, read_rows

CASES = (Path(__file__).parents[1] / "cases" / "rows.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["kind"])
def test_a_row_gets_a_true_and_clean_caption(case, captioner, tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text(json.dumps(case["row"]))
    (captions,) = Assistant(captioners={"t5pp": captioner}).caption_rows(read_rows(path))
    first, every = captions[0].text, "\n".join(caption.text for caption in captions)
    assert [words for words in case.get("first_has", []) if words not in first] == []
    assert [pattern for pattern in case.get("first_lacks", []) if re.search(pattern, first)] == []
    assert [pattern for pattern in case.get("all_lack", []) if re.search(pattern, every)] == []
