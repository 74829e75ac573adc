"""What one Pod of a task requests, and which Nodes are open to it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from policies.kube import golang, labels, quantity
from policies.kube.labels import Requirement
from policies.kube.quantity import QuantityText
from policies.kube.taints import Taint
from policies.volcano.hypernode.jobs.views import JobContainer, JobPodSpec, NodeSelectorTerm, PodToleration

# The key under which a Node's name is kept beside its labels. A label key cannot hold a space.
NODE_NAME = "field metadata.name"
CORDON = Taint("node.kubernetes.io/unschedulable", "", "NoSchedule")

# Device plugins account for these resources, so a Node's `allocatable` says nothing about them.
# For Ascend's, see `GetIgnoredDevices` in Volcano's pkg/scheduler/api/devices/ascend/hami/device_info.go.
is_device_share = re.compile(r"volcano\.sh/.*|huawei\.com/Ascend.*-memory").fullmatch


def amounts_of(resources: Mapping[str, QuantityText]) -> Counter[str]:
    """In billionths. What cannot be read counts as the least amount, so that the fit test errs towards yes."""
    parsed = ((name, quantity.parse(text)) for name, text in resources.items())
    return Counter({name: 1 if amount is None else amount for name, amount in parsed})


def requests_of(pod: JobPodSpec) -> Counter[str]:
    """The amounts above 0. Follows `GetPodResourceRequest` in Volcano's pkg/scheduler/api/pod_info.go."""
    running: Counter[str] = Counter()
    while_starting: Counter[str] = Counter()
    for container in pod.init_containers:
        for name, amount in _container_requests(container).items():
            while_starting[name] = max(while_starting[name], running[name] + amount)
            if container.restart_policy == "Always":
                running[name] += amount
    for container in pod.containers:
        running.update(_container_requests(container))
    return (running | while_starting) + amounts_of(pod.overhead)


def _container_requests(container: JobContainer) -> Counter[str]:
    """The API server fills in a missing request from the limit."""
    return amounts_of(container.resources.limits | container.resources.requests)


class NodeFilter:
    """Follows Kubernetes' NodeAffinity, NodeUnschedulable and TaintToleration plugins, which `predicates` calls."""

    def __init__(self, pod: JobPodSpec, requested: Collection[str]) -> None:
        self._selector = pod.node_selector
        self._terms = [_requirements(term) for term in pod.affinity.node_affinity.required.node_selector_terms]
        self._tolerations = pod.tolerations
        self._requested = requested
        self._has_runtime_class = bool(pod.runtime_class_name)
        requirements = [requirement for term in self._terms for requirement in term]
        self.label_keys = {*self._selector, *(requirement.key for requirement in requirements)}
        # How many comparisons one Node's labels, and one taint, can take.
        self.label_cost = len(self._selector) + len(self._terms) + sum(1 + len(r.values) // 8 for r in requirements)
        self.taint_cost = 1 + len(self._tolerations)

    def selects(self, node_labels: Mapping[str, str]) -> bool:
        if not self._selector.items() <= node_labels.items():
            return False
        # A term without requirements matches no Node.
        return not self._terms or any(term and all(_meets(each, node_labels) for each in term) for term in self._terms)

    def tolerates_cordon(self) -> bool:
        return any(_tolerates(toleration, CORDON) for toleration in self._tolerations)

    def untolerated(self, taints: Collection[Taint]) -> Iterator[Taint]:
        """Admission plugins add tolerations for a requested resource's taint, and those of a RuntimeClass."""
        for taint in () if self._has_runtime_class else taints:
            if taint.key not in self._requested and not any(_tolerates(each, taint) for each in self._tolerations):
                yield taint


def _requirements(term: NodeSelectorTerm) -> list[Requirement]:
    by_name = (Requirement(NODE_NAME, each.operator, each.values) for each in term.match_fields)
    return [*term.match_expressions, *by_name]


def _meets(requirement: Requirement, node_labels: Mapping[str, str]) -> bool:
    if requirement.operator in labels.OPERATORS:
        return requirement.matches(node_labels)
    bound = golang.parse_int(requirement.values[0]) if len(requirement.values) == 1 else None
    if requirement.operator not in ("Gt", "Lt") or bound is None:
        # Such a Pod is not valid. That is another fault than a lack of room.
        return True
    value = golang.parse_int(node_labels.get(requirement.key, ""))
    return value is not None and (value > bound if requirement.operator == "Gt" else value < bound)


def _tolerates(toleration: PodToleration, taint: Taint) -> bool:
    if toleration.effect not in ("", taint.effect) or toleration.key not in ("", taint.key):
        return False
    # Besides Exists, newer clusters have operators that compare numbers. They are taken to match.
    return toleration.operator not in ("", "Equal") or toleration.value == taint.value
