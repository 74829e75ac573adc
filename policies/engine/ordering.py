"""Finds a change that is valid as an end state, but that admission refuses on the way there."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from policies.engine.batch import Batch, Judged
from policies.engine.decision import Decision
from policies.engine.engine import Engine
from policies.engine.findings import Finding, Problem
from policies.engine.kinds import Ref
from policies.engine.object_rules import APPLY_ORDER
from policies.engine.overrides import OVERRIDE
from policies.engine.request import Request
from policies.engine.state import State
from policies.engine.text import listed, quoted

Writes = dict[Ref, Request]
Refused = dict[Ref, Decision]

# Trying every order is exponential. A write that passes seldom blocks another, so a few fresh starts find the order.
_MOST_STARTS = 8

_canonical = msgspec.json.Encoder(order="deterministic").encode


class _Step(NamedTuple):
    """A write of the first of two commits."""

    request: Request
    # If it is only a part of the object's change: the list items that it drops, which the change drops anyway.
    items: list[str]

    def described(self, ref: Ref) -> str:
        if self.items:
            return f"drop {listed(self.items, 3)} from {ref}"
        return f"{self.request.operation.lower()} {ref}"


def with_apply_order(batch: Batch, results: Sequence[Judged]) -> list[Judged]:
    """The results, with a finding on each write that the cluster refuses on the way to the end state."""
    engine = batch.engine
    if engine.config.mode(APPLY_ORDER.id, APPLY_ORDER.default) == "off":
        return list(results)
    by_ref = {Ref(r.manifest.kind, r.manifest.key): r for r in results if r.manifest.kind and r.manifest.key[1]}
    denied = {ref for ref, result in by_ref.items() if result.decision.denied}
    writes = {ref: r.request for ref, r in by_ref.items() if ref.id in batch.forecast.writes and ref not in denied}
    if len(writes) < 2:
        return list(results)
    with batch.change.undone():
        problems = _problems(engine, batch.state, writes, denied)
    rejudged = {
        id(by_ref[ref]): batch.judge_again(by_ref[ref], [(APPLY_ORDER, each)]) for ref, each in problems.items()
    }
    return [rejudged.get(id(result), result) for result in results]


def _problems(engine: Engine, state: State, writes: Writes, denied: set[Ref]) -> dict[Ref, Problem]:
    """`state` is that before the change. The `denied` writes have to be mended, whatever the order."""
    at_first = {ref: engine.validate(request, state, details=()) for ref, request in writes.items()}
    # A deployer prunes last and without a dry run, so a deletion that is refused only at first does no harm.
    in_dry_run = {ref: each for ref, each in at_first.items() if each.denied and writes[ref].object}
    stuck = _refused_in_any_order(engine, state, writes) if any(each.denied for each in at_first.values()) else {}
    refused = {ref: each for ref, each in (in_dry_run | stuck).items() if denied.isdisjoint(each.rests_on)}
    too_early = dict(_deleted_too_early({ref: each for ref, each in at_first.items() if ref not in refused}, writes))
    if not refused:
        return too_early
    lists = {_denial(decision).field.partition("[")[0] for decision in refused.values()}
    blockers = {other for decision in refused.values() for other in decision.rests_on if other in writes}
    first = {ref: _Step(writes[ref], []) for ref in blockers - refused.keys()}
    first |= {ref: step for ref in refused if (step := _dropping_step(writes[ref], lists))}
    if not _passes_in_two_steps(engine, state, writes, first):
        first = {}
    return too_early | {
        ref: Problem(_denial(decision).field, _advice(ref, decision, first, is_stuck=ref in stuck))
        for ref, decision in refused.items()
    }


def _deleted_too_early(at_first: Refused, writes: Writes) -> Iterator[tuple[Ref, Problem]]:
    """The deletions that must wait for one of another kind, as a NodeClass waits for its NodePool."""
    deleted = {ref for ref, request in writes.items() if not request.object}
    for ref, decision in at_first.items():
        others = [str(other) for other in decision.rests_on if other in deleted and other.kind != ref.kind]
        if decision.denied and others:
            denial = _denial(decision)
            message = f"{denial.rule} refuses this until {listed(others, 2)} is gone; delete that first, or retry"
            yield ref, Problem(denial.field, message)


def _refused_in_any_order(engine: Engine, state: State, writes: Writes) -> Refused:
    """Nothing if some order passes. The state is left as it was."""
    order = list(writes)
    outcomes: list[Refused] = []
    for _ in range(_MOST_STARTS):
        refused = _apply(engine, state, writes, order)
        for ref, request in writes.items():
            state.put(ref, request.old_object)
        if not refused:
            return {}
        if any(refused.keys() == earlier.keys() for earlier in outcomes):
            break
        outcomes.append(refused)
        order.sort(key=lambda ref: ref not in refused)
    return min(outcomes, key=len)


def _apply(engine: Engine, state: State, writes: Writes, order: Iterable[Ref]) -> Refused:
    """Write one object after another as a deployer that retries would, until none of the rest passes."""
    refused: Refused = {}
    waiting: defaultdict[Ref, list[Ref]] = defaultdict(list)
    queue = deque(order)
    while queue:
        progress = False
        while queue:
            ref = queue.popleft()
            decision = engine.validate(writes[ref], state, details=())
            if decision.denied:
                refused[ref] = decision
                for blocker in decision.rests_on:
                    waiting[blocker].append(ref)
                continue
            state.put(ref, writes[ref].object)
            progress = True
            # Retrying those that waited for it at once keeps a long chain linear.
            queue.extendleft(other for other in waiting.pop(ref, ()) if refused.pop(other, None))
        if progress:
            queue.extend(refused)
            refused.clear()
    return refused


def _passes_in_two_steps(engine: Engine, state: State, writes: Writes, steps: dict[Ref, _Step]) -> bool:
    """Whether both commits pass, each with a dry run of all its objects against the cluster before it."""
    first = {ref: step.request for ref, step in steps.items()}
    if not first or not _passes(engine, state, first):
        return False
    second = {ref: request for ref, request in writes.items() if first.get(ref) is not request}
    second |= {ref: msgspec.structs.replace(second[ref], old_object=first[ref].object) for ref in first.keys() & second}
    with state.assuming({ref: request.object for ref, request in first.items()}):
        return _passes(engine, state, second)


def _passes(engine: Engine, state: State, writes: Writes) -> bool:
    dry_runs = (engine.validate(request, state, details=()) for request in writes.values() if request.object)
    return not any(decision.denied for decision in dry_runs) and not _refused_in_any_order(engine, state, writes)


def _dropping_step(request: Request, lists: Collection[str]) -> _Step | None:
    """The part of an update that only drops items from these lists, so that another object can take them."""
    if not (request.object and request.old_object):
        return None
    old = msgspec.json.decode(request.old_object)
    items = list(_drop_given_up(old, msgspec.json.decode(request.object), "", lists))
    return _Step(msgspec.structs.replace(request, object=msgspec.json.encode(old)), items) if items else None


def _drop_given_up(old: Any, new: Any, path: str, lists: Collection[str]) -> Iterator[str]:
    """Remove from `old` the items of these lists that `new` lacks, and name each by what is particular to it."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from _drop_given_up(value, new.get(key), f"{path}.{key}" if path else key, lists)
    elif isinstance(old, list) and path in lists:
        staying = set(map(_canonical, new if isinstance(new, list) else ()))
        common = set(_strings(new))
        for index, item in enumerate(old):
            if _canonical(item) not in staying:
                name = next((text for text in _strings(item) if text not in common), None)
                yield f"{path}[{index}] ({quoted(name)})" if name else f"{path}[{index}]"
        old[:] = [item for item in old if _canonical(item) in staying]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _denial(decision: Decision) -> Finding:
    return next(finding for finding in decision.findings if finding.severity == "deny")


def _advice(ref: Ref, refusal: Decision, first: dict[Ref, _Step], is_stuck: bool) -> str:
    rules = ",".join(dict.fromkeys(finding.rule for finding in refusal.findings if finding.severity == "deny"))
    waits = f" until {listed([str(blocker) for blocker in refusal.rests_on], 2)} changes" if refusal.rests_on else ""
    if is_stuck:
        fault = f"no order of applying passes, as {rules} refuses this{waits}"
    else:
        fault = f"{rules} refuses this{waits}, which stops Flux and kubectl diff: they dry-run every object first"
    involved = [other for other in dict.fromkeys((ref, *refusal.rests_on)) if other in first] or list(first)
    if not involved:
        return f'{fault}; annotate the object with {OVERRIDE}: "{rules}" for this change, and remove that afterwards'
    steps = listed([first[other].described(other) for other in involved], 3)
    return f"{fault}; make two commits: first only {steps}, then apply the rest"
