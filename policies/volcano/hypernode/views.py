"""The view of a HyperNode, and its members sorted by what the scheduler does with them."""

from msgspec import field

from policies.engine import Object, View
from policies.kube import names, regex
from policies.kube.labels import LabelSelector
from policies.kube.regex import Pattern, PatternError, PatternTooLargeError

MEMBER_TYPES = ("Node", "HyperNode")

# A leaf has a handful of selectors. These leave room for one selector, or one alternative, for each of its Nodes.
MOST_LABEL_SELECTORS = 2_000
MOST_PATTERNS = 1_000
MOST_PATTERN_CHARACTERS = 100_000
MOST_PATTERN_INSTRUCTIONS = 200_000


class ExactMatch(View):
    name: str = ""


class RegexMatch(View):
    pattern: str = ""


class Selector(View):
    exact_match: ExactMatch | None = None
    regex_match: RegexMatch | None = None
    label_match: LabelSelector | None = None

    @property
    def kind_count(self) -> int:
        return (self.exact_match is not None) + (self.regex_match is not None) + (self.label_match is not None)

    def __str__(self) -> str:
        parts = (
            f"name {self.exact_match.name}" if self.exact_match else "",
            f"pattern {self.regex_match.pattern}" if self.regex_match else "",
            f"labels {self.label_match}" if self.label_match else "",
        )
        return " and ".join(filter(None, parts))


class Member(View):
    type: str = ""
    selector: Selector | None = None


class Spec(View):
    tier: int | None = None
    tier_name: str = ""
    members: tuple[Member, ...] = ()


class Status(View):
    node_count: int | None = None


class HyperNode(Object):
    spec: Spec | None = None
    status: Status = field(default_factory=Status)


class Members:
    """The members of one spec. Each mapping is keyed by the position in `spec.members`."""

    __slots__ = (
        "_characters",
        "_count",
        "_instructions",
        "children",
        "errors",
        "excess",
        "labels",
        "nodes",
        "patterns",
        "void",
    )

    def __init__(self, spec: Spec) -> None:
        self.nodes: dict[int, str] = {}
        self.patterns: dict[int, Pattern] = {}
        self.labels: dict[int, LabelSelector] = {}
        self.children: dict[int, str] = {}
        # Members that select nothing, whatever the cluster holds, and why their patterns do not compile.
        self.void: dict[int, Member] = {}
        self.errors: dict[int, str] = {}
        # The limit that the spec is over. Patterns and label selectors past it are not read.
        self.excess = ""
        self._characters = self._count = self._instructions = 0
        for i, member in enumerate(spec.members):
            if not self._add(i, member):
                self.void[i] = member

    def _add(self, i: int, member: Member) -> bool:
        selector = member.selector
        if selector is None or selector.kind_count != 1 or member.type not in MEMBER_TYPES:
            # The pattern is judged all the same, so that repairing the rest brings no new fault to light.
            if selector and selector.regex_match and not self.excess:
                self._add_pattern(i, selector.regex_match.pattern)
                self.patterns.pop(i, None)
            return False
        if selector.exact_match:
            if not names.is_dns_subdomain(selector.exact_match.name):
                return False
            (self.nodes if member.type == "Node" else self.children)[i] = selector.exact_match.name
            return True
        if member.type != "Node" or self.excess:
            return False
        if selector.label_match:
            return self._add_labels(i, selector.label_match)
        return selector.regex_match is not None and self._add_pattern(i, selector.regex_match.pattern)

    def _add_labels(self, i: int, selector: LabelSelector) -> bool:
        if len(self.labels) >= MOST_LABEL_SELECTORS:
            self.excess = f"more than {MOST_LABEL_SELECTORS:,} label selectors"
        elif not selector.is_empty and selector.is_valid:
            self.labels[i] = selector
        return i in self.labels

    def _add_pattern(self, i: int, text: str) -> bool:
        self._characters += regex.weight(text)
        self._count += bool(text)
        if self._count > MOST_PATTERNS:
            self.excess = f"more than {MOST_PATTERNS:,} patterns"
        elif self._characters > MOST_PATTERN_CHARACTERS:
            self.excess = f"more than {MOST_PATTERN_CHARACTERS:,} characters of patterns"
        elif text:
            self._compile(i, text)
        return i in self.patterns

    def _compile(self, i: int, text: str) -> None:
        try:
            pattern = Pattern(text)
            self._instructions += pattern.size
            if self._instructions > MOST_PATTERN_INSTRUCTIONS:
                raise PatternTooLargeError
            self.patterns[i] = pattern
        except PatternError as error:
            self.errors[i] = str(error)
        except PatternTooLargeError:
            self.excess = "patterns that compile to too large a program"
