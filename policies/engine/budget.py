"""How much work one request may cause. Policies have no clock, so work is counted in steps of about 50 ns."""

from msgspec import Struct

# About a quarter of a second. A replica answers no other review meanwhile.
ADMISSION_STEPS = 4_000_000
# About 60 ms. The server's audit judges between reviews, and no stored object may hold those up for long.
AUDIT_STEPS = 1_200_000

_UNLIMITED = float("inf")


class OverBudgetError(Exception):
    """Going on would hold up other reviews. The engine reports the rule or prediction as not checked."""


class Budget(Struct, gc=False):
    limit: float = _UNLIMITED
    spent: int = 0

    @property
    def is_limited(self) -> bool:
        return self.limit != _UNLIMITED

    def affords(self, steps: int) -> bool:
        return self.spent + steps <= self.limit

    def spend(self, steps: int) -> None:
        """Pay before doing the work. Work that is refused costs nothing, so cheaper rules can still run."""
        if self.spent + steps > self.limit:
            raise OverBudgetError
        self.spent += steps
