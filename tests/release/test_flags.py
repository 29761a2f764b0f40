"""Every command keeps the flags that it was released with."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.slow
def test_every_command_keeps_its_flags():
    lines = (HERE / "flags.txt").read_text().splitlines()
    flags = dict(line.split(":") for line in lines if not line.startswith("#"))
    command = [sys.executable, "-m", "tests.release.print_help", *flags]
    printed = subprocess.run(command, cwd=HERE.parents[1], stdout=subprocess.PIPE, check=True)
    for name, text in json.loads(printed.stdout).items():
        assert set(flags[name].split()) <= set(re.findall(r"--[\w-]+", text)), name


def test_the_command_line_starts_without_the_large_libraries():
    code = "import sys, wiki_assist.cli; assert not {'numpy', 'requests'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], cwd=HERE.parents[1], check=True)
