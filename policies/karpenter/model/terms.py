"""The selector terms of an EC2NodeClass, which are alternatives within each list.

It follows the CEL rules in AWS's `pkg/apis/v1/ec2nodeclass.go`, and the filters in `pkg/providers/`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from policies.engine import lazy
from policies.karpenter.views import EC2Spec, EC2Term

MOST_TERMS = 30

# The fields that a term sets, by their names in the manifest.
TermFields = Mapping[str, Any]


class SelectorKind(NamedTuple):
    """What the schema and the provider make of one list of terms."""

    path: str
    noun: str
    # A term needs one of these.
    selecting: tuple[str, ...]
    # A term may have these too.
    narrowing: tuple[str, ...]
    id_prefix: str
    # The provider takes the first of these that is set, and then ignores all other fields.
    precedence: tuple[str, ...]
    # The schema wants each key without the fields of its value.
    exclusive: Mapping[str, tuple[str, ...]]

    def has_id(self, text: str) -> bool:
        """The schema's test, which is not anchored but for capacity reservations."""
        pattern = f"{self.id_prefix}[0-9a-z]"
        return self.is_id(text) if self is RESERVATIONS else re.search(pattern, text) is not None

    def is_id(self, text: str) -> bool:
        return re.fullmatch(f"{self.id_prefix}[0-9a-z]+", text) is not None

    def clashes(self, term: TermFields, key: str) -> list[str]:
        return [other for other in self.exclusive[key] if other in term] if key in term else []

    def clashing_pairs(self, term: TermFields) -> list[list[str]]:
        pairs = {frozenset((key, other)) for key in self.exclusive for other in self.clashes(term, key)}
        return sorted(sorted(pair) for pair in pairs)

    def selects(self, term: TermFields) -> bool:
        return not term.keys().isdisjoint(self.selecting)


_SUBNETS = SelectorKind("spec.subnetSelectorTerms", "subnet", ("tags", "id"), (), "subnet-", ("id",), {"id": ("tags",)})
_SECURITY_GROUPS = SelectorKind(
    path="spec.securityGroupSelectorTerms",
    noun="security group",
    selecting=("tags", "id", "name"),
    narrowing=(),
    id_prefix="sg-",
    precedence=("id", "name"),
    exclusive={"id": ("tags", "name"), "name": ("tags", "id")},
)
_IMAGES = SelectorKind(
    path="spec.amiSelectorTerms",
    noun="AMI",
    selecting=("tags", "id", "name", "alias", "ssmParameter"),
    narrowing=("owner",),
    id_prefix="ami-",
    precedence=("alias", "id", "ssmParameter"),
    exclusive={"id": ("alias", "tags", "name", "owner"), "alias": ("id", "tags", "name", "owner")},
)
RESERVATIONS = SelectorKind(
    path="spec.capacityReservationSelectorTerms",
    noun="capacity reservation",
    selecting=("tags", "id", "instanceMatchCriteria"),
    narrowing=("ownerID",),
    id_prefix="cr-",
    precedence=(),
    exclusive={"id": ("tags", "ownerID", "instanceMatchCriteria")},
)


class TermList:
    def __init__(self, selector: SelectorKind, terms: Sequence[EC2Term] | None) -> None:
        self.selector = selector
        self.is_present = terms is not None
        self.count = len(terms or ())
        # The API server prunes the fields of other lists. Terms past the limit are denied as a whole.
        known = (*selector.selecting, *selector.narrowing)
        self.terms: list[TermFields] = [
            {name: value for name, value in term.items() if name in known}
            for term in msgspec.to_builtins((terms or ())[:MOST_TERMS])
        ]

    def __iter__(self) -> Iterator[tuple[int, TermFields]]:
        return enumerate(self.terms)

    @lazy
    def refused_mixes(self) -> dict[int, str]:
        """The terms that the schema refuses for mixing fields, with the field that must stand alone.

        For AMIs one such term is enough. The other lists fail only if every term has the same fault.
        """
        refused: dict[int, str] = {}
        for key in self.selector.exclusive:
            mixed = [i for i, term in self if self.selector.clashes(term, key)]
            if self.selector is _IMAGES or len(mixed) == len(self.terms):
                refused = dict.fromkeys(mixed, key) | refused
        return refused


def term_lists(spec: EC2Spec) -> list[TermList]:
    return [
        TermList(_IMAGES, spec.ami_selector_terms),
        TermList(_SUBNETS, spec.subnet_selector_terms),
        TermList(_SECURITY_GROUPS, spec.security_group_selector_terms),
        TermList(RESERVATIONS, spec.capacity_reservation_selector_terms),
    ]
