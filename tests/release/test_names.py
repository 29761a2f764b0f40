"""The names and flags of the first release, by the paths that it gave them."""

import inspect
import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import wiki_assist

HERE = Path(__file__).parent


def listed(name):
    return [line for line in (HERE / name).read_text().splitlines() if not line.startswith("#")]


def test_the_exports():
    released = {"Article", "AssistError", "Assistant", "Caption", "Steering", "Upload"}
    assert released | {"__version__"} <= set(wiki_assist.__all__)
    assert all(getattr(wiki_assist, name).__name__ == name for name in released)
    from wiki_assist.article import Article, Upload

    assert (Article, Upload) == (wiki_assist.Article, wiki_assist.Upload)


def assert_takes(function, released):
    """Every call that fitted the released parameters still binds, and to the same ones."""
    signature = inspect.signature(function)
    before_star, _, after_star = released.partition("*")
    by_place, by_name = (re.findall(r"(?<![*\w])\w+=?", p) for p in (before_star, after_star))
    if "self" in signature.parameters:
        by_place.insert(0, "self")
    places, names = ([name.rstrip("=") for name in group] for group in (by_place, by_name))
    assert list(signature.bind(*places, **dict.fromkeys(names)).arguments)[: len(places)] == places
    signature.bind(**{name: None for name in by_place + by_name if not name.endswith("=")})


@pytest.mark.parametrize("line", listed("members.txt"))
def test_a_released_name(line):
    module, name, member, parameters = re.fullmatch(
        r"([\w.]+):(\w+)(?:\.(\w+))?(?:\((.*)\))?", line
    ).groups()
    found = getattr(import_module(f"wiki_assist.{module}"), name)
    if parameters is not None:
        assert_takes(getattr(found, member) if member else found, parameters)
    elif member:
        assert hasattr(found, member) or member in inspect.signature(found).parameters


def test_every_command_keeps_its_flags():
    flags = dict(line.split(":") for line in listed("flags.txt"))
    command = [sys.executable, "-m", "tests.release.print_help", *flags]
    printed = subprocess.run(command, cwd=HERE.parents[1], stdout=subprocess.PIPE, check=True)
    for name, text in json.loads(printed.stdout).items():
        assert text.startswith("usage:"), name
        assert set(flags[name].split()) <= set(re.findall(r"--[\w-]+", text)), name


def test_a_released_path_loads_nothing_until_a_name_is_used():
    code = "import sys, wiki_assist.cli; assert not {'numpy', 'requests'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], cwd=HERE.parents[1], check=True)
    with pytest.raises(ImportError):
        from wiki_assist.review.pending import NoSuchName  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        import_module("wiki_assist.rules.no_such_module")
