"""Which objects a policy's resource selectors pick."""

from collections.abc import Collection

from msgspec import Struct

from policies.engine import Key
from policies.karmada.filters import label_test
from policies.karmada.policy import PolicySpec
from policies.karmada.workloads import DEPLOYMENT_API, Workload, WorkloadIndex, is_reserved
from policies.kube.labels import LabelSelector

# Tests of a Deployment that one review may make: a few tens of milliseconds, and 100,000 Deployments for one selector.
_MOST_TESTS = 300_000
_EVERYTHING = LabelSelector()


class Selected(Struct):
    # The Deployments that the policy will place, and those that stay with the policy that has claimed them.
    deployments: dict[Key, Workload] = {}
    claimed: dict[Key, Workload] = {}
    # A stand-in for each selector of another kind, and for each that matches no Deployment yet.
    unseen: list[Workload] = []
    # Indexes of the selectors for Deployments that match none.
    unmatched: list[int] = []
    # Some selectors were too costly to evaluate.
    partial: bool = False


def selected_by(spec: PolicySpec, policy: Key, index: WorkloadIndex) -> Selected:
    selected = Selected()
    tests_left = _MOST_TESTS
    for i, selector in enumerate(spec.resource_selectors):
        namespace = selector.namespace or policy[0]
        labels = _EVERYTHING if selector.name else selector.label_selector or _EVERYTHING
        # Other rules report a selector that is broken in itself.
        if not (all(selector.api) and policy[0] in ("", namespace) and labels.is_valid):
            continue
        matches: Collection[Workload] = ()
        if selector.api == DEPLOYMENT_API:
            candidates = index.candidates(namespace, selector.name, labels.match_labels)
            tests_left -= len(candidates) * (1 + len(labels.requirements))
            if tests_left < 0:
                selected.partial = True
                break
            matches = _matching(candidates, namespace, selector.name, labels)
            if not matches:
                selected.unmatched.append(i)
        if not matches and not is_reserved(namespace):
            selected.unseen.append(Workload(selector.api, (namespace, selector.name)))
        for workload in matches:
            free = workload.claimed_by in (None, policy) or spec.preemption == "Always"
            (selected.deployments if free else selected.claimed)[workload.key] = workload
    return selected


def _matching(candidates: Collection[Workload], namespace: str, name: str, labels: LabelSelector) -> list[Workload]:
    found = [each for each in candidates if namespace in ("", each.key[0]) and name in ("", each.key[1])]
    for test in map(label_test, labels.requirements):
        found = [each for each in found if test(each.labels)]
    return found
