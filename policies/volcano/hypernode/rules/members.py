"""Rules that a HyperNode passes or fails on its own."""

from collections.abc import Hashable

from policies.engine import Problem, Problems, Rules
from policies.engine.text import did_you_mean, printable, quoted
from policies.kube import names
from policies.volcano.hypernode.kinds import SOURCE_LABEL
from policies.volcano.hypernode.review import HyperNodeReview
from policies.volcano.hypernode.views import MEMBER_TYPES, Member, Selector

RULES = Rules[HyperNodeReview]()
VOID_MEMBER_RULES = Rules[HyperNodeReview](when=lambda review: review.members.void)

_LONGEST_TIER_NAME = 253


@RULES.deny("hypernode.too-many-selectors", limit=True)
def too_many_selectors(review: HyperNodeReview) -> Problems:
    """The patterns or label selectors of one HyperNode are past the limits on their number or size."""
    excess = review.members.excess
    if excess:
        message = f"the members hold {excess}, too much to judge; give the Nodes one label and select that"
        yield Problem("spec.members", message, excess)


@RULES.deny("hypernode.tier", upstream="schema")
def tier(review: HyperNodeReview) -> Problems:
    """The tier is absent or negative."""
    written = review.spec.tier
    if review.obj.spec and (written is None or written < 0):
        fault = "is required" if written is None else f"is {written}"
        yield Problem("spec.tier", f"the tier {fault}; write 0 or more, lower for a closer network domain", written)


@RULES.deny("hypernode.tier-name-length", upstream="schema")
def tier_name_length(review: HyperNodeReview) -> Problems:
    """The tier name is longer than 253 characters."""
    name = review.spec.tier_name
    if len(name) > _LONGEST_TIER_NAME:
        message = f"the tier name has {len(name)} characters; write at most {_LONGEST_TIER_NAME}"
        yield Problem("spec.tierName", message, name)


@RULES.deny("hypernode.no-members", upstream="webhook")
def no_members(review: HyperNodeReview) -> Problems:
    """The HyperNode has no spec or no members."""
    if not review.spec.members:
        yield Problem("spec.members", "there are no members, so nothing can run here; list Nodes or HyperNodes")


@VOID_MEMBER_RULES.deny("hypernode.member-type", upstream="schema")
def member_type(review: HyperNodeReview) -> Problems:
    """A member's type is neither Node nor HyperNode."""
    for i, member in review.members.void.items():
        if member.type not in MEMBER_TYPES:
            fault = f"{quoted(member.type)} is not a member type" if member.type else "the type is required"
            remedy = did_you_mean(member.type, MEMBER_TYPES) or "; write Node or HyperNode"
            yield Problem(f"spec.members[{i}].type", fault + remedy, member.type)


@VOID_MEMBER_RULES.deny("hypernode.no-selector", upstream="webhook, up to v1.13")
def no_selector(review: HyperNodeReview) -> Problems:
    """A member has no selector."""
    for i, member in review.members.void.items():
        if member.selector is None:
            message = "the member has no selector, so it selects nothing; add exactMatch, regexMatch or labelMatch"
            yield Problem(f"spec.members[{i}].selector", message)


@VOID_MEMBER_RULES.deny("hypernode.selector-kinds", upstream="schema")
def selector_kinds(review: HyperNodeReview) -> Problems:
    """A selector has none or several of exactMatch, regexMatch and labelMatch."""
    for i, member in review.members.void.items():
        if member.selector and member.selector.kind_count != 1:
            count = member.selector.kind_count
            remedy = "give each its own member" if count else "add one"
            message = f"a selector takes one of exactMatch, regexMatch and labelMatch, and this has {count}; {remedy}"
            yield Problem(f"spec.members[{i}].selector", message)


@VOID_MEMBER_RULES.deny("hypernode.member-name", upstream="schema")
def member_name(review: HyperNodeReview) -> Problems:
    """An exact name is not a DNS subdomain, so no object can have it."""
    for i, member in review.members.void.items():
        exact = member.selector and member.selector.exact_match
        if exact and not names.is_dns_subdomain(exact.name):
            message = f"no object can be called {quoted(exact.name)}; write at most 253 {names.SUBDOMAIN_FORM}"
            yield Problem(f"spec.members[{i}].selector.exactMatch.name", message, exact.name)


