"""The selector terms of an EC2NodeClass. The terms of a list are alternatives."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from policies.engine import Problem, Problems, Rules, lazy
from policies.engine.text import quoted
from policies.karpenter.ec2 import EC2Review, EC2Spec, Term

_MOST_TERMS = 30
_MOST_TAGS = 20
_account = re.compile("[0-9]{12}").fullmatch
_placement_group = re.compile("pg-[0-9a-z]+").fullmatch

# The fields that a term sets, by their names in the manifest.
Fields = Mapping[str, Any]


class Selector(NamedTuple):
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
        return self.is_id(text) if self is _RESERVATIONS else re.search(pattern, text) is not None

    def is_id(self, text: str) -> bool:
        return re.fullmatch(f"{self.id_prefix}[0-9a-z]+", text) is not None

    def clashes(self, term: Fields, key: str) -> list[str]:
        return [other for other in self.exclusive[key] if other in term] if key in term else []


_SUBNETS = Selector("spec.subnetSelectorTerms", "subnet", ("tags", "id"), (), "subnet-", ("id",), {"id": ("tags",)})
_SECURITY_GROUPS = Selector(
    path="spec.securityGroupSelectorTerms",
    noun="security group",
    selecting=("tags", "id", "name"),
    narrowing=(),
    id_prefix="sg-",
    precedence=("id", "name"),
    exclusive={"id": ("tags", "name"), "name": ("tags", "id")},
)
_IMAGES = Selector(
    path="spec.amiSelectorTerms",
    noun="AMI",
    selecting=("tags", "id", "name", "alias", "ssmParameter"),
    narrowing=("owner",),
    id_prefix="ami-",
    precedence=("alias", "id", "ssmParameter"),
    exclusive={"id": ("alias", "tags", "name", "owner"), "alias": ("id", "tags", "name", "owner")},
)
_RESERVATIONS = Selector(
    path="spec.capacityReservationSelectorTerms",
    noun="capacity reservation",
    selecting=("tags", "id", "instanceMatchCriteria"),
    narrowing=("ownerID",),
    id_prefix="cr-",
    precedence=(),
    exclusive={"id": ("tags", "ownerID", "instanceMatchCriteria")},
)


class TermList:
    def __init__(self, selector: Selector, terms: Sequence[Term] | None) -> None:
        self.selector = selector
        self.is_present = terms is not None
        self.count = len(terms or ())
        # The API server prunes the fields of other lists. Terms past the limit are denied as a whole.
        known = (*selector.selecting, *selector.narrowing)
        self.terms: list[Fields] = [
            {name: value for name, value in term.items() if name in known}
            for term in msgspec.to_builtins((terms or ())[:_MOST_TERMS])
        ]

    def __iter__(self) -> Iterator[tuple[int, Fields]]:
        return enumerate(self.terms)

    def problem(self, i: int, message: str, name: str = "", warn_only: bool = False) -> Problem:
        """A fault in term `i`, or in its field `name`."""
        path, term = self.selector.path, self.terms[i]
        if name:
            return Problem(f"{path}[{i}].{name}", message, (path, name, term[name]), warn_only=warn_only)
        return Problem(f"{path}[{i}]", message, (path, message, term), warn_only=warn_only)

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


class TermsReview(EC2Review):
    @lazy
    def term_lists(self) -> list[TermList]:
        spec = self.obj.spec
        if spec is None:
            return []
        return [
            TermList(_IMAGES, spec.ami_selector_terms),
            TermList(_SUBNETS, spec.subnet_selector_terms),
            TermList(_SECURITY_GROUPS, spec.security_group_selector_terms),
            TermList(_RESERVATIONS, spec.capacity_reservation_selector_terms),
        ]


RULES = Rules[TermsReview]()


@RULES.deny("nodeclass.ec2-term-form", upstream="schema")
def term_form(review: TermsReview) -> Problems:
    """A selector of an EC2NodeClass is missing, has too many terms, or has a term that the schema refuses."""
    for terms in review.term_lists:
        yield from _list_problems(terms)
        for i, term in terms:
            yield from _term_problems(terms, i, term)
            yield from _value_problems(terms, i, term)
    yield from _placement_problems(review.spec)


@RULES.warn("nodeclass.ec2-term-mixed")
def term_mixed(review: TermsReview) -> Problems:
    """A selector term has a field that the provider ignores, because another field of the term wins."""
    for terms in review.term_lists:
        for i, term in terms:
            winner = next((name for name in terms.selector.precedence if term.get(name)), None)
            if winner and len(term) > 1 and i not in terms.refused_mixes:
                ignored = " and ".join(name for name in term if name != winner)
                yield terms.problem(i, f"the provider uses {winner} and ignores {ignored}; write one term for each")


@RULES.deny("nodeclass.ec2-term-id", upstream="controller, if no other term matches")
def term_id(review: TermsReview) -> Problems:
    """The `id` of a selector term has text around the id, so it matches nothing.
    It is a warning while another term of the list may match."""
    for terms in review.term_lists:
        selector = terms.selector
        dead = [(i, term["id"]) for i, term in terms if "id" in term and _matches_nothing(selector, term["id"])]
        others = len(dead) < terms.count
        for i, written in dead:
            if selector.has_id(written):
                consequence = "this term matches nothing" if others else "the class would never be Ready"
                message = f"{quoted(written)} is no {selector.noun} id, so {consequence}; write one id and nothing else"
                yield terms.problem(i, message, "id", warn_only=others)


@RULES.warn("nodeclass.ec2-term-empty")
def term_empty(review: TermsReview) -> Problems:
    """A selector term has only empty fields, so it selects everything that is visible in the region."""
    for terms in review.term_lists:
        for i, term in terms:
            # An empty id, alias or the like is refused by the schema.
            if term.keys() & {"tags", "name", "ssmParameter"} and not any(term.values()):
                message = f"has no filter, so it selects every {terms.selector.noun} in the region; fill or remove it"
                yield terms.problem(i, message)


def _matches_nothing(selector: Selector, written: str) -> bool:
    # EC2 filters may expand wildcards.
    return not (selector.is_id(written) or "*" in written or "?" in written)


def _list_problems(terms: TermList) -> Problems:
    path, noun = terms.selector.path, terms.selector.noun
    if terms.count > _MOST_TERMS:
        message = f"has {terms.count} terms, and the schema allows {_MOST_TERMS}; select by tags instead"
        yield Problem(path, message, (path, "too many"))
    elif not terms.count and terms.selector is not _RESERVATIONS:
        yield Problem(path, f"has no term, so no {noun} is selected; add one", (path, "none"))
    elif not terms.count and terms.is_present:
        yield Problem(path, "is empty, which the schema refuses; add a term or remove the field", (path, "none"))


def _term_problems(terms: TermList, i: int, term: Fields) -> Problems:
    selector = terms.selector
    if term.keys().isdisjoint(selector.selecting):
        yield terms.problem(i, f"selects no {selector.noun}; set one of {', '.join(selector.selecting)}")
    if key := terms.refused_mixes.get(i):
        yield terms.problem(i, f"{key} cannot be combined with {' or '.join(selector.clashes(term, key))}; keep one")
    if "alias" in term and terms.count > 1:
        yield terms.problem(i, "an alias must be the only AMI term; remove it or the other terms")


def _value_problems(terms: TermList, i: int, term: Fields) -> Problems:
    selector, tags = terms.selector, term.get("tags", {})
    if "id" in term and not selector.has_id(term["id"]):
        message = f"{quoted(term['id'])} is no {selector.noun} id; write it as {selector.id_prefix}0123456789abcdef0"
        yield terms.problem(i, message, "id")
    if len(tags) > _MOST_TAGS:
        yield terms.problem(i, f"has {len(tags)} tags, and the schema allows {_MOST_TAGS}; remove some", "tags")
    if "" in tags or "" in tags.values():
        yield terms.problem(i, 'has an empty key or value, which the schema refuses; "*" matches any value', "tags")
    if "ownerID" in term and not _account(term["ownerID"]):
        yield terms.problem(i, f"{quoted(term['ownerID'])} is no AWS account; write its 12 digits", "ownerID")
    if (criteria := term.get("instanceMatchCriteria")) not in (None, "open", "targeted"):
        yield terms.problem(i, f"{quoted(criteria)} is not known; use open or targeted", "instanceMatchCriteria")


def _placement_problems(spec: EC2Spec) -> Problems:
    path, group = "spec.placementGroupSelector", spec.placement_group_selector
    if group is None:
        return
    if (group.name is None) == (group.id is None) or group.name == "":
        yield Problem(path, "does not name one placement group; set either name or id", (path, group))
    elif group.id is not None and not _placement_group(group.id):
        message = f"{quoted(group.id)} is no placement group id; write it as pg-0123456789abcdef0"
        yield Problem(f"{path}.id", message, (path, group))
