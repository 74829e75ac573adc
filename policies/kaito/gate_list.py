"""The value of `--feature-gates`, as component-base's `MapStringBool` reads it."""

from typing import NamedTuple

from policies.kube.golang import parse_bool, trim_space


class GateList(NamedTuple):
    # The last value of each name.
    values: dict[str, bool]
    # Items without `=` or without a boolean after it. The process exits on any.
    malformed: list[str]
    # The names before the `=` of those items.
    unsure: list[str]
    # Names that are given both as true and as false.
    contradicted: list[str]


def parse_gates(text: str) -> GateList:
    values: dict[str, bool] = {}
    malformed: dict[str, str] = {}
    contradicted: dict[str, None] = {}
    for item in filter(None, text.split(",")):
        name, equals, written = item.partition("=")
        name, value = trim_space(name), parse_bool(trim_space(written))
        if value is None:
            malformed[item] = name if equals else ""
            continue
        if values.get(name, value) != value:
            contradicted[name] = None
        values[name] = value
    return GateList(values, list(malformed), list(malformed.values()), list(contradicted))
