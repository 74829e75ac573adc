"""The value of `--feature-gates`, as component-base's `cli/flag/map_string_bool.go` reads it."""

import re
from typing import NamedTuple

from policies.kube import feature_gates
from policies.kube.golang import parse_bool

# The name and the value in a malformed item, such as `a=yes`, `"a=true"`, `a:true` or `a`.
_attempt = re.compile(r"""[\s"']*+([-\w./]++)["']*+(?:[\s=:"']++(\w*+)[\s"']*+)?""").fullmatch


class GateList(NamedTuple):
    # The last value of each name. A malformed item counts as it was meant, so that it hides no other fault.
    values: dict[str, bool]
    # Items without `=` or without a boolean after it. The process exits on any.
    malformed: list[str]
    # Names that are given both as true and as false.
    contradicted: list[str]


def is_gate_name(text: str) -> bool:
    return text != "" and all(char.isalnum() or char in "-_./" for char in text)


def parse_gates(text: str) -> GateList:
    values: dict[str, bool] = {}
    malformed: dict[str, None] = {}
    contradicted: dict[str, None] = {}
    meant: dict[str, bool] = {}
    for item, name, written in feature_gates.split(text):
        value = parse_bool(written or "")
        if value is None:
            malformed[item] = None
            attempt = _attempt(item)
            if attempt:
                meant[attempt[1]] = feature_gates.means_on(attempt[2] or "")
            continue
        if values.get(name, value) != value:
            contradicted[name] = None
        values[name] = value
    return GateList(meant | values, list(malformed), list(contradicted))
