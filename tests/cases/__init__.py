"""Small inputs with their right results. Each stands for a kind of fault."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent


def reading_cases(key):
    """Run a test once for each case that has this key."""
    lines = (FOLDER / "reading.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if key in case]
    return pytest.mark.parametrize("case", cases, ids=[case["kind"] for case in cases])
