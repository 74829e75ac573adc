"""Which facts a policy may name, and which objects the server reads live before it denies on one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from policies.custom.admission.documents import ResourceRule
from policies.custom.admission.matching import names_kind
from policies.engine import Family, Kind, Policy, Ref, Review, State
from policies.engine.text import did_you_mean, listed, quoted

# This many objects fit in one page of a list.
_LARGEST_LISTED_KIND = 500
# The server can read this many single objects before a review times out.
_MOST_NAMED_OBJECTS = 64


class FactNames:
    """The facts that the families give, for a policy with these resource rules."""

    def __init__(self, families: Sequence[Family], rules: Sequence[ResourceRule]) -> None:
        policies = [policy for family in families for policy in family.policies]
        self._declared = sorted({name for policy in policies for name in policy.review.fact_names})
        self._is_open = any(_hides_its_facts(policy) and _may_meet(policy, rules) for policy in policies)

    def complaint_about(self, name: str) -> str | None:
        if self._is_open or name in self._declared:
            return None
        hint = did_you_mean(name, self._declared) or f"; the facts are {listed(self._declared, 20)}"
        return f"there is no fact {quoted(name)}{hint}"


def _hides_its_facts(policy: Policy) -> bool:
    """A plugin need not declare the names of its facts. Then any name could be right for its kinds."""
    return policy.review.facts is not Review.facts and not policy.review.fact_names


def _may_meet(policy: Policy, rules: Sequence[ResourceRule]) -> bool:
    return not policy.kinds or any(names_kind(rule, kind) for rule in rules for kind in policy.kinds)


def worth_reading(refs: Iterable[Ref], state: State) -> list[Ref]:
    """A small kind is read whole, which also shows new objects. Of a large kind, the first few objects are read."""
    watched = [ref for ref in dict.fromkeys(refs) if ref.kind in state.tables]
    whole = [ref for ref in watched if ref == Ref.every(ref.kind) and _size(ref, state) <= _LARGEST_LISTED_KIND]
    return [*whole, *islice(_named(watched, {ref.kind for ref in whole}), _MOST_NAMED_OBJECTS - len(whole))]


def _size(ref: Ref, state: State) -> int:
    return max(len(state.rows(table)) for table in state.tables[ref.kind])


def _named(refs: Iterable[Ref], listed_kinds: set[Kind]) -> Iterator[Ref]:
    return (ref for ref in refs if ref.key[1] and ref.kind not in listed_kinds)
