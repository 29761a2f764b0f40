import subprocess
import sys

import pytest

from wiki_assist.errors import InputError
from wiki_assist.settings import Settings, load_settings


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKI_ASSIST_SETTINGS", str(tmp_path / "settings.toml"))
    return (tmp_path / "settings.toml").write_text


def test_the_defaults_are_local_and_warn():
    assert (Settings().host, Settings().model_text) == ("127.0.0.1", "warn")


def test_flags_beat_the_environment_which_beats_the_file(stored, monkeypatch):
    stored('format_version = 1\ndevice = "a"\ncontact = "a"\nport = 1')
    monkeypatch.setenv("WIKI_ASSIST_DEVICE", "b")
    monkeypatch.setenv("WIKI_ASSIST_CONTACT", "b")
    settings = load_settings(device="c", contact=None)
    assert (settings.device, settings.contact, settings.port) == ("c", "b", 1)


def test_model_drafts_are_for_reference_on_english_wikipedia_unless_set_otherwise(stored):
    stored("")
    wikis = ("https://en.m.wikipedia.org/wiki/Mill", None, "de.wikipedia.org")
    policies = [load_settings(wiki=wiki).model_text for wiki in wikis]
    assert policies == ["reference-only", "reference-only", "warn"]
    stored('model_text = "off"')
    assert load_settings().model_text == "off"


def test_model_text_is_set_for_each_wiki(stored):
    stored('[wikis."127.0.0.1:1"]\nmodel_text = "reference-only"')
    assert load_settings(wiki="http://127.0.0.1:1/w/api.php").model_text == "reference-only"
    assert load_settings(wiki="127.0.0.1:2").model_text == "warn"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('model_text = "yes"', "must be one of"),
        ("colour = 1", "no setting 'colour'"),
        ('port = "x"', "must be a number"),
        ("format_version = 2", "newer"),
        ('format_version = "1"', "format_version '1'; it must be a number"),
        ("wikis = 3", "wikis is 3; it must be a table"),
        ("queue = 0", "queue is '0'; it must be 1 or more"),
        ("port = 70000", "65535 or less"),
        ("= =", "Could not read"),
    ],
)
def test_bad_settings_name_the_cause(stored, content, cause):
    stored(content)
    with pytest.raises(InputError, match=cause):
        load_settings()


def test_a_mistyped_keyword_is_not_blamed_on_the_file():
    with pytest.raises(InputError, match=r"^There is no argument 'modle'"):
        load_settings(modle="rules")


def test_help_does_not_wait_for_pydantic():
    script = "import sys, wiki_assist.cli; assert 'pydantic' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
