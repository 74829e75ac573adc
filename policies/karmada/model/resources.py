"""Resource amounts in Karmada's units: millicores for cpu, whole units for all else (`util/resource.go`)."""

from policies.kube import quantity
from policies.kube.golang import trim_space
from policies.kube.quantity import QuantityText

# What one replica asks for, by name. Every amount is positive.
Requests = tuple[tuple[str, int], ...]

MAX_INT32 = 2**31 - 1


def read(text: QuantityText) -> int | None:
    """Billionths. Go trims a quantity that comes from JSON."""
    return quantity.parse(trim_space(text) if isinstance(text, str) else text)


def in_units(name: str, billionths: int) -> int:
    """Rounded up."""
    return -(-billionths // _unit(name))


def show(amounts: Requests) -> str:
    return ", ".join(f"{name} {quantity.show(amount * _unit(name))}" for name, amount in amounts)


def is_counted(name: str) -> bool:
    """Whether Karmada keeps this resource when it adds up pods and nodes."""
    return (
        name in ("cpu", "memory", "ephemeral-storage")
        or "/" in name
        or name.startswith(("hugepages-", "attachable-volumes-"))
    )


def as_replicas(count: int) -> int:
    """Within the range of a replica count, whatever a cached object says."""
    return min(max(count, 0), MAX_INT32)


def _unit(name: str) -> int:
    return quantity.UNIT // 1000 if name == "cpu" else quantity.UNIT
