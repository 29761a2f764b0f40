"""Settings, from flags, then the environment, then one TOML file."""

import os
import shutil
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import platformdirs
import tomlkit
from pydantic import BaseModel, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from wiki_assist.errors import InputError
from wiki_assist.formats import check_version, first_problem
from wiki_assist.text.files import read_text_file
from wiki_assist.text.summary_phrases import check_phrases
from wiki_assist.wiki.address import WikiAddress

Engine = Literal["auto", "onnx", "torch"]
ModelTextPolicy = Literal["allow", "warn", "reference-only", "off"]

FORMAT_VERSION = 1
DEFAULT_MODEL = "t5pp"
DEFAULT_ENCODER = "google/siglip-base-patch16-224"
DEFAULT_WIKI = "en.wikipedia.org"
MODEL_TEXT_GUIDELINE = "https://en.wikipedia.org/wiki/WP:NEWLLM"
MODEL_TEXT_NOTICE = (
    "Model drafts are machine-written text, which English Wikipedia prohibits in articles. "
    "Read your wiki's rule before you use one."
)
ENGINES = get_args(Engine)
ENVIRONMENT_PREFIX = "WIKI_ASSIST_"


class Settings(BaseSettings):
    """In the file, a `[wikis."HOST"]` table applies to that wiki alone."""

    model_config = SettingsConfigDict(
        frozen=True, env_prefix=ENVIRONMENT_PREFIX, env_ignore_empty=True
    )

    wiki: str = DEFAULT_WIKI
    model: str = DEFAULT_MODEL
    device: str = "auto"
    contact: str = ""
    model_text: ModelTextPolicy = "warn"
    """On English Wikipedia it is "reference-only", unless it is set."""
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=1, le=65535)] = 7860
    engine: Engine = "auto"
    encoder: str = DEFAULT_ENCODER
    cache: str = ""
    index: str = ""
    other_languages: Annotated[int, Field(ge=0)] = 3
    queue: Annotated[int, Field(ge=1)] = 64
    root_path: str = ""
    logins: str = ""
    summary: Annotated[dict[str, str], NoDecode] = {}
    """Phrases of the edit summary, in the place of those that are built in."""
    origins: str = ""
    work: str = ""

    @model_validator(mode="before")
    @classmethod
    def _over_the_file(cls, chosen: dict[str, Any]) -> dict[str, Any]:
        file = _read_file(settings_file())
        stored = dict(file.model_extra or {})
        wiki = WikiAddress.parse(str((stored | chosen).get("wiki", DEFAULT_WIKI)))
        for host, table in file.wikis.items():
            if WikiAddress.parse(host).host == wiki.host:
                stored |= table
        if unknown := stored.keys() - cls.model_fields:
            raise InputError(f"{settings_file()}: there is no setting {min(unknown)!r}.")
        if wiki.host == DEFAULT_WIKI:
            stored.setdefault("model_text", "reference-only")
        return {name: v if isinstance(v, dict) else str(v) for name, v in (stored | chosen).items()}


class _SettingsFile(BaseModel, extra="allow"):
    """Every other key is a setting for all wikis."""

    format_version: object = FORMAT_VERSION
    wikis: dict[str, dict[str, Any]] = {}


def cache_folder(chosen: str = "") -> Path:
    chosen = chosen or os.environ.get(f"{ENVIRONMENT_PREFIX}CACHE", "")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("wiki-assist")


def index_folder(settings: Settings) -> Path:
    own = platformdirs.user_data_path("wiki-assist") / "index"
    return Path(settings.index).expanduser() if settings.index else own


def work_file(settings: Settings) -> Path:
    own = platformdirs.user_data_path("wiki-assist") / "work.sqlite"
    return Path(settings.work).expanduser() if settings.work else own


def settings_file() -> Path:
    chosen = os.environ.get(f"{ENVIRONMENT_PREFIX}SETTINGS")
    return (
        Path(chosen) if chosen else platformdirs.user_config_path("wiki-assist") / "settings.toml"
    )


def load_settings(**given: str | int | None) -> Settings:
    """Combine the arguments that are not None with the environment and the settings file."""
    if unknown := given.keys() - (names := Settings.model_fields):
        raise InputError(f"There is no argument {min(unknown)!r}. Choose from {', '.join(names)}.")
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    try:
        settings = Settings(**chosen)
    except ValidationError as error:
        raise InputError(f"{first_problem(error)}.") from error
    check_phrases(settings.summary)
    return settings


def store_setting(name: str, value: str) -> None:
    """Write one setting for all wikis to the settings file. Its comments and order stay."""
    path = settings_file()
    try:
        document = tomlkit.parse(read_text_file(path) if path.exists() else "")
        document.setdefault("format_version", FORMAT_VERSION)
        document[name] = value
        write_privately(path, tomlkit.dumps(document))
    except (OSError, ValueError) as error:
        raise InputError(f"Could not keep {name} in {path}: {error}") from error


def write_privately(path: Path, text: str) -> None:
    """Replace a file, whole or not at all. A new one is for its owner's eyes alone."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    (partial := path.with_name(f"{path.name}.partial")).touch(0o600)
    if path.exists():
        shutil.copymode(path, partial)
    partial.write_text(text, "utf-8", newline="")
    partial.replace(path)


def _read_file(path: Path) -> _SettingsFile:
    if not path.exists() and not os.environ.get(f"{ENVIRONMENT_PREFIX}SETTINGS"):
        return _SettingsFile()
    try:
        file = _SettingsFile.model_validate(tomllib.loads(read_text_file(path)))
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Could not read the settings in {path}: {error}") from error
    check_version(file.format_version, FORMAT_VERSION, path)
    return file
