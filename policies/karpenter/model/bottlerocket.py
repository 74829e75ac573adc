"""Bottlerocket's TOML user data, as the AWS provider decodes it and writes it out again.

It follows `bottlerocket.go` and `bottlerocketsettings.go` in `pkg/providers/amifamily/bootstrap/`. Their decoder
matches the keys that it knows in any case.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from policies.engine import Unchecked
from policies.engine.budget import Budget
from policies.engine.views import Document

_STEPS_PER_CHARACTER = 25
# tomllib takes time and memory that are quadratic in the parts of a dotted key.
_MOST_DOTS_IN_A_LINE = 200

_position = re.compile(r"\(at (?:line ([0-9]+), column ([0-9]+)|[^()]*)\)$").search
_opens_inline_table = re.compile(r"=[ \t]*\{").search
_hex_digits = re.compile(r"[0-9a-fA-F]{2}").match
_looks_like_kubelet_spelling = re.compile(r"_|[a-z][A-Z]").search


class NotToml(NamedTuple):
    # Such as "(at line 1, column 3)". The parser's own message could quote the text.
    position: str
    # The parser reads TOML 1.0, and stopped at something that TOML 1.1 allows. So does go-toml from 2.4.0.
    may_be_newer: bool = False


class _TomlType(NamedTuple):
    name: str
    fits: Callable[[Any], bool]
    # The type of each value, if this is a table.
    of_values: "_TomlType | None" = None


def _is_list_of_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _table_of(values: _TomlType) -> _TomlType:
    return _TomlType("a table", lambda value: isinstance(value, dict), values)


_INTEGER = _TomlType("an integer", lambda value: type(value) is int)
_BOOLEAN = _TomlType("a boolean", lambda value: isinstance(value, bool))
_STRING = _TomlType("a string", lambda value: isinstance(value, str))
_STRINGS = _TomlType("an array of strings", _is_list_of_strings)

# The keys of `settings.kubernetes` whose types have not changed since 1.0.
_TYPES = {
    **dict.fromkeys(("max-pods", "pod-pids-limit", "container-log-max-files"), _INTEGER),
    **{f"{user}-{limit}": _INTEGER for user in ("registry", "event", "kube-api") for limit in ("qps", "burst")},
    **dict.fromkeys(("server-tls-bootstrap", "cpu-cfs-quota-enforced", "seccomp-default"), _BOOLEAN),
    **dict.fromkeys(("cluster-dns-ip", "container-log-max-size"), _STRING),
    **dict.fromkeys(("image-gc-high-threshold-percent", "image-gc-low-threshold-percent"), _STRING),
    **dict.fromkeys(("shutdown-grace-period", "shutdown-grace-period-for-critical-pods"), _STRING),
    **dict.fromkeys(("node-labels", "eviction-hard", "kube-reserved", "system-reserved"), _table_of(_STRING)),
    "allowed-unsafe-sysctls": _STRINGS,
    "node-taints": _table_of(_STRINGS),
}


class WrongType(NamedTuple):
    # The keys below `settings.kubernetes`.
    keys: tuple[str, ...]
    wanted: str
    # The value is a table, as an unquoted key with a dot makes it.
    is_nested: bool = False


def parse_toml(text: str, work: Budget) -> Document | NotToml | Unchecked:
    import tomllib

    work.spend(len(text) * _STEPS_PER_CHARACTER)
    dots = [line.count(".") for line in text.split("\n")]
    if max(dots) > _MOST_DOTS_IN_A_LINE:
        return Unchecked(f"userData has a line with more than {_MOST_DOTS_IN_A_LINE} dots, too many to read as TOML")
    # Each key is also looked up through every part of the name of its table.
    work.spend((sum(count * count for count in dots) + max(dots) * len(dots)) * 4)
    try:
        return tomllib.loads(text)
    except RecursionError:
        return Unchecked("userData nests too deeply to be read as TOML")
    except ValueError as error:
        position = _position(str(error))
        if position is None:
            return NotToml("")
        written, line, column = position[0], position[1], position[2]
        return NotToml(written, bool(line) and _is_newer_syntax(text, int(line), int(column)))


def _is_newer_syntax(text: str, line: int, column: int) -> bool:
    """TOML 1.1 adds two escapes, and lets an inline table span lines and end in a comma."""
    rest = text.replace("\r\n", "\n").split("\n", line - 1)[-1]
    before, after = rest[: column - 1], rest[column - 1 :]
    if before.endswith("\\e") or (before.endswith("\\x") and _hex_digits(after)):
        return True
    spans_lines = after.startswith(("\n", "#")) and "}" in after and before.count("{") > before.count("}")
    ends_in_comma = after.startswith("}") and before.rstrip().endswith(",")
    return bool(_opens_inline_table(before)) and (spans_lines or ends_in_comma)


def kubernetes_settings(document: Document) -> Iterator[tuple[str, Any]]:
    """The keys and values of `settings.kubernetes`."""
    for settings in _tables_named("settings", document):
        for kubernetes in _tables_named("kubernetes", settings):
            yield from kubernetes.items()


def wrong_types(key: str, value: Any) -> Iterator[WrongType]:
    """What the provider cannot decode in one entry of `settings.kubernetes`."""
    wanted = _TYPES.get(key.lower())
    if wanted and not wanted.fits(value):
        yield WrongType((key,), wanted.name)
    elif wanted and wanted.of_values:
        for name, inner in value.items():
            if not wanted.of_values.fits(inner):
                yield WrongType((key, name), wanted.of_values.name, is_nested=isinstance(inner, dict))


def is_dropped(key: str) -> bool:
    """The known keys of `settings.kubernetes` grow with each release, but none has `_` or camel case."""
    return key.lower() not in _TYPES and _looks_like_kubelet_spelling(key) is not None


def _tables_named(name: str, table: Document) -> Iterator[Document]:
    return (value for key, value in table.items() if key.lower() == name and isinstance(value, dict))
