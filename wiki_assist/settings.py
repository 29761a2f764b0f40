"""Settings, from flags, then the environment, then one TOML file."""

import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import platformdirs

from wiki_assist.errors import InputError
from wiki_assist.text.files import read_text_file
from wiki_assist.wiki.address import WikiAddress

FORMAT_VERSION = 1
DEFAULT_WIKI = "en.wikipedia.org"
MODEL_TEXT_POLICIES = ("allow", "warn", "reference-only")
MODEL_TEXT_GUIDELINE = "https://en.wikipedia.org/wiki/WP:NEWLLM"
MODEL_TEXT_NOTICE = (
    "Model drafts are machine-written text, which English Wikipedia is reported to forbid in "
    "articles. Read your wiki's rule before you use one."
)
ENGINES = ("auto", "onnx", "torch")
ENVIRONMENT_PREFIX = "WIKI_ASSIST_"


@dataclass(frozen=True)
class Settings:
    wiki: str = DEFAULT_WIKI
    model: str = "t5pp"
    device: str = "auto"
    contact: str = ""
    model_text: str = "warn"
    host: str = "127.0.0.1"
    port: int = 7860
    engine: str = "auto"
    encoder: str = "google/siglip-base-patch16-224"
    cache: str = ""
    index: str = ""
    other_languages: int = 3
    queue: int = 64
    root_path: str = ""
    logins: str = ""

    def __post_init__(self) -> None:
        for name, choices in (("model_text", MODEL_TEXT_POLICIES), ("engine", ENGINES)):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} is {value!r}; it must be one of {', '.join(choices)}.")
        if self.queue < 1:
            raise InputError("queue must be 1 or more.")
        if not 0 < self.port < 2**16:
            raise InputError(f"port is {self.port}; it must be from 1 to 65535.")


def cache_folder(chosen: str = "") -> Path:
    chosen = chosen or os.environ.get(f"{ENVIRONMENT_PREFIX}CACHE", "")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("wiki-assist")


def index_folder(settings: Settings) -> Path:
    own = platformdirs.user_data_path("wiki-assist") / "index"
    return Path(settings.index).expanduser() if settings.index else own


def settings_file() -> Path:
    chosen = os.environ.get(f"{ENVIRONMENT_PREFIX}SETTINGS")
    return (
        Path(chosen) if chosen else platformdirs.user_config_path("wiki-assist") / "settings.toml"
    )


def load_settings(**given: str | int | None) -> Settings:
    """Values that are None are not given. A `[wikis."HOST"]` table applies to that wiki alone."""
    names = [setting.name for setting in fields(Settings)]
    environment = {n: v for n in names if (v := os.environ.get(ENVIRONMENT_PREFIX + n.upper()))}
    chosen = environment | {name: value for name, value in given.items() if value is not None}
    stored, by_wiki = _read_file(settings_file())
    wiki = WikiAddress.parse(str((stored | chosen).get("wiki", DEFAULT_WIKI)))
    for host, table in by_wiki.items():
        if WikiAddress.parse(host).host == wiki.host:
            stored |= table
    values: dict[str, Any] = {name: str(value) for name, value in (stored | chosen).items()}
    if unknown := values.keys() - names:
        raise InputError(f"{settings_file()}: there is no setting {min(unknown)!r}.")
    for name in values.keys() & {s.name for s in fields(Settings) if s.type is int}:
        if not values[name].isdecimal():
            raise InputError(f"{name} is {values[name]!r}; it must be a number.")
        values[name] = int(values[name])
    return Settings(**values)


def _read_file(path: Path) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    if not path.exists() and not os.environ.get(f"{ENVIRONMENT_PREFIX}SETTINGS"):
        return {}, {}
    try:
        stored = tomllib.loads(read_text_file(path))
        if stored.pop("format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise InputError(f"{path} is for a newer wiki-assist. Upgrade to use it.")
        return stored, {host: dict(table) for host, table in stored.pop("wikis", {}).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"Could not read the settings in {path}: {error}") from error
