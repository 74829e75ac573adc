"""The configuration file, checked against the families that are loaded."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, cast

from msgspec import field

from policies.engine.decoding import Walk
from policies.engine.family import Family
from policies.engine.findings import is_within
from policies.engine.object_rules import OBJECT_RULES
from policies.engine.settings import Config, Guard, Mode, RuleException
from policies.engine.text import did_you_mean, quoted
from policies.engine.times import end_of
from policies.engine.views import View

__all__ = ["Config", "ConfigError", "parse_config"]

# Rules that exist only in some runs (`check --crds`), so that one file can serve the server and the pipeline.
_OPTIONAL_PREFIXES = ("schema.",)


class ConfigError(ValueError):
    """Everything that is wrong with a configuration, one fault a line."""


class _Overrides(View, forbid_unknown_fields=True):
    groups: tuple[str, ...] | None = None


class _Exception(View, forbid_unknown_fields=True):
    rules: tuple[str, ...] = ()
    namespaces: tuple[str, ...] | None = None
    names: tuple[str, ...] | None = None
    mode: str | bool = "warn"
    until: str | None = None
    reason: str = ""


class _File(View, forbid_unknown_fields=True):
    # YAML reads a bare `off` as false and `on` as true.
    rules: dict[str, str | bool] = {}
    mutations: dict[str, str | bool] = {}
    families: dict[str, Any] = {}
    overrides: _Overrides = field(default_factory=_Overrides)
    previews: bool = True
    exceptions: tuple[_Exception, ...] = ()
    guard: Guard = field(default_factory=Guard)


def parse_config(document: object, families: Sequence[Family]) -> Config:
    walk = Walk()
    file = walk.convert(document, _File)
    by_name = {family.name: family for family in families}
    sections = {
        name: walk.convert(section, by_name[name].settings, f"families.{name}")
        for name, section in file.families.items()
        if name in by_name
    }
    modes = {key: "off" if mode is False else str(mode) for key, mode in file.rules.items()}
    switches = {
        key: {True: "on", False: "off"}.get(cast(bool, value), str(value)) for key, value in file.mutations.items()
    }
    policies = [policy for family in families for policy in family.policies]
    rule_ids = {rule.id for rule in (*OBJECT_RULES, *(rule for policy in policies for rule in policy.rules))}
    mutation_ids = {mutation.id for policy in policies for mutation in policy.mutations}
    errors = [
        *(f"{bad.field or 'the file'}: must be {bad.expected}, not {bad.found}" for bad in walk.mistyped),
        *(f"{bad.field}: unknown key{did_you_mean(bad.key, bad.known)}" for bad in walk.unknown),
        *_unknown("families", "family", (name for name in file.families if name not in by_name), by_name),
        *_unknown("rules", "rule", _unmatched(modes, rule_ids), rule_ids),
        *_unknown("mutations", "mutation", _unmatched(switches, mutation_ids), mutation_ids),
        *_outside("rules", modes, ("deny", "warn", "off")),
        *_outside("mutations", switches, ("on", "off")),
        *(f"families.{name}: {error}" for name, section in sections.items() for error in section.errors()),
        *(
            f"exceptions[{i}].{error}"
            for i, exception in enumerate(file.exceptions)
            # A value of the wrong type reads as absent, which would be reported a second time.
            if not any(is_within(bad.field, f"exceptions[{i}]") for bad in walk.mistyped)
            for error in _exception_errors(exception, rule_ids)
        ),
        *(f"guard.{key}: must not be negative" for key, limit in file.guard.limits.values() if limit < 0),
    ]
    if errors:
        raise ConfigError("\n".join(errors))
    return Config(
        modes=cast(dict[str, Mode], modes),
        mutations={key: switch == "on" for key, switch in switches.items()},
        families=sections,
        override_groups=file.overrides.groups,
        previews=file.previews,
        exceptions=tuple(map(_exception, file.exceptions)),
        guard=file.guard,
    )


def _exception_errors(exception: _Exception, rule_ids: Collection[str]) -> Iterator[str]:
    if not exception.rules:
        yield "rules: is required; list rule ids or globs"
    yield from _unknown("rules", "rule", _unmatched(exception.rules, rule_ids), rule_ids)
    if not exception.reason.strip():
        yield "reason: is required; say why the exception exists"
    if exception.mode not in ("warn", "off", False):
        yield f"mode: must be warn or off, not {quoted(exception.mode)}"
    if exception.until is not None and end_of(exception.until) is None:
        yield f"until: {quoted(exception.until)} is not a valid time; write 2030-01-31 or 2030-01-31T18:00:00Z"
    for key, globs in (("namespaces", exception.namespaces), ("names", exception.names)):
        if globs == ():
            yield f"{key}: an empty list matches nothing; leave it out to match everything"


def _exception(written: _Exception) -> RuleException:
    return RuleException(
        rules=written.rules,
        namespaces=written.namespaces or (),
        names=written.names or (),
        mode="warn" if written.mode == "warn" else "off",
        until=written.until or "",
        end=None if written.until is None else end_of(written.until),
        reason=written.reason,
    )


def _unmatched(globs: Iterable[str], ids: Collection[str]) -> Iterator[str]:
    for glob in globs:
        absent_today = any(
            glob.startswith(prefix) and not any(name.startswith(prefix) for name in ids)
            for prefix in _OPTIONAL_PREFIXES
        )
        if not absent_today and not any(fnmatchcase(name, glob) for name in ids):
            yield glob


def _unknown(section: str, noun: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
    for name in names:
        yield f"{section}: there is no {noun} {quoted(name)}{did_you_mean(name, known)}"


def _outside(section: str, values: Mapping[str, str], allowed: Sequence[str]) -> Iterator[str]:
    for key, value in values.items():
        if value not in allowed:
            yield f"{section}[{key}]: must be one of {', '.join(allowed)}, not {quoted(value)}"
