"""What the scheduler makes of changes to MemberClusters, after `scheduler/watchers/membercluster/watcher.go`."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto

from msgspec.structs import replace

from policies.engine import lazy
from policies.engine.budget import Budget
from policies.fleet.model.filters import CycleFailure, label_filters, with_text
from policies.fleet.model.members import NAME_LABEL, Fleet, Member
from policies.fleet.model.properties import RESOURCE_PREFIX
from policies.fleet.model.scheduler import Scheduler
from policies.fleet.model.terms import ParsedPolicy
from policies.fleet.views import PICK_FIXED, PICK_N
from policies.kube.filters import passing

_STEPS_PER_LOOK = 120

# A cluster before and after. None stands for no cluster.
MemberVersions = tuple[Member | None, Member | None]


class Aspect(Enum):
    """What a policy can see of a cluster."""

    PASSES_FILTERS = auto()
    FAILS_THE_CYCLE = auto()
    REPORTS_PROPERTY = auto()
    PREFERRED = auto()
    SORTED_VALUE = auto()
    DOMAIN = auto()


class FleetChange:
    """The fleet before and after, and by name the clusters that differ."""

    def __init__(self, before: Fleet, after: Fleet, changed: Mapping[str, MemberVersions]) -> None:
        self.before = before
        self.after = after
        self.changed = changed
        self._old = [old for old, _ in changed.values() if old]
        self._new = [new for _, new in changed.values() if new]

    @lazy
    def gone(self) -> frozenset[str]:
        """When a cluster is gone, the scheduler runs every placement."""
        return frozenset(name for name, (_, new) in self.changed.items() if new is None)

    @lazy
    def coming_or_going(self) -> frozenset[str]:
        """The clusters that can hold a binding on only one side of the change."""
        return self.before.staying ^ self.after.staying

    @lazy
    def unchanged(self) -> list[Member]:
        return [member for member in self.after.members if member.name not in self.changed]

    @lazy
    def promising(self) -> frozenset[str]:
        """The clusters whose change makes the scheduler run every PickAll, and every placement that lacks a cluster."""
        return frozenset(name for name, (old, new) in self.changed.items() if new and self._is_promising(old, new))

    def _is_promising(self, old: Member | None, new: Member) -> bool:
        if new.leaving:
            return False
        if self.after.eligible([new]) and not (old and self.after.eligible([old])):
            return True
        if old is None:
            # A cluster is created without a status, so whatever it reports comes as an update.
            return bool(new.values or new.texts or new.namespaces)
        return _reported(old) != _reported(new) or not set(old.taints) <= set(new.taints)

    @lazy
    def _relabelled_keys(self) -> set[str] | None:
        """The label keys that differ, if nothing else does. Most policies read none of them."""
        keys: set[str] = set()
        for old, new in self.changed.values():
            if old is None or new is None or replace(old, labels=new.labels) != new:
                return None
            if self.before.why_ineligible(old) != self.after.why_ineligible(new):
                return None
            keys.update(key for key, _ in old.labels.items() ^ new.labels.items())
        return keys

    def differences(self, parsed: ParsedPolicy, budget: Budget) -> set[tuple[str, Aspect]]:
        """The clusters that look different to this policy, and in what. It reads only the changed clusters."""
        if not self.changed:
            return set()
        parts = 1 + parsed.required_parts + parsed.preferred_parts + len(parsed.constraints)
        budget.spend(_STEPS_PER_LOOK * len(self.changed) * parts)
        if self._relabelled_keys is not None and self._relabelled_keys.isdisjoint(parsed.label_keys):
            return set()
        old = set(_seen_by(Scheduler(parsed, self.before, budget), self._old))
        new = set(_seen_by(Scheduler(parsed, self.after, budget), self._new))
        return {(name, aspect) for name, aspect, _ in old ^ new}


def _reported(member: Member) -> tuple[object, ...]:
    """The watcher compares resources by value, and other properties as text."""
    labels = {key: value for key, value in member.labels.items() if key != NAME_LABEL}
    spellings = {name: text for name, text in member.spellings.items() if not name.startswith(RESOURCE_PREFIX)}
    return labels, member.values, spellings, member.texts, member.namespaces


def _seen_by(scheduler: Scheduler, members: Sequence[Member]) -> Iterator[tuple[str, Aspect, object]]:
    parsed = scheduler.parsed
    if parsed.policy.type == PICK_FIXED:
        members = [member for member in members if member.name in (parsed.policy.cluster_names or ())]
    if not members:
        return
    failures: list[CycleFailure] = []
    yield from ((member.name, Aspect.PASSES_FILTERS, None) for member in scheduler.passing(members, failures))
    yield from ((member.name, Aspect.FAILS_THE_CYCLE, each.path) for each in failures for member in each.members)
    for name, _ in parsed.property_uses:
        yield from ((member.name, Aspect.REPORTS_PROPERTY, name) for member in members if member.reports(name))
    for constraint in parsed.constraints:
        key = constraint.topology_key
        yield from ((each.name, Aspect.DOMAIN, (key, each.labels[key])) for each in members if key in each.labels)
    for term in parsed.preferred if parsed.policy.type == PICK_N else ():
        if term.labels_parse:
            yield from ((member.name, Aspect.PREFERRED, term.path) for member in passing(label_filters(term), members))
        if term.sorter:
            name = term.sorter.name
            yield from ((member.name, Aspect.SORTED_VALUE, (name, member.spellings.get(name))) for member in members)
            yield from ((member.name, Aspect.FAILS_THE_CYCLE, term.path) for member in with_text(name, members))
