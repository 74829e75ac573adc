"""What a pool's requirements allow, following Karpenter's `pkg/scheduling/requirement.go` and `requirements.go`."""

from collections.abc import Iterable, Mapping

from policies.engine import Kind
from policies.karpenter.kinds import AKS_NODE_CLASS, EC2_NODE_CLASS
from policies.karpenter.views import NodeRequirement
from policies.kube.golang import parse_int

ARCHITECTURE = "kubernetes.io/arch"
CAPACITY_TYPE = "karpenter.sh/capacity-type"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
OPERATING_SYSTEM = "kubernetes.io/os"
_ZONE = "topology.kubernetes.io/zone"

_OLD_KEYS = {
    "beta.kubernetes.io/arch": ARCHITECTURE,
    "beta.kubernetes.io/os": OPERATING_SYSTEM,
    "beta.kubernetes.io/instance-type": INSTANCE_TYPE,
    "failure-domain.beta.kubernetes.io/zone": _ZONE,
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
}
_PROVIDER_KEYS: dict[Kind | None, dict[str, str]] = {
    EC2_NODE_CLASS: _OLD_KEYS | {"topology.ebs.csi.aws.com/zone": _ZONE},
    AKS_NODE_CLASS: _OLD_KEYS | {"topology.disk.csi.azure.com/zone": _ZONE},
}
# What to add to an operator's value to get an inclusive bound.
_LOWER_BOUNDS = {"Gt": 1, "Gte": 0}
_UPPER_BOUNDS = {"Lt": -1, "Lte": 0}
_MOST_DIGITS = 64


def key_aliases(class_kind: Kind | None) -> Mapping[str, str]:
    """The label keys that a provider reads as other keys."""
    return _PROVIDER_KEYS.get(class_kind, _OLD_KEYS)


class KeyRequirements:
    """All the requirements on one label key, joined by AND."""

    def __init__(self) -> None:
        # Positions in the pool's list.
        self.positions: list[int] = []
        self.operators: set[str] = set()
        # None while no `In` or `DoesNotExist` has narrowed the values to a list.
        self._listed: set[str] | None = None
        self._excluded: set[str] = set()
        self._lowest: int | None = None
        self._highest: int | None = None

    def add(self, position: int, requirement: NodeRequirement) -> None:
        operator = requirement.operator
        self.positions.append(position)
        self.operators.add(operator)
        if operator == "In":
            self._listed = set(requirement.values) if self._listed is None else self._listed & set(requirement.values)
        elif operator == "DoesNotExist":
            self._listed = set()
        elif operator == "NotIn":
            self._excluded.update(requirement.values)
        else:
            self._add_bound(operator, _number(requirement.values[0]) if requirement.values else None)

    def allows(self, value: str) -> bool:
        is_listed = self._listed is None or value in self._listed
        return is_listed and value not in self._excluded and self._is_within_bounds(value)

    def allows_no_value(self) -> bool:
        if self._lowest is not None and self._highest is not None and self._lowest > self._highest:
            return True
        return self._listed is not None and not any(map(self.allows, self._listed))

    def allows_absence(self) -> bool:
        """Karpenter reduces the requirements to one operator, and only `NotIn` and `DoesNotExist` need no label."""
        return self.allows_no_value() or (self._listed is None and any(map(self._is_within_bounds, self._excluded)))

    def _add_bound(self, operator: str, number: int | None) -> None:
        # The schema refuses a bound that is not a number.
        if number is not None and operator in _LOWER_BOUNDS:
            bound = number + _LOWER_BOUNDS[operator]
            self._lowest = bound if self._lowest is None else max(self._lowest, bound)
        elif number is not None and operator in _UPPER_BOUNDS:
            bound = number + _UPPER_BOUNDS[operator]
            self._highest = bound if self._highest is None else min(self._highest, bound)

    def _is_within_bounds(self, value: str) -> bool:
        if self._lowest is None and self._highest is None:
            return True
        number = _number(value)
        if number is None:
            return False
        return (self._lowest is None or number >= self._lowest) and (self._highest is None or number <= self._highest)


def by_key(requirements: Iterable[NodeRequirement], class_kind: Kind | None) -> dict[str, KeyRequirements]:
    aliases = key_aliases(class_kind)
    keys: dict[str, KeyRequirements] = {}
    for position, requirement in enumerate(requirements):
        key = aliases.get(requirement.key, requirement.key)
        keys.setdefault(key, KeyRequirements()).add(position, requirement)
    return keys


class PoolRequirements:
    """A pool's requirements, prepared for testing the labels of many claims."""

    def __init__(self, requirements: Iterable[NodeRequirement], class_kind: Kind | None) -> None:
        self._aliases = key_aliases(class_kind)
        self._keys = by_key(requirements, class_kind)
        self._optional = {key for key, required in self._keys.items() if required.allows_absence()}

    def __len__(self) -> int:
        return len(self._keys)

    def failed_key(self, labels: Mapping[str, str]) -> str | None:
        """The first key whose requirements the labels do not meet."""
        renamed = {self._aliases[key]: value for key, value in labels.items() if key in self._aliases}
        for key, required in self._keys.items():
            value = labels.get(key, renamed.get(key))
            is_met = key in self._optional if value is None else required.allows(value)
            if not is_met:
                return key
        return None


def _number(text: str) -> int | None:
    return parse_int(text) if len(text.lstrip("+-")) <= _MOST_DIGITS else None
