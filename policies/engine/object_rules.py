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
BAD_OVERRIDE = _rule(
    "object.override",
    "warn",
    "The override annotation names an unknown rule, or its end is not a valid time. "
    "The audit also reports an override that has ended or no longer lowers anything.",
)
APPLY_ORDER = _rule(
    "object.apply-order",
    "warn",
    "With `--base`, `--state` or `--cluster`: a change is valid as an end state, "
    "but the unchanged cluster refuses one of its writes. "
    "That stops Flux and `kubectl diff`, which dry-run every object first.",
)
TOO_WIDE = _rule(
    "change.too-wide",
    "deny",
    "A write takes more clusters, NodeClaims or Nodes from one subject than `guard` in the configuration allows.",
)
LOSES_EVERYTHING = _rule(
    "change.loses-everything", "warn", "An update leaves a running workload or placement on no cluster."
)
OBJECT_RULES = (FIELD_TYPE, TOO_LARGE, BAD_OVERRIDE, APPLY_ORDER, TOO_WIDE, LOSES_EVERYTHING)

TOO_DEEP = Problem("", f"the object nests more than {MOST_NESTING} levels deep, too deep to judge; flatten it", "deep")
TOO_MANY_VALUES = Problem("", f"the object holds more than {MOST_VALUES:,} values, too many to judge; split it")


def wrong_type(bad: Mistyped) -> Problem:
    quotable = bad.expected.startswith("a string") and isinstance(bad.value, bool | int | float)
    remedy = "; put it in quotes" if quotable else ""
    return Problem(bad.field, f"must be {bad.expected}, not {bad.found}{remedy}", bad.value)
