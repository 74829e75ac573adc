"""The configuration as a value. `config.py` reads it from a file."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Literal, Protocol, TypeVar

from msgspec import Struct, field

from policies.engine.predictions import CLUSTERS, NODE_CLAIMS, NODES
from policies.engine.text import listed, quoted
from policies.engine.views import View

Mode = Literal["deny", "warn", "off"]
T = TypeVar("T")


class Settings(View, forbid_unknown_fields=True):
    """A family's section of the configuration file. Subclass it to add keys."""

    enabled: bool = True

    def errors(self) -> list[str]:
        """What is wrong with the values, beyond their types."""
        return []


S = TypeVar("S", bound=Settings)


class Guard(View, forbid_unknown_fields=True):
    """The most that one write may take from one subject."""

    clusters_lost: int | None = None
    nodes_replaced: int | None = None
    nodes_lost: int | None = None

    @property
    def limits(self) -> dict[str, tuple[str, int]]:
        """The key and the value of each limit that is set, by what the predictions that it limits are about."""
        every = (
            (CLUSTERS, "clustersLost", self.clusters_lost),
            (NODE_CLAIMS, "nodesReplaced", self.nodes_replaced),
            (NODES, "nodesLost", self.nodes_lost),
        )
        return {about: (key, limit) for about, key, limit in every if limit is not None}


class RuleException(Struct, frozen=True, kw_only=True):
    """One entry of `exceptions`. Each list holds globs, and an empty one matches everything."""

    rules: tuple[str, ...]
    namespaces: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    mode: Literal["warn", "off"] = "warn"
    reason: str
    # The end as it was written, and in seconds since the epoch.
    until: str = ""
    end: float | None = None

    def has_expired(self, now: float) -> bool:
        return self.end is not None and now >= self.end

    def covers(self, rule_id: str, namespace: str | None, name: str) -> bool:
        """A namespace of None is unknown, and could be any."""
        in_namespace = namespace is None or _matches(self.namespaces, namespace)
        return in_namespace and _matches(self.rules, rule_id) and _matches(self.names, name)

    def __str__(self) -> str:
        return f"the exception for {listed(self.rules, 3)} ({quoted(self.reason)})"


class _Named(Protocol):
    @property
    def name(self) -> str: ...


class Config(Struct, frozen=True, kw_only=True):
    modes: Mapping[str, Mode] = {}
    mutations: Mapping[str, bool] = {}
    families: Mapping[str, Settings] = {}
    # Who may use the override annotation. None is everyone.
    override_groups: tuple[str, ...] | None = None
    previews: bool = True
    exceptions: tuple[RuleException, ...] = ()
    guard: Guard = field(default_factory=Guard)

    def mode(self, rule_id: str, default: Mode) -> Mode:
        return _most_specific(self.modes, rule_id, default)

    def mutates(self, mutation_id: str) -> bool:
        return _most_specific(self.mutations, mutation_id, True)

    def enables(self, family: _Named) -> bool:
        return family.name not in self.families or self.families[family.name].enabled

    def settings(self, settings: type[S]) -> S:
        """The section of the family that declares this type."""
        for section in self.families.values():
            if type(section) is settings:
                return section
        return settings()

    def expired_exceptions(self, now: float) -> list[RuleException]:
        return [exception for exception in self.exceptions if exception.has_expired(now)]


def _matches(globs: Iterable[str], text: str) -> bool:
    return not globs or any(fnmatchcase(text, glob) for glob in globs)


def _most_specific(settings: Mapping[str, T], name: str, default: T) -> T:
    """An exact id beats a glob, and a longer glob beats a shorter one, so the order of keys never matters."""
    if name in settings:
        return settings[name]
    matching = [glob for glob in settings if fnmatchcase(name, glob)]
    return settings[max(matching, key=lambda glob: (len(glob), glob))] if matching else default
