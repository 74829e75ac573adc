"""Why a cluster is not chosen. The filters decide; this only puts their answer into words."""

from collections.abc import Iterator

from policies.engine import Grid
from policies.engine.text import counted, listed, printable, quoted
from policies.fleet.filters import Failure, with_affinity, with_labels, with_namespace, with_property
from policies.fleet.forecast import Forecast, Ranking
from policies.fleet.members import Member
from policies.fleet.spread import Spread
from policies.fleet.terms import Term
from policies.fleet.views import PICK_FIXED, PICK_N
from policies.kube import quantity
from policies.kube.labels import LabelSelector

TOO_MUCH_WORK = "the policy is too large to forecast on this fleet"
PARTLY_KNOWN = "The fleet may have more MemberClusters than are known here; pass --state or --cluster."
_LONGEST_REASON = 160
_MOST_TERMS_SHOWN = 10


def why_filtered(forecast: Forecast, member: Member) -> str | None:
    """The first filter that the cluster fails, in the scheduler's order."""
    failures: list[Failure] = []
    if not with_affinity(forecast.required, [member], failures):
        if failures:
            return f"fails scheduling: {describe_failure(failures[0])}"
        misses = [_why_missed(term, member) for term in forecast.required[:_MOST_TERMS_SHOWN]]
        return misses[0] if len(misses) == 1 else "; ".join(f"term {i}: {miss}" for i, miss in enumerate(misses))
    if member.ineligible:
        return member.ineligible
    if not with_namespace(forecast.namespace, [member]):
        return f"it has no namespace {quoted(forecast.namespace)}"
    if taint := forecast.tolerations.obstacle(member.taints):
        return f"taint {quoted(taint)} is not tolerated"
    return None


def describe_failure(failure: Failure) -> str:
    if not failure.unreadable:
        return f"{failure.path} is malformed"
    member = min(failure.members, key=lambda member: member.name)
    others = f" and {len(failure.members) - 1} more" if len(failure.members) > 1 else ""
    text = quoted(member.texts[failure.unreadable])
    return f"{quoted(failure.unreadable)} is {text} on {member.name}{others}, which is no quantity"


def why_no_forecast(forecast: Forecast) -> str:
    """For a forecast that chooses nothing because it cannot tell."""
    if forecast.failures:
        return f"scheduling fails for all clusters: {describe_failure(forecast.failures[0])}"
    count = forecast.policy.number_of_clusters
    if forecast.is_affordable and (forecast.candidates is None or count is None or count < 0):
        return "the policy is malformed"
    return TOO_MUCH_WORK


def cluster_table(forecast: Forecast) -> Grid:
    """One row for each cluster, the chosen ones first."""
    order = {name: i for i, name in enumerate(forecast.chosen or ())}
    members = sorted(forecast.fleet, key=lambda member: (order.get(member.name, len(order)), member.name))
    reasons = dict(_fixed_reasons(forecast) if forecast.type == PICK_FIXED else _reasons(forecast, order))
    rows = [
        [member.name, "yes", "" if member.healthy else "unhealthy: it is skipped once that has lasted 5 minutes"]
        if member.name in order
        else [member.name, "no", reasons[member.name]]
        for member in members
    ]
    columns = ["Cluster", "Chosen", "Reason"]
    rows += [[name, "no", reasons[name]] for name in sorted(reasons.keys() - {member.name for member in members})]
    if forecast.type == PICK_N and forecast.ranking:
        columns[2:2] = ["Pick", "Score"]
        for row in rows:
            row[2:2] = [str(order[row[0]] + 1 if row[0] in order else ""), str(forecast.ranking.scores.get(row[0], ""))]
    return Grid("Clusters", columns, [[printable(cell) for cell in row] for row in rows])


def _fixed_reasons(forecast: Forecast) -> Iterator[tuple[str, str]]:
    named = set(forecast.policy.cluster_names or ())
    for name in named.difference(member.name for member in forecast.fleet):
        yield name, "no such MemberCluster is known"
    for member in forecast.fleet:
        yield member.name, member.ineligible if member.name in named else "it is not in clusterNames"


def _reasons(forecast: Forecast, chosen: dict[str, int]) -> Iterator[tuple[str, str]]:
    ranking = forecast.ranking
    # If the count was reached, it is the count that keeps the others out and not the spread.
    stalled = ranking.spreads if ranking and len(ranking.picked) != forecast.policy.number_of_clusters else []
    open_domains = [(spread, spread.points()) for spread in stalled]
    for member in forecast.fleet:
        if member.name not in chosen:
            if reason := why_filtered(forecast, member):
                yield member.name, reason
            elif ranking:
                yield member.name, _why_outranked(forecast, ranking, member, open_domains)
            else:
                yield member.name, "it passes the filters, but the placement as a whole has no forecast"


def _why_missed(term: Term, member: Member) -> str:
    for requirement in term.requirements:
        if not with_labels([requirement], [member]):
            return clipped(LabelSelector(match_expressions=(requirement,)).mismatch(member.labels) or "")
    missed = next(expression for expression in term.expressions if not with_property(expression, [member], []))
    observed = quantity.show(member.values[missed.name]) if missed.name in member.values else "not reported"
    return clipped(f"{missed.name} is {observed}, wants {missed}")


def _why_outranked(
    forecast: Forecast, ranking: Ranking, member: Member, open_domains: list[tuple[Spread, dict[str | None, int]]]
) -> str:
    if not forecast.policy.number_of_clusters:
        return "numberOfClusters is 0"
    for spread, points in open_domains:
        key, max_skew = spread.constraint.topology_key, spread.constraint.max_skew
        if (domain := member.labels.get(key)) is not None and domain not in points:
            has = f"{key}={domain} has {counted(spread.picks[domain], 'pick')}"
            return clipped(f"{has} and the emptiest domain {min(spread.picks.values())}, maxSkew is {max_skew}")
    last = ranking.picked[-1]
    score, needed = ranking.scores[member.name], ranking.scores[last]
    if score < needed:
        return f"score is {score}, the last pick has {needed}"
    if ranking.spreads and (score > needed or member.name > last):
        return f"{last} ranks higher on the spread over {listed([c.topology_key for c in forecast.constraints])}"
    return f"it ties with {last}, which {'has the greater name' if member.name < last else 'is already placed'}"


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_REASON else f"{text[:_LONGEST_REASON]}..."