@VOID_MEMBER_RULES.deny("hypernode.invalid-pattern", upstream="webhook")
def invalid_pattern(review: HyperNodeReview) -> Problems:
    """A pattern is empty, or is not a valid Go regular expression."""
    for i, member in review.members.void.items():
        match = member.selector and member.selector.regex_match
        if match and (not match.pattern or i in review.members.errors):
            message = "the pattern is empty; write a Go regular expression, such as ^gpu-[0-9]+$"
            if match.pattern:
                reason = printable(review.members.errors[i][:80])
                message = f"{quoted(match.pattern)} does not compile ({reason}), so it selects no Node; use Go's syntax"
            yield Problem(f"spec.members[{i}].selector.regexMatch.pattern", message, match.pattern)


@VOID_MEMBER_RULES.deny("hypernode.empty-label-selector")
def empty_label_selector(review: HyperNodeReview) -> Problems:
    """A label selector has no terms. Elsewhere in Kubernetes that selects everything, and in Volcano nothing."""
    for i, member in review.members.void.items():
        if member.selector and member.selector.label_match and member.selector.label_match.is_empty:
            message = "a selector without terms selects no Node in Volcano; add matchLabels or matchExpressions"
            yield Problem(f"spec.members[{i}].selector.labelMatch", message)


@VOID_MEMBER_RULES.deny("hypernode.invalid-label-selector")
def invalid_label_selector(review: HyperNodeReview) -> Problems:
    """A label selector has an unknown operator, the wrong number of values, or a malformed key or value."""
    for i, member in review.members.void.items():
        if member.selector and member.selector.label_match:
            path = f"spec.members[{i}].selector.labelMatch"
            yield from member.selector.label_match.problems(path, "so it selects no Node")


@VOID_MEMBER_RULES.deny("hypernode.child-selector")
def child_selector(review: HyperNodeReview) -> Problems:
    """A member of type HyperNode has a pattern or a label selector, which the scheduler skips."""
    for i, member in review.members.void.items():
        if member.type == "HyperNode" and member.selector and not member.selector.exact_match:
            kind = "regexMatch" if member.selector.regex_match else "labelMatch"
            message = f"the scheduler skips {kind} on a HyperNode member; name each child with exactMatch"
            if member.selector.kind_count:
                offending = _selector_under_repair(review, i) or member.selector
                yield Problem(f"spec.members[{i}].selector.{kind}", message, _described(offending))


def _selector_under_repair(review: HyperNodeReview, i: int) -> Selector | None:
    """The stored selector at this position, if its terms are missing or invalid. Mending them adds no fault."""
    stored = review.old.spec.members if review.old and review.old.spec else ()
    selector = stored[i].selector if i < len(stored) else None
    labels = selector.label_match if selector else None
    return selector if labels and (labels.is_empty or not labels.is_valid) else None


def _described(selector: Selector) -> object:
    """What a selector means, whatever the order of its terms and apart from those that need repair."""
    terms = selector.label_match.requirements if selector.label_match else ()
    valid = (term for term in terms if term.is_valid)
    return selector.regex_match, sorted((term.key, term.operator, sorted(term.values)) for term in valid)


@RULES.warn("hypernode.duplicate-member")
def duplicate_member(review: HyperNodeReview) -> Problems:
    """A member is identical to an earlier one."""
    members = review.members
    if max(len(members.nodes), len(members.children), members.label_selectors, members.patterns) < 2:
        return
    first: dict[Hashable, int] = {}
    for i, member in enumerate(review.spec.members):
        earlier = i if i in members.void else first.setdefault(_identity(member), i)
        if earlier != i:
            message = f"this repeats spec.members[{earlier}] and adds nothing; remove or correct it"
            yield Problem(f"spec.members[{i}]", message)


def _identity(member: Member) -> Hashable:
    if member.selector and member.selector.label_match:
        requirements = member.selector.label_match.requirements
        return frozenset((each.key, each.operator, frozenset(each.values)) for each in requirements)
    return member.type, str(member.selector)


@RULES.warn("hypernode.discovered")
def discovered(review: HyperNodeReview) -> Problems:
    """Someone other than Volcano's controller writes a HyperNode that carries the label of a discovery source."""
    source = review.obj.metadata.labels.get(SOURCE_LABEL)
    if source is not None and review.request.origin != "audit" and not review.by_volcano:
        message = (
            f"discovery by {quoted(source)} overwrites or deletes objects with this label; change the source's "
            "input, or drop the label from one of your own"
        )
        yield Problem(f"metadata.labels[{SOURCE_LABEL}]", message)
