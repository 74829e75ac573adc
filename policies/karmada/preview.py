"""The one line that a server-side dry run gets."""

from policies.engine.text import quoted
from policies.karmada.forecast import Forecast, affordable_objects
from policies.karmada.placement import Placement
from policies.karmada.prediction import Prediction
from policies.karmada.scheduler import NoCluster, Scheduler
from policies.kube.placement import chosen_clusters, gained_and_lost

_SHOWN = 3


def preview(forecast: Forecast, old: Placement | None) -> str | None:
    """Of the selected Deployments if there are any: the objects that go with them add nothing worth a line."""
    selected = forecast.selected
    total = len(selected.deployments or selected.unseen)
    shown = forecast.predictions[: min(total, _SHOWN)]
    parts = [
        f"{f'{prediction.workload} on ' if total > 1 else ''}{summary(prediction)}{_change(prediction, old)}"
        for prediction in shown
    ]
    if shown and total > len(shown):
        parts.append(f"and {total - len(shown)} more")
    return "; ".join([*parts, *claims(forecast)]) or None


def summary(prediction: Prediction) -> str:
    shares = [f"{name}={share}" if (share := prediction.share(name)) else name for name in prediction.targets]
    line = chosen_clusters(shares, len(prediction.scheduler.members))
    failure, outcome = prediction.attempt.failure, prediction.outcome
    if failure:
        return f"{line}; {failure.reason}"
    if outcome.doubt:
        return f"{'' if outcome.assignments else 'among '}{line}; {outcome.doubt}"
    return line


def claims(forecast: Forecast) -> list[str]:
    """What the policy matches and will not place."""
    claimed = forecast.selected.claimed
    if not claimed:
        return []
    first = claimed[min(claimed)]
    owner = quoted(first.claimed_by[1] if first.claimed_by else "")
    others = f", and {len(claimed) - 1} more with theirs" if len(claimed) > 1 else ""
    return [f"{first} stays with the policy {owner}{others}"]


def _change(prediction: Prediction, old: Placement | None) -> str:
    """Against where the workload runs or, if it has no binding, where the old placement would put it."""
    if old is None or not isinstance(prediction.attempt.failure, NoCluster | None):
        return ""
    members = prediction.scheduler.members
    before, sure_before = list(prediction.binding.held), True
    if not before:
        if not affordable_objects(old, len(members)):
            return ""
        earlier = Prediction(Scheduler(old, members), prediction.workload, prediction.binding)
        before, sure_before = earlier.targets, _knows_targets(earlier)
    change = gained_and_lost(before, prediction.targets)
    if sure_before and _knows_targets(prediction):
        return change
    return change.replace("; gains ", "; may gain ").replace("; loses ", "; may lose ")


def _knows_targets(prediction: Prediction) -> bool:
    outcome = prediction.outcome
    return not outcome.doubt or len({frozenset(assignment) for assignment in outcome.assignments}) == 1
