"""Rules that the engine itself applies to every judged object."""

from policies.engine.decoding import Mistyped
from policies.engine.findings import Problem, Severity
from policies.engine.rules import Rule

# The deepest real manifests, CRDs that embed pod templates, nest about 50 levels.
# Twice this is still well under Python's recursion limit, which bounds everything that walks an object.
MOST_NESTING = 200
# etcd stores at most 1.5 MiB an object, which is about 140,000 values in the densest object that we judge.
MOST_VALUES = 150_000
# Smaller objects cannot reach that limit, and are not counted.
COUNTED_FROM_BYTES = 2 * MOST_VALUES


def _rule(rule_id: str, default: Severity, summary: str, upstream: str = "") -> Rule:
    return Rule(id=rule_id, default=default, summary=summary, upstream=upstream, check=lambda _: ())


FIELD_TYPE = _rule("object.field-type", "deny", "A field that a rule reads has a value of the wrong type.", "schema")
TOO_LARGE = _rule(
    "object.too-large",
    "deny",
    f"The object nests more than {MOST_NESTING} levels deep, "
    f"or the fields that rules read hold more than {MOST_VALUES:,} values.",
)
BAD_OVERRIDE = _rule("object.override", "warn", "The override annotation names no rule, or its end is no time.")
APPLY_ORDER = _rule(
    "object.apply-order",
    "warn",
    "With `check --base`: a change is valid as an end state, but is refused in whatever order its objects are applied.",
)
OBJECT_RULES = (FIELD_TYPE, TOO_LARGE, BAD_OVERRIDE, APPLY_ORDER)

TOO_DEEP = Problem("", f"the object nests more than {MOST_NESTING} levels deep, too deep to judge; flatten it", "deep")
TOO_MANY_VALUES = Problem("", f"the object holds more than {MOST_VALUES:,} values, too many to judge; split it")


def wrong_type(bad: Mistyped) -> Problem:
    quotable = bad.expected.startswith("a string") and isinstance(bad.value, bool | int | float)
    remedy = "; put it in quotes" if quotable else ""
    return Problem(bad.field, f"must be {bad.expected}, not {bad.found}{remedy}", bad.value)
