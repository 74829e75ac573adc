"""Judges a repository whose folders describe different clusters.

Which folders those are is a guess. The guess must not cause a denial, and one that it prevents is "not checked".
"""

from collections.abc import Callable, Mapping, Sequence

import msgspec

from policies.engine.batch import Judged
from policies.engine.manifest import Manifest
from webhook.cli.inputs.alternatives import Membership, reaches

# Judges the given manifests of the inputs and the base together. Of two copies of an object, the later one counts.
Judge = Callable[[Sequence[Manifest]], list[Judged]]

_VERDICTS = ("allow", "warn", "deny")
_ONLY_TOGETHER = "it denies only if folders that were judged apart go to one cluster"


def judge_apart(memberships: Mapping[Manifest, Membership], judge: Judge, *, has_state: bool) -> list[Judged]:
    """A manifest that several clusters share gets the worst of its results."""
    groups = set(memberships.values())
    worst: dict[Manifest, Judged] = {}
    for cluster in sorted(filter(None, groups)):
        reaching = {group for group in groups if reaches(group, cluster)}
        own = [manifest for manifest, group in memberships.items() if group in reaching]
        results = judge(own)
        if has_state and any(result.decision.denied for result in results):
            others = [manifest for manifest, group in memberships.items() if group not in reaching]
            results = _confirmed(results, judge([*others, *own]))
        for result in results:
            worst[result.manifest] = max(worst.get(result.manifest, result), result, key=_severity)
    for together in judge(list(memberships)):
        if together.manifest in worst:
            worst[together.manifest] = _with_unchecked(worst[together.manifest], together)
    return [worst[manifest] for manifest in memberships if manifest in worst]


def _severity(result: Judged) -> int:
    return _VERDICTS.index(result.decision.verdict)


def _confirmed(apart: Sequence[Judged], together: Sequence[Judged]) -> list[Judged]:
    """Drop each denial that goes away when all folders are applied: it rests on a stored object that one changes."""
    admitted = {result.manifest: result for result in together if not result.decision.denied}
    return [admitted.get(result.manifest, result) if result.decision.denied else result for result in apart]


def _with_unchecked(apart: Judged, together: Judged) -> Judged:
    rules = {finding.rule for finding in together.decision.findings if finding.severity == "deny"}
    rules -= {finding.rule for finding in apart.decision.findings}
    unchecked = (*apart.decision.unchecked, *((rule, _ONLY_TOGETHER) for rule in sorted(rules)))
    return Judged(apart.manifest, apart.request, msgspec.structs.replace(apart.decision, unchecked=unchecked))
