"""What is wrong with the policies or CRDs that a user gave, for a caller that knows their files and lines."""

from collections.abc import Iterable
from typing import NamedTuple

from policies.engine.decoding import Mistyped


class DefinitionFault(NamedTuple):
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class DefinitionError(ValueError):
    """Every fault, each with the index of its document."""

    def __init__(self, faults: Iterable[tuple[int, DefinitionFault]]) -> None:
        self.faults = list(faults)
        super().__init__("\n".join(str(fault) for _, fault in self.faults))


def mistyped_fault(bad: Mistyped) -> DefinitionFault:
    return DefinitionFault(bad.field, f"must be {bad.expected}, not {bad.found}")
