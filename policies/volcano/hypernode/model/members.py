"""A HyperNode's members, sorted by what the scheduler does with them in `pkg/scheduler/api/hyper_node_info.go`."""

from collections.abc import Iterable

from policies.kube import names, regex
from policies.kube.labels import LabelSelector
from policies.kube.regex import Pattern, PatternError, PatternTooLargeError
from policies.volcano.hypernode.model.selectors import ByLabels, ByName, NodeSelector
from policies.volcano.hypernode.views import MEMBER_TYPES, Member, Spec

# A leaf has a handful of selectors. These leave room for one selector, or one alternative, for each of its Nodes.
MOST_LABEL_SELECTORS = 2_000
MOST_PATTERNS = 1_000
MOST_PATTERN_CHARACTERS = 100_000
MOST_PATTERN_INSTRUCTIONS = 200_000

_STEPS_TO_COMPILE = 500
_STEPS_PER_CHARACTER = 20
_STEPS_PER_TERM = 70
_STEPS_PER_VALUE = 15


def steps_to_read(member: Member) -> int:
    """What `Members.add` costs, in the steps of `Budget`."""
    selector = member.selector
    if selector and selector.regex_match:
        return _STEPS_TO_COMPILE + _STEPS_PER_CHARACTER * regex.weight(selector.regex_match.pattern)
    if selector and selector.label_match:
        labels, terms = selector.label_match.match_labels, selector.label_match.match_expressions
        values = sum(len(term.values) for term in terms)
        return _STEPS_PER_TERM * (1 + len(labels) + len(terms)) + _STEPS_PER_VALUE * values
    return _STEPS_PER_TERM


def children_of(spec: Spec) -> tuple[str, ...]:
    """The distinct names of the children, without the cost of compiling the other members."""
    members = (member for member in spec.members if member.type == "HyperNode")
    named = (member for member in members if member.selector and member.selector.exact_match)
    return tuple(dict.fromkeys(filter(None, map(_exact_name, named))))


def _exact_name(member: Member) -> str:
    """Empty unless the member has just an exact name, and a valid one."""
    selector = member.selector
    if selector is None or selector.exact_match is None or selector.kind_count != 1:
        return ""
    return selector.exact_match.name if names.is_dns_subdomain(selector.exact_match.name) else ""


class Members:
    """Each mapping is keyed by the position in `spec.members`."""

    __slots__ = (
        "_instructions",
        "_weight",
        "children",
        "errors",
        "excess",
        "label_selectors",
        "nodes",
        "patterns",
        "selectors",
        "void",
    )

    def __init__(self, members: Iterable[Member] = ()) -> None:
        self.nodes: dict[int, str] = {}
        self.selectors: dict[int, NodeSelector] = {}
        self.children: dict[int, str] = {}
        # Members that select nothing, whatever the cluster holds, and why their patterns do not compile.
        self.void: dict[int, Member] = {}
        self.errors: dict[int, str] = {}
        # The limit that the spec is over. Patterns and label selectors past it are not read.
        self.excess = ""
        # How many of each have been read.
        self.label_selectors = self.patterns = 0
        self._weight = self._instructions = 0
        for i, member in enumerate(members):
            self.add(i, member)

    @property
    def steps_to_compile(self) -> int:
        """What the patterns have cost, in the steps of `Budget`. Nothing else is as slow to read."""
        return _STEPS_TO_COMPILE * self.patterns + _STEPS_PER_CHARACTER * self._weight

    def add(self, i: int, member: Member) -> None:
        selector = member.selector
        if selector is None or selector.kind_count != 1 or member.type not in MEMBER_TYPES:
            # The pattern is judged all the same, so that repairing the rest brings no new fault to light.
            if selector and selector.regex_match and not self.excess:
                self._add_pattern(i, selector.regex_match.pattern)
                self.selectors.pop(i, None)
        elif selector.exact_match:
            name = _exact_name(member)
            if name:
                (self.nodes if member.type == "Node" else self.children)[i] = name
                return
        elif member.type == "Node" and not self.excess:
            if selector.label_match:
                self._add_labels(i, selector.label_match)
            elif selector.regex_match:
                self._add_pattern(i, selector.regex_match.pattern)
        if i not in self.selectors:
            self.void[i] = member

    def _add_labels(self, i: int, selector: LabelSelector) -> None:
        if self.label_selectors >= MOST_LABEL_SELECTORS:
            self.excess = f"more than {MOST_LABEL_SELECTORS:,} label selectors"
        elif not selector.is_empty and selector.is_valid:
            self.label_selectors += 1
            self.selectors[i] = ByLabels(selector)

    def _add_pattern(self, i: int, text: str) -> None:
        self._weight += regex.weight(text)
        self.patterns += bool(text)
        if self.patterns > MOST_PATTERNS:
            self.excess = f"more than {MOST_PATTERNS:,} patterns"
        elif self._weight > MOST_PATTERN_CHARACTERS:
            self.excess = f"patterns that cost more to compile than {MOST_PATTERN_CHARACTERS:,} plain characters"
        elif text:
            self._compile(i, text)

    def _compile(self, i: int, text: str) -> None:
        try:
            pattern = Pattern(text)
            self._instructions += pattern.size
            if self._instructions > MOST_PATTERN_INSTRUCTIONS:
                raise PatternTooLargeError
            self.selectors[i] = ByName(pattern)
        except PatternError as error:
            self.errors[i] = str(error)
        except PatternTooLargeError:
            self.excess = "patterns that compile to too large a program"
