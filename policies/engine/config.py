"""The configuration file, checked against the families that are loaded."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, Literal, TypeVar, cast

from msgspec import Struct, field

from policies.engine.decoding import Walk
from policies.engine.family import Family, Settings
from policies.engine.object_rules import OBJECT_RULES
from policies.engine.rules import Rule
from policies.engine.text import did_you_mean, quoted
from policies.engine.views import View

Mode = Literal["deny", "warn", "off"]
S = TypeVar("S", bound=Settings)
T = TypeVar("T")

# Rules that exist only in some runs (`check --crds`), so that one file can serve the server and the pipeline.
_OPTIONAL_PREFIXES = ("schema.",)


class ConfigError(ValueError):
    """Everything that is wrong with a configuration, one fault a line."""


class _Overrides(View, forbid_unknown_fields=True):
    groups: tuple[str, ...] | None = None


class _File(View, forbid_unknown_fields=True):
    # YAML reads a bare `off` as false and `on` as true.
    rules: dict[str, str | bool] = {}
    mutations: dict[str, str | bool] = {}
    families: dict[str, Any] = {}
    overrides: _Overrides = field(default_factory=_Overrides)
    previews: bool = True


class Config(Struct, frozen=True, kw_only=True):
    modes: Mapping[str, Mode] = {}
    mutations: Mapping[str, bool] = {}
    families: Mapping[str, Settings] = {}
    # Who may use the override annotation. None is everyone.
    override_groups: tuple[str, ...] | None = None
    previews: bool = True

    def mode(self, rule: Rule) -> Mode:
        return _most_specific(self.modes, rule.id, rule.default)

    def mutates(self, mutation_id: str) -> bool:
        return _most_specific(self.mutations, mutation_id, True)

    def enables(self, family: Family) -> bool:
        return family.name not in self.families or self.families[family.name].enabled

    def settings(self, settings: type[S]) -> S:
        """The section of the family that declares this type."""
        for section in self.families.values():
            if type(section) is settings:
                return section
        return settings()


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
    ]
    if errors:
        raise ConfigError("\n".join(errors))
    return Config(
        modes=cast(dict[str, Mode], modes),
        mutations={key: switch == "on" for key, switch in switches.items()},
        families=sections,
        override_groups=file.overrides.groups,
        previews=file.previews,
    )


def _most_specific(settings: Mapping[str, T], name: str, default: T) -> T:
    """An exact id beats a glob, and a longer glob beats a shorter one, so the order of keys never matters."""
    if name in settings:
        return settings[name]
    matching = [glob for glob in settings if fnmatchcase(name, glob)]
    return settings[max(matching, key=lambda glob: (len(glob), glob))] if matching else default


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
