"""The rules of `check --crds`."""

from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from policies.custom.crds.nodes import item_key, offending_value, spelled
from policies.custom.crds.review import SchemaReview
from policies.custom.formats import UNCHECKED_FORMATS, canonical
from policies.custom.unknowns import is_partial
from policies.custom.values import compiled_pattern
from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.text import listed, quoted

_DECLARED = Rules[SchemaReview]()
VERSION_RULES = Rules[SchemaReview]()


@VERSION_RULES.deny("schema.version", upstream="API server")
def version_not_served(review: SchemaReview) -> Problems:
    """The object's `apiVersion` names a version that its CRD does not serve."""
    request = review.request
    remedy = f"use {listed([f'{request.group}/{name}' for name in review.versions])}"
    message = f"the CRD does not serve {quoted(request.version)}, so the API server would not know this object"
    yield Problem("apiVersion", f"{message}; {remedy}" if review.versions else message, request.version)


@_DECLARED.deny("schema.unknown-field", upstream="kubectl's strict validation")
def unknown_field(review: SchemaReview) -> Problems:
    """A field that the CRD does not have. kubectl refuses it, and for other clients it is dropped."""
    for parent, name, meant in review.unknown_fields:
        path = (*parent.path, name)
        remedy = f'did you mean "{meant}"?' if meant else "remove it, or check its indentation"
        yield Problem(
            spelled(path), f"the schema has no such field, so it is refused or dropped; {remedy}", offending_value(path)
        )


@_DECLARED.deny("schema.type", upstream="schema")
def wrong_type(review: SchemaReview) -> Problems:
    """A value is not of the type that the CRD gives it."""
    return (problem for keyword, problem in review.openapi_problems() if keyword == "type")


@_DECLARED.deny("schema.required", upstream="schema")
def missing_field(review: SchemaReview) -> Problems:
    """A field that the CRD requires is absent, and has no default."""
    return (problem for keyword, problem in review.openapi_problems() if keyword == "required")


@_DECLARED.deny("schema.value", upstream="schema")
def invalid_value(review: SchemaReview) -> Iterator[Problem | Unchecked]:
    """A value is outside what the CRD allows: its choices, pattern, format, range, size or alternative forms."""
    yield from (problem for keyword, problem in review.openapi_problems() if keyword not in ("type", "required"))
    for path, schema, value, *_ in review.nodes:
        if isinstance(value, str) and schema.pattern and compiled_pattern(schema.pattern) is None:
            yield Unchecked(f"{spelled(path)}: RE2 cannot read the pattern {quoted(schema.pattern)}")
        if isinstance(value, str) and canonical(schema.format) in UNCHECKED_FORMATS:
            yield Unchecked(f"{spelled(path)}: usher does not check the format {schema.format}")


@_DECLARED.deny("schema.duplicate", upstream="schema")
def duplicate_item(review: SchemaReview) -> Problems:
    """A list that the CRD declares a set or a map holds an item or a key twice."""
    for path, schema, value, *_ in review.nodes:
        if schema.list_type not in ("set", "map") or not isinstance(value, list):
            continue
        keys = schema.list_map_keys if schema.list_type == "map" else ()
        first: dict[Hashable, int] = {}
        for i, item in enumerate(value):
            # An item without its keys has that fault instead.
            if keys and not (isinstance(item, dict) and all(key in item for key in keys)):
                continue
            earlier = first.setdefault(item_key(item, schema), i)
            if earlier != i:
                what = f"has the same {' and '.join(keys)} as" if keys else "repeats"
                message = f"{what} item {earlier}, which the schema forbids; remove or change one"
                yield Problem(spelled((*path, i)), message, offending_value(path, [item[key] for key in keys] or item))


@_DECLARED.deny("schema.validation", upstream="schema")
def failed_validation(review: SchemaReview) -> Iterator[Problem | Unchecked]:
    """A CEL rule of the CRD, in `x-kubernetes-validations`, does not hold."""
    return review.cel_outcomes(transitions=False)


@_DECLARED.deny("schema.transition", upstream="schema")
def failed_transition(review: SchemaReview) -> Iterator[Problem | Unchecked]:
    """A CEL rule of the CRD that compares with the stored object, such as one for an immutable field, does not hold."""
    return review.cel_outcomes(transitions=True)


# The API server forgives a fault in a value that an update leaves alone, but never that of a transition rule.
RULES = Rules[SchemaReview](
    replace(rule, restates_schema=True, ratchets=rule.check is not failed_transition) for rule in _DECLARED.rules
)
# A snapshot leaves fields out, and the API server has applied the schema to the stored object already.
RULES.when = lambda review: not is_partial(review)
VERSION_RULES.rules = [replace(rule, restates_schema=True, ratchets=False) for rule in VERSION_RULES.rules]
