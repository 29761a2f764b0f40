"""The version check that every stored format passes, and reading a JSON file of one."""

import json
from pathlib import Path
from typing import TypeVar

from wiki_assist.errors import AssistError, InputError

Record = TypeVar("Record")


def check_version(
    found: object, newest: int, what: object, error_type: type[AssistError] = InputError
) -> None:
    """Refuse a `format_version` that is no whole number, or is later than `newest`."""
    if isinstance(found, bool) or not isinstance(found, int):
        raise error_type(
            f"{what} has the format_version {found!r}; it must be a number such as {newest}."
        )
    if found > newest:
        raise error_type(f"{what} was made by a newer wiki-assist. Upgrade to use it.")


def read_record(
    path: Path, record_type: type[Record], newest: int, error_type: type[AssistError] = InputError
) -> Record:
    """Read a versioned JSON file as a dataclass, and name the first key that does not fit."""
    from pydantic import TypeAdapter, ValidationError  # slow to import, and `--help` needs none

    from wiki_assist.validation import first_problem

    try:
        content = dict(json.loads(path.read_text("utf-8-sig")))
        check_version(content.get("format_version"), newest, path, error_type)
        return TypeAdapter(record_type).validate_python(content)
    except ValidationError as error:
        raise error_type(f"Could not read {path}: {first_problem(error)}.") from error
    except (OSError, ValueError, TypeError) as error:
        raise error_type(f"Could not read {path}: {error}") from error
