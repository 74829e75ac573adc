"""What a change will do, to the objects that it names and to those that depend on them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec import Struct

from policies.engine.assumptions import assumed_namespace, placeholder_doubt
from policies.engine.batch import Batch, judge_stored
from policies.engine.change import Write
from policies.engine.decision import Crash, Decision
from policies.engine.family import Family
from policies.engine.findings import Finding
from policies.engine.forecasting import Outcome
from policies.engine.kinds import Kind, ObjectId
from policies.engine.manifest import Manifest
from policies.engine.predictions import Effect

_PARTLY_COMPARED = "the fields that the snapshot keeps are unchanged; give --base to compare the others"

# Wraps a long loop over manifests, so that the command line can show progress.
Track = Callable[[Collection[Manifest]], Iterable[Manifest]]


class Dependent(Struct, frozen=True):
    """An unchanged object whose findings change."""

    manifest: Manifest
    new: tuple[Finding, ...]
    resolved: tuple[Finding, ...]


class Plan(Struct, frozen=True, kw_only=True):
    # How many objects the change creates, alters or deletes.
    changed: int
    # Those that move something, with the greatest loss first.
    effects: tuple[Effect, ...]
    dependents: tuple[Dependent, ...]
    # The changed objects that cause none of the effects, by why: nothing moves, or usher has no model of the change.
    without_effect: tuple[ObjectId, ...]
    unmodelled: tuple[ObjectId, ...]
    # For each reason why effects may be missing, the changed objects that it concerns.
    unpredicted: dict[str, tuple[ObjectId, ...]]
    # The kinds from whose objects, or their absence, the predictors concluded.
    needed_kinds: frozenset[Kind]
    crashes: tuple[Crash, ...]


def plan(batch: Batch, track: Track = iter) -> Plan:
    outcomes = batch.forecast.outcomes()
    effects = sorted((effect for outcome in outcomes for effect in outcome.effects if effect.moves), key=_by_loss)
    causes = {cause for effect in effects for cause in effect.causes}
    writes = batch.change.writes
    unpredicted = _unpredicted(batch, outcomes, causes)
    accounted = causes.union(*unpredicted.values())
    quiet = {write.id: _is_modelled(write, outcomes) for write in writes if write.id not in accounted}
    crashes = [outcome.crash for outcome in outcomes if outcome.crash]
    dependents = tuple(_dependents(batch, track, crashes))
    return Plan(
        changed=len(writes) + len(batch.passed_over),
        effects=tuple(effects),
        dependents=dependents,
        without_effect=tuple(identity for identity, modelled in quiet.items() if modelled),
        unmodelled=(*(identity for identity, modelled in quiet.items() if not modelled), *batch.passed_over),
        unpredicted=unpredicted,
        needed_kinds=frozenset(kind for outcome in outcomes for kind in outcome.predictor.needs),
        crashes=tuple(crashes),
    )


def _unpredicted(
    batch: Batch, outcomes: Iterable[Outcome], causes: Collection[ObjectId]
) -> dict[str, tuple[ObjectId, ...]]:
    # Two predictors may give the same reason. The inner dictionaries are sets that keep their order.
    by_reason: defaultdict[str, dict[ObjectId, None]] = defaultdict(dict)
    for outcome in outcomes:
        concerned = [write for write in batch.change.writes if outcome.predictor.is_moved_by(write)]
        for gap in outcome.gaps:
            by_reason[gap] |= dict.fromkeys(write.id for write in concerned)
        for write in concerned:
            # An effect that it does cause is marked as uncertain already.
            if write.id not in causes and placeholder_doubt(write.request):
                by_reason["a placeholder is filled in later"][write.id] = None
            if _may_be_elsewhere(write, causes):
                by_reason[assumed_namespace(write.request)][write.id] = None
    if batch.partly_compared:
        by_reason[_PARTLY_COMPARED] = dict.fromkeys(batch.partly_compared)
    return {reason: tuple(objects) for reason, objects in by_reason.items()}


def _may_be_elsewhere(write: Write, causes: Collection[ObjectId]) -> bool:
    """Whether the deployer may put the object in another namespace than the assumed one.

    A stored object of that name confirms the assumption, unless its own namespace was only assumed too.
    """
    request = write.request
    is_unconfirmed = request.operation == "CREATE" or (request.old_namespace_assumed and write.id not in causes)
    return request.namespace_assumed and is_unconfirmed


def _by_loss(effect: Effect) -> tuple[bool, int, int, int, ObjectId, str]:
    """Of two equal losses, the one that leaves less is the greater."""
    moved = len(effect.gained) + len(effect.resized)
    lost = 0 if effect.latest.headline else len(effect.lost)
    left = len(effect.after.targets) if effect.after and lost else 0
    return effect.when == "later", -lost, left, -moved, effect.subject, effect.about


def _is_modelled(write: Write, outcomes: Iterable[Outcome]) -> bool:
    return any(not outcome.crash and outcome.predictor.models(write) for outcome in outcomes)


def _dependents(batch: Batch, track: Track, crashes: list[Crash]) -> Iterator[Dependent]:
    candidates: set[ObjectId] = set()
    for family in batch.engine.families:
        try:
            candidates.update(_candidates(family, batch))
        except Exception as error:
            crashes.append(Crash(f"the dependents of the family {family.name}", error))
    manifests = [
        batch.before[each] for each in sorted(candidates - batch.forecast.writes.keys()) if each in batch.before
    ]
    if not manifests:
        return

    def audit() -> list[Decision]:
        return [
            each.decision for each in judge_stored(batch.engine, track(manifests), batch.state, batch.now, details=())
        ]

    after = audit()
    with batch.change.undone():
        before = audit()
    for manifest, old, new in zip(manifests, before, after, strict=True):
        crashes += new.crashes or old.crashes
        gained, resolved = _beyond(new.findings, old.findings), _beyond(old.findings, new.findings)
        if gained or resolved:
            yield Dependent(manifest, gained, resolved)


def _candidates(family: Family, batch: Batch) -> Iterable[ObjectId]:
    change = batch.change
    if not change.exhaustive:
        if not change.writes:
            return ()
        if family.dependents:
            return family.dependents(change)
        # A policy for any kind may read the facts of every other family.
        if all(policy.kinds for policy in family.policies) and not change.writes_of(*(t.kind for t in family.tables)):
            return ()
    if not all(policy.kinds for policy in family.policies):
        return batch.before
    kinds = {(kind.group, kind.name) for policy in family.policies for kind in policy.kinds}
    return [identity for identity in batch.before if identity[:2] in kinds]


def _beyond(findings: Iterable[Finding], others: Collection[Finding]) -> tuple[Finding, ...]:
    """The findings that `others` lack. One that is only reworded, say with another count, is the same finding."""
    findings = list(findings)
    reworded = Counter((other.rule, other.field, other.severity) for other in others if other not in findings)
    beyond = []
    for finding in findings:
        if finding not in others:
            place = finding.rule, finding.field, finding.severity
            reworded[place] -= 1
            if reworded[place] < 0:
                beyond.append(finding)
    return tuple(beyond)
