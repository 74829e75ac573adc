"""Which nodes an edit to the selector terms of an EC2NodeClass may replace.

It follows AWS's `pkg/cloudprovider/drift.go`, which compares a node with what the terms select in the cloud.
usher cannot see that, so every answer here is uncertain.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from policies.karpenter.model.requirements import CAPACITY_TYPE
from policies.karpenter.views import EC2Spec, EC2Term

_encode = msgspec.json.Encoder(order="deterministic").encode


class SelectorDoubt(NamedTuple):
    field: str
    # What only the cloud can tell, as a clause.
    question: str
    is_near_certain: bool = False


class _Terms:
    """One list of terms, in which neither order nor repetition counts."""

    def __init__(self, terms: Sequence[EC2Term] | None) -> None:
        terms = [_as_resolved(term) for term in terms or ()]
        self.distinct = set(map(_encode, terms))
        # This is empty unless every term is an id.
        self.ids = {term.id for term in terms} if all(term.id for term in terms) else set()
        alias = terms[0].alias if len(terms) == 1 else None
        self.is_pinned_alias = alias is not None and not alias.endswith("@latest")


def _as_resolved(term: EC2Term) -> EC2Term:
    """The provider takes a version of Bottlerocket with or without its `v` (`amifamily/bottlerocket.go`)."""
    family, _, version = (term.alias or "").partition("@")
    return msgspec.structs.replace(term, alias=f"{family}@{version.lstrip('v')}") if family == "bottlerocket" else term


class SelectorEdit:
    def __init__(self, old: EC2Spec, new: EC2Spec) -> None:
        self._old_images, self._new_images = _Terms(old.ami_selector_terms), _Terms(new.ami_selector_terms)
        self._changes_images = self._old_images.distinct != self._new_images.distinct
        self._drops_reservation = _drops_a_term(
            old.capacity_reservation_selector_terms, new.capacity_reservation_selector_terms
        )
        self._for_every_node = list(_network_doubts(old, new))

    @property
    def may_replace_nodes(self) -> bool:
        return self._changes_images or self._drops_reservation or bool(self._for_every_node)

    def doubts(self, image: str, labels: Mapping[str, str]) -> Iterator[SelectorDoubt]:
        """Why a node with this image and these labels may be replaced."""
        if self._changes_images and self._new_images.ids != {image}:
            question = "whether the new terms select the image that runs"
            yield SelectorDoubt("spec.amiSelectorTerms", question, self._selects_another_image(image))
        yield from self._for_every_node
        if self._drops_reservation and labels.get(CAPACITY_TYPE) == "reserved":
            question = "whether the new terms select the reservations in use"
            yield SelectorDoubt("spec.capacityReservationSelectorTerms", question)

    def _selects_another_image(self, image: str) -> bool:
        old, new = self._old_images, self._new_images
        if old.is_pinned_alias and new.is_pinned_alias:
            return True
        # A claim that does not show its image runs one of the old ones.
        running = {image} if image else old.ids
        return bool(new.ids and running) and new.ids.isdisjoint(running)


def _network_doubts(old: EC2Spec, new: EC2Spec) -> Iterator[SelectorDoubt]:
    if _drops_a_term(old.subnet_selector_terms, new.subnet_selector_terms):
        yield SelectorDoubt("spec.subnetSelectorTerms", "whether the new terms select the subnets in use")
    # A node must have exactly the selected groups, so adding a term counts too.
    had, has = _Terms(old.security_group_selector_terms), _Terms(new.security_group_selector_terms)
    if had.distinct != has.distinct:
        names_other_groups = bool(had.ids and has.ids) and had.ids != has.ids
        question = "whether the new terms select the same security groups"
        yield SelectorDoubt("spec.securityGroupSelectorTerms", question, names_other_groups)


def _drops_a_term(old: Sequence[EC2Term] | None, new: Sequence[EC2Term] | None) -> bool:
    return not _Terms(old).distinct <= _Terms(new).distinct
