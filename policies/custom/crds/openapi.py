"""The OpenAPI part of a schema: jsonschema, with the keywords that Kubernetes reads in its own way."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import msgspec
from jsonschema import Draft4Validator, ValidationError, validators

from policies.custom.crds.definitions import Schema
from policies.custom.crds.nodes import ValuePath, spelled, step
from policies.custom.formats import example_if_malformed
from policies.custom.values import INT64, compiled_pattern
from policies.engine.text import counted, did_you_mean, listed, quoted

_Keyword = Callable[[Any, Any, Any, Any], Iterator[ValidationError]]

_TYPES = {
    "string": "a string",
    "boolean": "a boolean",
    "integer": "an integer",
    "number": "a number",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}
# By keyword, and by whether the bound is exclusive.
_BOUNDS = {
    ("minimum", False): "at least",
    ("minimum", True): "more than",
    ("maximum", False): "at most",
    ("maximum", True): "less than",
}
_COUNTS = {"Length": "character", "Items": "item", "Properties": "key"}
_ALTERNATIVES = {
    "anyOf": "fits none of the forms that the schema allows",
    "oneOf": "must fit exactly one of the forms that the schema allows",
    "not": "has a form that the schema forbids",
}

_holds_secrets = re.compile(
    r"(?i)passw|secret|token|credential|(api|access|private)_?key|userData|env\[.*value$"
).search
_has_user_info = re.compile(r"://[^/@]{1,500}@").search


class Violation(NamedTuple):
    path: ValuePath
    keyword: str
    message: str
    # For a missing field, the object that lacks it.
    value: Any


def _is_integer(_: object, value: Any) -> bool:
    return (type(value) is int or (type(value) is float and value.is_integer())) and int(value) in INT64


def _of_types(validator: Any, types: list[str], value: Any, schema: Any) -> Iterator[ValidationError]:
    if not (value is None and schema.get("nullable")) and not any(validator.is_type(value, name) for name in types):
        found = next(words for name, words in _TYPES.items() if validator.is_type(value, name))
        remedy = "; put it in quotes" if "string" in types and isinstance(value, int | float) else ""
        yield ValidationError(f"must be {' or '.join(_TYPES[name] for name in types)}, not {found}{remedy}")


def _type(validator: Any, name: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if name in _TYPES:
        yield from _of_types(validator, [name], value, schema)


def _int_or_string(validator: Any, _: bool, value: Any, schema: Any) -> Iterator[ValidationError]:
    return _of_types(validator, ["integer", "string"], value, schema)


def _pattern(_: Any, pattern: str, value: Any, __: Any) -> Iterator[ValidationError]:
    compiled = compiled_pattern(pattern) if isinstance(value, str) else None
    if compiled and not compiled.search(value):
        yield ValidationError(f"must match the pattern {quoted(pattern)}")


def _format(_: Any, name: str, value: Any, __: Any) -> Iterator[ValidationError]:
    example = example_if_malformed(value, name) if isinstance(value, str) else None
    if example:
        yield ValidationError(f"must have the format {name}, as in {example}")


def _multiple_of(validator: Any, factor: float, value: Any, _: Any) -> Iterator[ValidationError]:
    # By way of decimal text, or 0.3 would not be a multiple of 0.1.
    if factor and validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(factor)):
        yield ValidationError(f"must be a multiple of {factor}, not {quoted(value)}")


def _required(_: Any, names: list[str], value: Any, __: Any) -> Iterator[ValidationError]:
    for name in names if isinstance(value, dict) else ():
        if name not in value:
            yield ValidationError("is required by the schema; add it", path=[name])


def _unless_null(keyword: _Keyword) -> _Keyword:
    return lambda validator, option, value, schema: (
        iter(()) if value is None else keyword(validator, option, value, schema)
    )


_KEYWORDS: dict[str, Any] = {
    **{name: _unless_null(Draft4Validator.VALIDATORS[name]) for name in ("allOf", *_ALTERNATIVES)},
    "type": _type,
    "x-kubernetes-int-or-string": _int_or_string,
    "pattern": _pattern,
    "format": _format,
    "multipleOf": _multiple_of,
    "required": _required,
}
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft4Validator, _KEYWORDS, type_checker=Draft4Validator.TYPE_CHECKER.redefine("integer", _is_integer)
)


class OpenApi:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._validator = _Validator(msgspec.to_builtins(schema))

    def violations(self, document: Any) -> list[Violation]:
        """At most one for each field. A wrong type explains the others, and a list of choices says the most."""
        found: dict[ValuePath, Violation] = {}
        errors = [error for error in self._validator.iter_errors(document) if not _is_unknown_field(error)]
        for error in sorted(errors, key=lambda error: (not _is_about_type(error), error.validator != "enum")):
            path = self._path(error)
            if path not in found:
                keyword = "type" if _is_about_type(error) else error.validator
                found[path] = Violation(path, keyword, _message(error, _may_show(path, error.schema)), error.instance)
        return list(found.values())

    def _path(self, error: Any) -> ValuePath:
        path: ValuePath = ()
        schema = self._schema
        for key in error.absolute_path:
            path += (key if isinstance(key, int) else step(schema, key),)
            schema = (schema.items if isinstance(key, int) else schema.child(key)) or Schema()
        return path


def _is_about_type(error: Any) -> bool:
    return error.validator in ("type", "x-kubernetes-int-or-string")


def _is_unknown_field(error: Any) -> bool:
    return bool(error.validator == "additionalProperties")


def _may_show(path: ValuePath, schema: dict[str, Any]) -> bool:
    """False for what could be a credential or the value of an environment variable."""
    return schema.get("format") not in ("password", "byte") and not _holds_secrets(spelled(path))


def _message(error: Any, may_show: bool) -> str:
    keyword, wanted, value = error.validator, error.validator_value, error.instance
    # A URL can carry a password.
    subject = quoted(_shown(value)) if may_show and not _has_user_info(_shown(value)) else "the value"
    if keyword in ("pattern", "format"):
        return f"{subject} {error.message}"
    if keyword == "enum":
        choices = [_shown(choice) for choice in wanted]
        hint = did_you_mean(_shown(value), choices)
        return f"{subject} is not one of {listed(choices, 4 if hint else 10)}{hint}"
    if keyword in ("minimum", "maximum"):
        exclusive = bool(error.schema.get(f"exclusive{keyword.title()}"))
        return f"must be {_BOUNDS[keyword, exclusive]} {wanted}, not {value}"
    if keyword[3:] in _COUNTS:
        bound = "at least" if keyword.startswith("min") else "at most"
        return f"must have {bound} {counted(wanted, _COUNTS[keyword[3:]])}, not {len(value)}"
    if keyword in _ALTERNATIVES:
        forms = [wanted] if keyword == "not" else wanted
        fields = [" and ".join(form["required"]) for form in forms if "required" in form]
        return _ALTERNATIVES[keyword] + (f" (with {listed(fields)})" if fields else "")
    return str(error.message)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
