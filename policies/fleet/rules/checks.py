"""Checks that the rules of several kinds share."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence, Sized
from typing import TypeVar

from policies.engine import Problem, Problems
from policies.engine.budget import Budget
from policies.engine.text import did_you_mean, listed, quoted
from policies.fleet.model.contradictions import Conflict, dead_ends
from policies.fleet.model.terms import Term
from policies.fleet.views import ClusterSelector
from policies.kube import names

Item = TypeVar("Item", bound=Hashable)

# Upstream registers no webhook for ResourcePlacement.
PLACEMENT_WEBHOOK = "webhook, for ClusterResourcePlacement only"
NEWER_PLACEMENT_WEBHOOK = "webhook after v0.3.1, for ClusterResourcePlacement only"

_MOST_TERMS = 10
_STEPS_PER_COMPARISON = 600


def one_of(field: str, value: str, allowed: Sequence[str]) -> Problems:
    if value not in allowed:
        name = field.rpartition(".")[2]
        choices = " or ".join(filter(None, (", ".join(allowed[:-1]), allowed[-1])))
        yield Problem(field, f"{quoted(value)} is not a valid {name}; write {choices}", (name, value))


def at_most(field: str, items: Sized, most: int) -> Problems:
    if len(items) > most:
        message = f"has {len(items)} entries, and KubeFleet takes at most {most}; remove some, or split the object"
        yield Problem(field, message, (field.rpartition(".")[2], most))


def misplaced(field: str, message: str, parts: Collection[object], warn_only: bool = False) -> Problems:
    """One finding with a fault for each part, so that an update may drop or reorder the parts but not add one."""
    name = field.rpartition(".")[2]
    for part in parts or [None]:
        yield Problem(field, message, (name, part), warn_only=warn_only)


def suggestion(word: str, known: Collection[str], budget: Budget, cutoff: float = 0.7) -> str:
    """`; did you mean "x"?`, or nothing. The finding matters more than the hint, so it is given up first."""
    steps = _STEPS_PER_COMPARISON * len(known) * (1 + len(word) // 16)
    if not budget.affords(2 * steps):
        return ""
    budget.spend(steps)
    return did_you_mean(word, known, cutoff)


def repeats(items: Iterable[Item]) -> Iterator[tuple[int, Item]]:
    """Each item that came before, with its index."""
    seen: set[Item] = set()
    for i, item in enumerate(items):
        if item in seen:
            yield i, item
        seen.add(item)


def key_and_value(path: str, key: str | None, value: str, noun: str, warn_only: bool = False) -> Problems:
    """The form that taints and tolerations share with labels. A key of None is not checked."""
    if key is not None and not names.is_qualified_name(key):
        yield Problem(
            f"{path}.key",
            f"{quoted(key)} is not a valid {noun} key; write {names.QUALIFIED_FORM}",
            key,
            warn_only=warn_only,
        )
    if not names.is_label_value(value):
        message = f"{quoted(value)} is not a valid {noun} value; write {names.SEGMENT_FORM}"
        yield Problem(f"{path}.value", message, ("value", value), warn_only=warn_only)


def term_list(path: str, selector: ClusterSelector | None) -> Problems:
    if selector is None:
        return
    if selector.cluster_selector_terms is None:
        message = "is missing, so the selector is refused; list the terms under it, or write [] for all clusters"
        yield Problem(f"{path}.clusterSelectorTerms", message, "clusterSelectorTerms")
    else:
        yield from at_most(f"{path}.clusterSelectorTerms", selector.cluster_selector_terms, _MOST_TERMS)


def label_selectors(terms: Iterable[Term], consequence: str) -> Problems:
    for term in terms:
        if not term.labels_parse and term.written.label_selector:
            yield from term.written.label_selector.problems(f"{term.path}.labelSelector", consequence)


def dead_terms(terms: Collection[Term], consequence: str, warn_only: bool = True) -> Problems:
    for term in terms:
        for conflict in dead_ends(term):
            yield conflict_problem(term, conflict, consequence, warn_only)


def conflict_problem(term: Term, conflict: Conflict, consequence: str, warn_only: bool = False) -> Problem:
    parts = [quoted(part) for part in conflict.parts]
    asked = " and ".join(parts) if len(parts) == 2 else listed(parts, 3)
    message = (
        f"{quoted(conflict.subject)} cannot satisfy {asked} at once, {consequence}; put alternatives in separate terms"
    )
    return Problem(term.path, message, conflict, warn_only=warn_only)
