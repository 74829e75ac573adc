"""Finds a change that is valid as an end state, but that admission refuses in whatever order it is applied."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from policies.engine.batch import Judged
from policies.engine.decision import Decision
from policies.engine.engine import Engine
from policies.engine.findings import Finding, Problem
from policies.engine.kinds import Ref
from policies.engine.object_rules import APPLY_ORDER
from policies.engine.overrides import OVERRIDE, Override
from policies.engine.request import Request
from policies.engine.state import State
from policies.engine.text import listed, quoted
from policies.engine.weighing import Weighing

Change = dict[Ref, Request]
Refused = dict[Ref, Decision]

# Trying every order is exponential. A write that passes seldom blocks another, so a few fresh starts find the order.
_MOST_STARTS = 8

_canonical = msgspec.json.Encoder(order="deterministic").encode


class _Release(NamedTuple):
    """An update that only drops list items which the change drops anyway."""

    request: Request
    items: list[str]


def judge_order(engine: Engine, results: Sequence[Judged], stored: Callable[[], State]) -> None:
    """Add a finding to each result that cannot get its turn. `stored` builds the state before the change."""
    if engine.config.mode(APPLY_ORDER) == "off" or any(result.decision.denied for result in results):
        return
    by_ref = {Ref(r.manifest.kind, r.manifest.key): r for r in results if r.manifest.kind and r.manifest.key[1]}
    change = {ref: r.request for ref, r in by_ref.items() if r.request.object != r.request.old_object}
    if not change:
        return
    state = stored()
    refused = _refused_in_any_order(engine, state, change)
    if not refused:
        return
    lists = {_denial(decision).field.partition("[")[0] for decision in refused.values()}
    releases = {ref: release for ref in refused if (release := _release(change[ref], lists))}
    if not _passes_after(engine, state, change, releases):
        releases = {}
    for ref, decision in refused.items():
        _add(engine, state, by_ref[ref], Problem(_denial(decision).field, _advice(ref, decision, releases)))


def _refused_in_any_order(engine: Engine, state: State, change: Change) -> Refused:
    """Nothing if some order passes. The state is left as it was."""
    order = list(change)
    outcomes: list[Refused] = []
    for _ in range(_MOST_STARTS):
        refused = _apply(engine, state, change, order)
        for ref, request in change.items():
            state.put(ref, request.old_object)
        if not refused:
            return {}
        if any(refused.keys() == earlier.keys() for earlier in outcomes):
            break
        outcomes.append(refused)
        order.sort(key=lambda ref: ref not in refused)
    return min(outcomes, key=len)


def _apply(engine: Engine, state: State, change: Change, order: Iterable[Ref]) -> Refused:
    """Write one object after another as a deployer that retries would, until none of the rest passes."""
    refused: Refused = {}
    waiting: defaultdict[Ref, list[Ref]] = defaultdict(list)
    queue = deque(order)
    while queue:
        progress = False
        while queue:
            ref = queue.popleft()
            decision = engine.validate(change[ref], state)
            if decision.denied:
                refused[ref] = decision
                for blocker in decision.rests_on:
                    waiting[blocker].append(ref)
                continue
            state.put(ref, change[ref].object)
            progress = True
            # Retrying those that waited for it at once keeps a long chain linear.
            queue.extendleft(other for other in waiting.pop(ref, ()) if refused.pop(other, None))
        if progress:
            queue.extend(refused)
            refused.clear()
    return refused


def _passes_after(engine: Engine, state: State, change: Change, releases: dict[Ref, _Release]) -> bool:
    first = {ref: release.request for ref, release in releases.items()}
    if not first or _refused_in_any_order(engine, state, first):
        return False
    second = change | {ref: msgspec.structs.replace(change[ref], old_object=first[ref].object) for ref in first}
    with state.assuming({ref: request.object for ref, request in first.items()}):
        return not _refused_in_any_order(engine, state, second)


def _release(request: Request, lists: Collection[str]) -> _Release | None:
    if not (request.object and request.old_object):
        return None
    old = msgspec.json.decode(request.old_object)
    items = list(_drop_given_up(old, msgspec.json.decode(request.object), "", lists))
    return _Release(msgspec.structs.replace(request, object=msgspec.json.encode(old)), items) if items else None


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


def _advice(ref: Ref, refusal: Decision, releases: dict[Ref, _Release]) -> str:
    rules = ",".join(dict.fromkeys(finding.rule for finding in refusal.findings if finding.severity == "deny"))
    blockers = dict.fromkeys(refusal.rests_on)
    waits = f" until {listed([str(blocker) for blocker in blockers], 2)} changes" if blockers else ""
    involved = [other for other in dict.fromkeys((ref, *blockers)) if other in releases] or list(releases)
    if involved:
        drops = listed([f"{listed(releases[other].items, 3)} from {other}" for other in involved], 3)
        steps = f"first drop only {drops}, then apply this change"
    else:
        steps = (
            f'first annotate the object with {OVERRIDE}: "{rules}" and apply this change, then remove the annotation'
        )
    return f"no order of applying passes, as {rules} refuses this{waits}; take two steps: {steps}"


def _add(engine: Engine, state: State, result: Judged, problem: Problem) -> None:
    decision, weighed = result.decision, Decision()
    annotations = decision.reviews[0].obj.metadata.annotations if decision.reviews else {}
    weighing = Weighing(result.request, (), state, engine.config, engine.config.mode, Override(annotations), ())
    weighing.weigh([(APPLY_ORDER, problem)], weighed)
    decision.findings = weighed.findings + decision.findings
    decision.denied = weighed.denied
