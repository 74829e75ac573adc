"""`spec.kubelet` of an EC2NodeClass. The newest CRD leaves it open, so only the controller would refuse a fault.

The rules follow AWS's `pkg/apis/v1/kubeletconfiguration_validation.go` and `pkg/controllers/nodeclass/validation.go`.
"""

import re
from collections.abc import Callable, Collection
from typing import Any

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.engine.views import Document
from policies.karpenter.model.defaults import without_nulls
from policies.karpenter.review import EC2Review
from policies.kube import quantity
from policies.kube.golang import parse_duration

RULES = Rules[EC2Review]()

_PATH = "spec.kubelet"
_STEPS_PER_SETTING = 10
_SIGNALS = (
    "memory.available",
    "nodefs.available",
    "nodefs.inodesFree",
    "imagefs.available",
    "imagefs.inodesFree",
    "pid.available",
)
_RESOURCES = ("cpu", "memory", "ephemeral-storage", "pid")
_HIGH, _LOW = "imageGCHighThresholdPercent", "imageGCLowThresholdPercent"
_COUNTS = ("maxPods", "podsPerCore", "evictionMaxPodGracePeriod")
# All that families other than AL2023 and Custom pass on to the kubelet.
_PORTABLE = frozenset(
    (
        *(_HIGH, _LOW, *_COUNTS, "clusterDNS", "cpuCFSQuota", "kubeReserved", "systemReserved"),
        *("evictionHard", "evictionSoft", "evictionSoftGracePeriod"),
    )
)
_percentage = re.compile(r"([+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)%").fullmatch


def _is_threshold(text: str) -> bool:
    match = _percentage(text)
    if match:
        return 0 <= float(match[1]) <= 100
    amount = quantity.parse(text)
    return amount is not None and amount >= 0


def _is_grace_period(text: str) -> bool:
    period = parse_duration(text)
    return period is not None and period >= 0


def _is_reservation(text: str) -> bool:
    # What is not a quantity may be a CEL expression, behind a gate of the provider that we cannot see.
    return not text.startswith("-")


_THRESHOLD = (_SIGNALS, _is_threshold, "0% to 100%, or a quantity such as 500Mi")
_RESERVATION = (_RESOURCES, _is_reservation, "a quantity that is not negative")
# For each map: its keys, the test of a value, and what to write.
_MAPS: dict[str, tuple[Collection[str], Callable[[str], bool], str]] = {
    "evictionHard": _THRESHOLD,
    "evictionSoft": _THRESHOLD,
    "evictionMinimumReclaim": _THRESHOLD,
    "evictionSoftGracePeriod": (_SIGNALS, _is_grace_period, "a duration such as 1m30s"),
    "kubeReserved": _RESERVATION,
    "systemReserved": _RESERVATION,
}


@RULES.deny("nodeclass.ec2-kubelet", upstream="mostly the schema up to v1.14.1, then the controller")
def invalid_setting(review: EC2Review) -> Problems:
    """An eviction, reservation, image collection or pod count setting of an EC2NodeClass is invalid."""
    kubelet = without_nulls(review.spec.kubelet)
    if not kubelet:
        return
    for name in _MAPS:
        yield from _map_problems(name, kubelet.get(name, {}))
    yield from _unpaired_soft_evictions(kubelet)
    yield from _number_problems(kubelet)
    if "registerWithTaints" in kubelet:
        yield _invalid("registerWithTaints", "Karpenter sets this itself", "put the taints on the NodePool")


@RULES.warn("nodeclass.ec2-kubelet-family", upstream="controller, after v1.14.1")
def setting_outside_family(review: EC2Review) -> Problems:
    """An EC2NodeClass has a kubelet setting that its AMI family does not apply."""
    family = review.family
    if not (family in ("AL2", "Bottlerocket") or family.startswith("Windows")):
        return
    review.request.budget.spend(len(review.spec.kubelet) * _STEPS_PER_SETTING)
    for name, value in without_nulls(review.spec.kubelet).items():
        if name not in _PORTABLE or (name, family) == ("podsPerCore", "Bottlerocket"):
            message = f"the family {quoted(family)} does not apply this setting; remove it, or use AL2023"
            yield Problem(f"{_PATH}.{name}", message, (family, name))
        elif name == "clusterDNS" and isinstance(value, list) and len(value) > 1:
            message = f"the family {quoted(family)} applies one address, not {len(value)}; keep one, or use AL2023"
            yield Problem(f"{_PATH}.{name}", message, (family, name))


def _map_problems(name: str, entries: object) -> Problems:
    keys, is_valid, wanted = _MAPS[name]
    if not isinstance(entries, dict):
        yield _invalid(name, "this is not a mapping", f"write entries such as {next(iter(keys))}: ...", entries)
        return
    for key, value in without_nulls(entries).items():
        if key not in keys:
            yield _invalid(f"{name}[{key}]", "this key is not known", f"use one of {', '.join(keys)}")
        elif not isinstance(value, str):
            yield _invalid(f"{name}[{key}]", "this is not a string", f"write {wanted}, in quotes", value)
        elif not is_valid(value):
            yield _invalid(f"{name}[{key}]", f"{quoted(value)} is not valid", f"write {wanted}", value)


def _unpaired_soft_evictions(kubelet: Document) -> Problems:
    for name, other in (("evictionSoft", "evictionSoftGracePeriod"), ("evictionSoftGracePeriod", "evictionSoft")):
        entries, partners = kubelet.get(name, {}), kubelet.get(other, {})
        if isinstance(entries, dict) and isinstance(partners, dict):
            for signal in _SIGNALS:
                if entries.get(signal) is not None and partners.get(signal) is None:
                    yield _invalid(f"{name}[{signal}]", f"{other} lacks this signal", "set both or neither", [other])


def _number_problems(kubelet: Document) -> Problems:
    for name in (_HIGH, _LOW):
        if name in kubelet and not _is_percentage(kubelet[name]):
            yield _invalid(name, f"{quoted(kubelet[name])} is not valid", "write a number from 0 to 100", kubelet[name])
    high, low = kubelet.get(_HIGH, ""), kubelet.get(_LOW, "")
    if _is_percentage(high) and _is_percentage(low) and high <= low:
        # The fault is the order, whatever the numbers, so an update may change one of them at a time.
        yield _invalid(_HIGH, f"{high} is not above {_LOW} ({low})", "raise it", "order")
    for name in _COUNTS:
        count = kubelet.get(name, 0)
        is_expression = name == "maxPods" and isinstance(count, str)
        if not (is_expression or (_is_whole(count) and count >= 0)):
            yield _invalid(name, f"{quoted(count)} is not valid", "write a whole number of at least 0", count)


def _is_percentage(value: Any) -> bool:
    return _is_whole(value) and 0 <= value <= 100


def _is_whole(value: object) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def _invalid(setting: str, fault: str, remedy: str, value: object = None) -> Problem:
    return Problem(f"{_PATH}.{setting}", f"{fault}, so the class would not be Ready; {remedy}", (setting, value))
