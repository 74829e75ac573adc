"""Rules and mutations, and the decorators that declare them."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from msgspec import Struct

from policies.engine.findings import Problem, Severity, Unchecked
from policies.engine.kinds import Kind
from policies.engine.patch import Edit
from policies.engine.request import Operation
from policies.engine.review import Review

R = TypeVar("R", bound=Review[Any])
Check = Callable[[R], Iterable[Problem | Unchecked]]
Mutate = Callable[[R], Iterable[Edit]]

WRITES: tuple[Operation, ...] = ("CREATE", "UPDATE")


class Rule(Struct, frozen=True, kw_only=True, eq=False):
    id: str
    default: Severity
    summary: str
    check: Check[Any]
    # What catches the fault without usher, in a few words. Empty if nothing does.
    upstream: str = ""
    on: tuple[Operation, ...] = WRITES
    # The rule concludes from absence: it runs only if these kinds are complete, and only warns if one is stale.
    needs: frozenset[Kind] = frozenset()
    # It guards a size limit: if it finds anything, the policy's other rules, facts and mutations do not run.
    limit: bool = False
    # It restates a schema: its finding is dropped where another rule already denies that field.
    restates_schema: bool = False
    overridable: bool = True
    # On UPDATE, a fault that the old object has too is only a warning. For a terminating object it always is.
    ratchets: bool = True


# What the rules found in one request, before modes and overrides apply.
Found = list[tuple[Rule, Problem]]


class Mutation(Struct, frozen=True, kw_only=True, eq=False):
    id: str
    summary: str
    mutate: Mutate[Any]
    on: tuple[Operation, ...]
    subresource: str = ""


class Rules(Generic[R]):
    """Rules and mutations that belong together. A function's docstring is its entry in the rule reference.

    `when` is a short cut for rules with one subject: where it is false, they have nothing to find and do not run.
    """

    def __init__(self, rules: Iterable[Rule] = (), *, when: Callable[[R], object] | None = None) -> None:
        self.when = when
        self.rules = list(rules)
        self.mutations: list[Mutation] = []

    def deny(
        self,
        rule_id: str,
        *,
        upstream: str = "",
        on: tuple[Operation, ...] = WRITES,
        needs: Iterable[Kind] = (),
        limit: bool = False,
    ) -> Callable[[Check[R]], Check[R]]:
        """Declare a rule for what is broken whatever else exists, or would corrupt what exists."""
        return self._declare(id=rule_id, default="deny", upstream=upstream, on=on, needs=frozenset(needs), limit=limit)

    def warn(
        self, rule_id: str, *, upstream: str = "", on: tuple[Operation, ...] = WRITES, needs: Iterable[Kind] = ()
    ) -> Callable[[Check[R]], Check[R]]:
        """Declare a rule for what depends on the order of applying, on today's cluster or on an unknown release."""
        return self._declare(id=rule_id, default="warn", upstream=upstream, on=on, needs=frozenset(needs))

    def mutation(
        self, mutation_id: str, *, on: tuple[Operation, ...] = ("CREATE",), subresource: str = ""
    ) -> Callable[[Mutate[R]], Mutate[R]]:
        """Declare an idempotent mutation that fills what is absent or derived."""

        def declare(mutate: Mutate[R]) -> Mutate[R]:
            self.mutations.append(
                Mutation(id=mutation_id, summary=_summary(mutate), mutate=mutate, on=on, subresource=subresource)
            )
            return mutate

        return declare

    def _declare(self, **options: Any) -> Callable[[Check[R]], Check[R]]:
        def declare(check: Check[R]) -> Check[R]:
            self.rules.append(Rule(summary=_summary(check), check=check, **options))
            return check

        return declare


def _summary(function: object) -> str:
    return " ".join((function.__doc__ or "").split())
