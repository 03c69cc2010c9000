"""Filling a schema from a document, with pydantic's complaints turned into one plain message."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from harness.errors import ClaimError, KeyPath, unknown

Schema = TypeVar("Schema", bound=BaseModel)
_SHAPES = {
    "model_type": "keys and values",
    "dict_type": "keys and values",
    "tuple_type": "a list",
    "list_type": "a list",
    "string_type": "text",
    "float_parsing": "a number",
    "float_type": "a number",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
    "string_pattern_mismatch": "letters, digits, '-', '_' and '.' only",
}


def parse(schema: type[Schema], data: Any, at: KeyPath = ()) -> Schema:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        place = (*at, *first["loc"])
        if first["type"] == "unknown_key":
            raise ClaimError(first["msg"], (*place, first["ctx"]["key"])) from None
        # The keys that take one of several words or something else take a number.
        mixed = bool(place) and str(place[-1]).startswith("literal[")
        raise ClaimError(_message(first, place) + " A number will do too." * mixed, place) from None


def _message(error: ErrorDetails, place: KeyPath) -> str:
    keys = [step for step in place if isinstance(step, str) and re.fullmatch(r"[\w.-]+", step)]
    key = next((key for key in reversed(keys) if key not in ("in", "columns")), "the file")
    found = error["input"]
    match error["type"]:
        case "missing" if isinstance(place[-1], int):
            return f"`{key}` has too few entries."
        case "missing":
            return f"The key `{key}` is missing."
        case "value_error":
            return f"{str(error['ctx']['error']).rstrip('.')}."
        case "literal_error" if isinstance(found, str):
            return unknown(key, found, re.findall(r"'(.*?)'", error["ctx"]["expected"]))
        case kind if kind in _SHAPES:
            return f"`{key}` takes {_SHAPES[kind]}, not {_shown(found)}."
    return f"`{key}`: {error['msg']}. Found {_shown(found)}."


def _shown(found: Any) -> str:
    if isinstance(found, dict):
        return "keys and values"
    if isinstance(found, list):
        return f"a list of {len(found)}"
    return "an empty value" if found is None else f"'{str(found)[:60]}'"
