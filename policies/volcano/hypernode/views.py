"""The view of a HyperNode."""

from msgspec import field

from policies.engine import Object, View
from policies.kube.labels import LabelSelector

MEMBER_TYPES = ("Node", "HyperNode")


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
