"""Puts pydantic's reports into words for the user."""

from pydantic import ValidationError

_MUST_BE = {
    "int_parsing": "a number",
    "int_type": "a number",
    "literal_error": "one of {expected}",
    "greater_than_equal": "{ge} or more",
    "less_than_equal": "{le} or less",
    "dict_type": "a table",
    "string_type": "text",
}


def first_problem(error: ValidationError) -> str:
    """Say in one clause which value is wrong, and what it should be."""
    problem = error.errors()[0]
    name = ".".join(map(str, problem["loc"]))
    if wanted := _MUST_BE.get(problem["type"]):
        value = repr(problem["input"])[:100]
        return f"{name} is {value}; it must be {wanted.format(**problem.get('ctx', {}))}"
    return f"{name}: {problem['msg']}" if name else problem["msg"]
