"""Rules on a placement's name, and on how it rolls out."""

import re

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.fleet.review import PlacementReview
from policies.fleet.rules import checks
from policies.fleet.views import EXTERNAL

RULES = Rules[PlacementReview]()

_LONGEST_NAME = 63
_ROLLING_UPDATE = "spec.strategy.rollingUpdate"
_percentage = re.compile("(?:100|[0-9]{1,2})%").fullmatch


@RULES.deny("fleet.name-length", upstream=checks.PLACEMENT_WEBHOOK)
def name_fits_a_label(review: PlacementReview) -> Problems:
    """A placement's name is longer than 63 characters."""
    name = review.obj.metadata.name
    if len(name) > _LONGEST_NAME:
        message = f"has {len(name)} characters, too many for the labels that carry it; use at most {_LONGEST_NAME}"
        yield Problem("metadata.name", message, name)


@RULES.deny("fleet.strategy", upstream=checks.PLACEMENT_WEBHOOK)
def strategy_is_consistent(review: PlacementReview) -> Problems:
    """The strategy has an unknown type or settings of another type, or `maxUnavailable` or `maxSurge` is neither a
    count nor a percentage. For a ResourcePlacement, settings of another type are a warning."""
    strategy = review.obj.spec.strategy
    if strategy.type:
        yield from checks.one_of("spec.strategy.type", strategy.type, ("RollingUpdate", EXTERNAL))
    rolling, apply = strategy.rolling_update, strategy.apply_strategy
    if rolling and strategy.type == EXTERNAL:
        message = "an External strategy takes no rollingUpdate; remove it"
        yield Problem(_ROLLING_UPDATE, message, EXTERNAL, warn_only=review.is_namespaced)
    # An External ResourcePlacement is stored with its rollingUpdate, which nothing reads.
    if rolling and not (strategy.type == EXTERNAL and review.is_namespaced):
        yield from _allowance_faults("maxUnavailable", rolling.max_unavailable)
        yield from _allowance_faults("maxSurge", rolling.max_surge)
    if apply:
        if apply.type:
            types = ("ClientSideApply", "ServerSideApply", "ReportDiff")
            yield from checks.one_of("spec.strategy.applyStrategy.type", apply.type, types)
        if apply.server_side_apply_config is not None and apply.type != "ServerSideApply":
            message = "only the apply type ServerSideApply reads this; set that type, or remove it"
            field = "spec.strategy.applyStrategy.serverSideApplyConfig"
            yield Problem(field, message, "serverSideApplyConfig", warn_only=review.is_namespaced)


def _allowance_faults(name: str, allowance: int | str | None) -> Problems:
    if isinstance(allowance, int) and allowance < 0:
        yield Problem(
            f"{_ROLLING_UPDATE}.{name}", f"{quoted(allowance)} is negative; write 0 or more", (name, str(allowance))
        )
    elif isinstance(allowance, str) and not _percentage(allowance):
        message = f"{quoted(allowance)} is not a valid percentage; write 0% to 100%, or a number without quotes"
        yield Problem(f"{_ROLLING_UPDATE}.{name}", message, (name, allowance))


@RULES.deny("fleet.external-is-final", on=("UPDATE",), upstream="schema, unless a ResourcePlacement drops its strategy")
def strategy_stays_external(review: PlacementReview) -> Problems:
    """An update takes the strategy away from External. For a ResourcePlacement that drops its whole strategy it is a
    warning."""
    if review.old is None or not review.old.spec.is_external or review.obj.spec.is_external:
        return
    if review.is_namespaced and review.obj.spec.written_strategy is None:
        message = "without type: External, a rolling update takes over at once and skips the stages; keep the strategy"
        yield Problem("spec.strategy.type", message, warn_only=True)
    else:
        message = "a strategy cannot leave External; keep type: External, or create a new placement"
        yield Problem("spec.strategy.type", message)


@RULES.warn("fleet.rollout-stalls")
def rollout_can_proceed(review: PlacementReview) -> Problems:
    """`maxUnavailable` is 0 or 0%, so ready clusters never get a new version of the resources."""
    strategy = review.obj.spec.strategy
    rolling = strategy.rolling_update
    if rolling and strategy.type != EXTERNAL and rolling.max_unavailable in (0, "0%", "00%"):
        message = "an update in place counts as unavailable, so with 0 ready clusters keep the old version; allow 1"
        yield Problem(f"{_ROLLING_UPDATE}.maxUnavailable", message)
