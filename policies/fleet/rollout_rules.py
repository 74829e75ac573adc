"""Rules on what a placement carries and how it rolls out."""

import re

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.fleet import checks
from policies.fleet.kinds import CLUSTER_PLACEMENT
from policies.fleet.placement import PlacementReview

RULES = Rules[PlacementReview]()

_LONGEST_NAME = 63
_EXTERNAL = "External"
_ROLLING_UPDATE = "spec.strategy.rollingUpdate"
_percentage = re.compile("(?:100|[0-9]{1,2})%").fullmatch


@RULES.deny("fleet.name-length", upstream=checks.PLACEMENT_WEBHOOK)
def name_fits_a_label(review: PlacementReview) -> Problems:
    """A placement's name is longer than 63 characters."""
    name = review.obj.metadata.name
    if len(name) > _LONGEST_NAME:
        message = f"has {len(name)} characters, too many for the labels that carry it; use at most {_LONGEST_NAME}"
        yield Problem("metadata.name", message, name)


@RULES.deny("fleet.reserved-namespace")
def namespaces_are_not_reserved(review: PlacementReview) -> Problems:
    """A ClusterResourcePlacement selects the contents of `default` or of a namespace that starts with `kube-` or
    `fleet-`. KubeFleet admits it and then places nothing."""
    if review.request.kind != CLUSTER_PLACEMENT.name:
        return
    for i, selector in enumerate(review.obj.spec.resource_selectors):
        with_contents = (
            selector.kind == "Namespace" and not selector.group and selector.selection_scope != "NamespaceOnly"
        )
        if with_contents and (selector.name == "default" or selector.name.startswith(("kube-", "fleet-"))):
            message = (
                f"KubeFleet reserves the namespace {quoted(selector.name)}, so the whole placement would fail; "
                "use another namespace, or selectionScope NamespaceOnly"
            )
            yield Problem(f"spec.resourceSelectors[{i}].name", message, selector.name)


@RULES.deny("fleet.strategy", upstream=checks.PLACEMENT_WEBHOOK)
def strategy_is_consistent(review: PlacementReview) -> Problems:
    """The strategy has an unknown type or settings of another type, or `maxUnavailable` or `maxSurge` is neither a
    count nor a percentage."""
    strategy = review.obj.spec.strategy
    if strategy.type:
        yield from checks.one_of("spec.strategy.type", strategy.type, ("RollingUpdate", _EXTERNAL))
    if rolling := strategy.rolling_update:
        if strategy.type == _EXTERNAL:
            yield Problem(_ROLLING_UPDATE, "an External strategy takes no rollingUpdate; remove it", _EXTERNAL)
        yield from _budget_faults("maxUnavailable", rolling.max_unavailable)
        yield from _budget_faults("maxSurge", rolling.max_surge)
    if apply := strategy.apply_strategy:
        if apply.type:
            types = ("ClientSideApply", "ServerSideApply", "ReportDiff")
            yield from checks.one_of("spec.strategy.applyStrategy.type", apply.type, types)
        if apply.server_side_apply_config is not None and apply.type != "ServerSideApply":
            message = "only the apply type ServerSideApply reads this; set that type, or remove it"
            yield Problem("spec.strategy.applyStrategy.serverSideApplyConfig", message, "serverSideApplyConfig")


def _budget_faults(name: str, budget: int | str | None) -> Problems:
    if isinstance(budget, int) and budget < 0:
        yield Problem(
            f"{_ROLLING_UPDATE}.{name}", f"{quoted(budget)} is negative; write 0 or more", (name, str(budget))
        )
    elif isinstance(budget, str) and not _percentage(budget):
        message = f"{quoted(budget)} is no percentage; write 0% to 100%, or a number without quotes"
        yield Problem(f"{_ROLLING_UPDATE}.{name}", message, (name, budget))


@RULES.deny("fleet.external-is-final", on=("UPDATE",), upstream="schema, unless a ResourcePlacement drops its strategy")
def strategy_stays_external(review: PlacementReview) -> Problems:
    """An update takes the strategy away from External."""
    if review.old and review.old.spec.strategy.type == _EXTERNAL != review.obj.spec.strategy.type:
        message = "a strategy cannot leave External; keep type: External, or create a new placement"
        yield Problem("spec.strategy.type", message)


@RULES.warn("fleet.rollout-stalls")
def rollout_has_a_budget(review: PlacementReview) -> Problems:
    """`maxUnavailable` is 0 or 0%, so ready clusters never get a new version of the resources."""
    strategy = review.obj.spec.strategy
    rolling = strategy.rolling_update
    if rolling and strategy.type != _EXTERNAL and rolling.max_unavailable in (0, "0%", "00%"):
        message = "an update in place counts as unavailable, so with 0 ready clusters keep the old version; allow 1"
        yield Problem(f"{_ROLLING_UPDATE}.maxUnavailable", message)
