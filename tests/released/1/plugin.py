"""Every NodePool names the team that pays for it, and each team is a Namespace."""

from policies.engine import (
    Facts,
    Family,
    Kind,
    Object,
    Policy,
    Problem,
    Problems,
    Review,
    Rules,
    Settings,
    Table,
    lazy,
)

NODE_POOL = Kind("karpenter.sh", "NodePool", "nodepools", ("v1",))
NAMESPACE = Kind("", "Namespace", "namespaces", ("v1",))

# usher watches the kind of each table, and keeps one row for each of its objects.
NAMESPACES = Table(NAMESPACE, Object, keep=lambda namespace: namespace.metadata.name, metadata_only=True)


class OwnersSettings(Settings):
    """The section `families.owners` of the configuration."""

    label: str = "example.com/team"


class PoolReview(Review[Object]):
    @lazy
    def label(self) -> str:
        return self.config.settings(OwnersSettings).label

    @lazy
    def team(self) -> str:
        return self.obj.metadata.labels.get(self.label, "")

    def facts(self) -> Facts:
        return {"team": self.team} if self.team else {}


RULES = Rules[PoolReview]()


@RULES.deny("owners.no-team")
def no_team(review: PoolReview) -> Problems:
    """A NodePool names no team."""
    if not review.team:
        yield Problem("metadata.labels", f"no team would pay for these nodes; add the label {review.label}")


@RULES.warn("owners.unknown-team", needs=[NAMESPACE])
def unknown_team(review: PoolReview) -> Problems:
    """A NodePool names a team that has no Namespace."""
    if review.team and ("", review.team) not in review.state.rows(NAMESPACES):
        message = f"there is no Namespace {review.team[:63]!r}, so no team would get the bill; check the spelling"
        yield Problem(f"metadata.labels[{review.label}]", message, review.team)


FAMILY = Family(
    name="owners",
    policies=[Policy(kinds=[NODE_POOL], view=Object, review=PoolReview, rule_sets=[RULES])],
    tables=[NAMESPACES],
    settings=OwnersSettings,
)
