"""The selector terms of an EC2NodeClass. The terms of a list are alternatives."""

import re

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.karpenter.model.terms import MOST_TERMS, RESERVATIONS, SelectorKind, TermFields, TermList
from policies.karpenter.review import EC2Review
from policies.karpenter.views import EC2Spec

_MOST_TAGS = 20
_account = re.compile("[0-9]{12}").fullmatch
_placement_group = re.compile("pg-[0-9a-z]+").fullmatch

RULES = Rules[EC2Review]()


@RULES.deny("nodeclass.ec2-term-form", upstream="schema")
def term_form(review: EC2Review) -> Problems:
    """A selector of an EC2NodeClass is missing, has too many terms, or has a term that the schema refuses."""
    for terms in review.term_lists:
        yield from _list_problems(terms)
        for i, term in terms:
            yield from _term_problems(terms, i, term)
            yield from _value_problems(terms, i, term)
    yield from _placement_problems(review.spec)


@RULES.warn("nodeclass.ec2-term-mixed")
def term_mixed(review: EC2Review) -> Problems:
    """A selector term has a field that the provider ignores, because another field of the term wins."""
    for terms in review.term_lists:
        for i, term in terms:
            winner = next((name for name in terms.selector.precedence if term.get(name)), None)
            if winner and len(term) > 1 and i not in terms.refused_mixes:
                ignored = " and ".join(name for name in term if name != winner)
                message = f"the provider uses {winner} and ignores {ignored}; write one term for each"
                yield _in_term(terms, i, message, winner)


@RULES.deny("nodeclass.ec2-term-id", upstream="controller, if no other term matches")
def term_id(review: EC2Review) -> Problems:
    """The `id` of a selector term has text around the id, so it matches nothing.
    It is a warning while another term of the list may match."""
    for terms in review.term_lists:
        selector = terms.selector
        dead = [(i, term["id"]) for i, term in terms if "id" in term and _matches_nothing(selector, term["id"])]
        others = len(dead) < sum(selector.selects(term) for _, term in terms)
        for i, written in dead:
            if selector.has_id(written):
                consequence = "this term matches nothing" if others else "the class would never be Ready"
                message = f"{quoted(written)} is not a valid {selector.noun} id, so {consequence}; write only one id"
                yield _in_field(terms, i, "id", message, written, warn_only=others)


@RULES.warn("nodeclass.ec2-term-empty")
def term_empty(review: EC2Review) -> Problems:
    """A selector term has only empty fields, so it selects everything that is visible in the region."""
    for terms in review.term_lists:
        for i, term in terms:
            # An empty id, alias or the like is refused by the schema.
            if term.keys() & {"tags", "name", "ssmParameter"} and not any(term.values()):
                message = f"has no filter, so it selects every {terms.selector.noun} in the region; fill or remove it"
                yield _in_term(terms, i, message, "empty")


def _matches_nothing(selector: SelectorKind, written: str) -> bool:
    # EC2 filters may expand wildcards.
    return not (selector.is_id(written) or "*" in written or "?" in written)


def _list_problems(terms: TermList) -> Problems:
    path, noun = terms.selector.path, terms.selector.noun
    if terms.count > MOST_TERMS:
        message = f"has {terms.count} terms, and the schema allows {MOST_TERMS}; select by tags instead"
        yield Problem(path, message, (path, "too many"))
    elif not terms.count and terms.selector is not RESERVATIONS:
        yield Problem(path, f"has no term, so no {noun} is selected; add one", (path, "none"))
    elif not terms.count and terms.is_present:
        yield Problem(path, "is empty, which the schema refuses; add a term or remove the field", (path, "none"))


def _term_problems(terms: TermList, i: int, term: TermFields) -> Problems:
    selector = terms.selector
    if not selector.selects(term):
        yield _in_term(terms, i, f"selects no {selector.noun}; set one of {', '.join(selector.selecting)}", "nothing")
    if i in terms.refused_mixes:
        key = terms.refused_mixes[i]
        message = f"{key} cannot be combined with {' or '.join(selector.clashes(term, key))}; keep one"
        # The same finding for each pair of fields, so that an update may drop them one at a time.
        for pair in selector.clashing_pairs(term):
            yield _in_term(terms, i, message, pair)
    if "alias" in term and terms.count > 1:
        yield _in_term(terms, i, "an alias must be the only AMI term; remove it or the other terms", "alias")


def _value_problems(terms: TermList, i: int, term: TermFields) -> Problems:
    selector, tags = terms.selector, term.get("tags", {})
    if "id" in term and not selector.has_id(term["id"]):
        message = (
            f"{quoted(term['id'])} is not a valid {selector.noun} id; write it as {selector.id_prefix}0123456789abcdef0"
        )
        yield _in_field(terms, i, "id", message, term["id"])
    if len(tags) > _MOST_TAGS:
        message = f"has {len(tags)} tags, and the schema allows {_MOST_TAGS}; remove some"
        yield _in_field(terms, i, "tags", message, None)
    for key, value in tags.items():
        if not (key and value):
            message = 'has an empty key or value, which the schema refuses; "*" matches any value'
            yield _in_field(terms, i, "tags", message, key)
    if "ownerID" in term and not _account(term["ownerID"]):
        message = f"{quoted(term['ownerID'])} is not an AWS account; write its 12 digits"
        yield _in_field(terms, i, "ownerID", message, term["ownerID"])
    criteria = term.get("instanceMatchCriteria")
    if criteria not in (None, "open", "targeted"):
        message = f"{quoted(criteria)} is not known; use open or targeted"
        yield _in_field(terms, i, "instanceMatchCriteria", message, criteria)


def _placement_problems(spec: EC2Spec) -> Problems:
    path, group = "spec.placementGroupSelector", spec.placement_group_selector
    if group is None:
        return
    if (group.name is None) == (group.id is None) or group.name == "":
        yield Problem(path, "does not name one placement group; set either name or id", path)
    elif group.id is not None and not _placement_group(group.id):
        message = f"{quoted(group.id)} is not a valid placement group id; write it as pg-0123456789abcdef0"
        yield Problem(f"{path}.id", message, (path, group.id))


def _in_term(terms: TermList, i: int, message: str, fault: object) -> Problem:
    """`fault` leaves out the rest of the term, so that an update may mend something else in it."""
    path = terms.selector.path
    return Problem(f"{path}[{i}]", message, (path, fault))


def _in_field(terms: TermList, i: int, name: str, message: str, value: object, warn_only: bool = False) -> Problem:
    path = terms.selector.path
    return Problem(f"{path}[{i}].{name}", message, (path, name, value), warn_only=warn_only)
