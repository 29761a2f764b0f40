"""The phrases that an edit summary is made of, in each language that is built in."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from wiki_assist.errors import InputError

MAX_PHRASE_CHARACTERS = 80
_BUILT_IN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
ENGLISH: dict[str, str] = _BUILT_IN["en"]


def phrases_for(language: str, own_phrases: Mapping[str, str]) -> dict[str, str]:
    """Give a language's phrases, else the English ones, with `own_phrases` in their places."""
    return {**_BUILT_IN.get(language.partition("-")[0], ENGLISH), **own_phrases}


def check_phrases(phrases: Mapping[str, str]) -> None:
    """Refuse a phrase that is unknown, too long, or would leave out what it has to say."""
    for key, phrase in phrases.items():
        if key not in ENGLISH:
            raise InputError(f"The summary has no phrase {key!r}. Set {', '.join(ENGLISH)}.")
        gaps = int("{}" in ENGLISH[key])
        for form in phrase.split("|"):
            if form.count("{}") != gaps or not 0 < len(form.strip()) <= MAX_PHRASE_CHARACTERS:
                raise InputError(
                    f"The summary's phrase {key!r} must be like {ENGLISH[key]!r}, "
                    f"with at most {MAX_PHRASE_CHARACTERS} characters."
                )
