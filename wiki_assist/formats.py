"""What every stored format shares: its version check, and plain words for what does not fit."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from wiki_assist.errors import AssistError, InputError

_MUST_BE = {
    "int_parsing": "a number",
    "int_type": "a number",
    "literal_error": "one of {expected}",
    "greater_than_equal": "{ge} or more",
    "less_than_equal": "{le} or less",
    "dict_type": "a table",
    "string_type": "text",
}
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
    try:
        content = dict(json.loads(path.read_text("utf-8-sig")))
        check_version(content.get("format_version"), newest, path, error_type)
        return TypeAdapter(record_type).validate_python(content)
    except ValidationError as error:
        raise error_type(f"Could not read {path}: {first_problem(error)}.") from error
    except (OSError, ValueError, TypeError) as error:
        raise error_type(f"Could not read {path}: {error}") from error


def first_problem(error: ValidationError) -> str:
    """Say in one clause which value is wrong, and what it should be."""
    problem = error.errors()[0]
    name = ".".join(map(str, problem["loc"]))
    if wanted := _MUST_BE.get(problem["type"]):
        value = repr(problem["input"])[:100]
        return f"{name} is {value}; it must be {wanted.format(**problem.get('ctx', {}))}"
    return f"{name}: {problem['msg']}" if name else problem["msg"]
