"""Rules on ClusterStagedUpdateStrategy and StagedUpdateStrategy. No upstream webhook checks them."""

from policies.engine import Problem, Problems, Review, Rules
from policies.engine.text import quoted
from policies.fleet.model.selection import label_criterion
from policies.fleet.model.stages import stage_problems
from policies.fleet.views import Stage, StagedStrategy

RULES = Rules[Review[StagedStrategy]]()

_TWO_STAGES = "and a run fails if a cluster is in two stages"


@RULES.deny("fleet.stage-invalid")
def stages_are_valid(review: Review[StagedStrategy]) -> Problems:
    """A stage has a label selector that does not parse, two tasks of one type after it, or a wait of zero. Every run
    of the strategy then fails, even if the stage has no cluster."""
    for i, stage in enumerate(review.obj.spec.stages):
        yield from stage_problems(stage, f"spec.stages[{i}]")


@RULES.warn("fleet.stage-selector")
def stages_divide_the_clusters(review: Review[StagedStrategy]) -> Problems:
    """A strategy has no stages, a stage has no label selector, or two stages take the same clusters on any fleet."""
    stages = review.obj.spec.stages
    if not stages:
        yield Problem("spec.stages", "is empty, so a run fails for any cluster; add a stage with labelSelector: {}")
    selecting = sum(stage.label_selector is not None for stage in stages)
    first_alike: dict[object, Stage] = {}
    for i, stage in enumerate(stages):
        selector, path = stage.label_selector, f"spec.stages[{i}]"
        if selector is None:
            yield Problem(path, "without a labelSelector the stage takes no cluster; for all of them write {}")
        elif selector.is_empty and selecting > 1:
            message = f"takes every cluster, also those of the other stages, {_TWO_STAGES}; select the rest with NotIn"
            yield Problem(f"{path}.labelSelector", message)
        elif selector.is_valid:
            first = first_alike.setdefault(label_criterion(selector), stage)
            if first is not stage:
                message = (
                    f"takes the same clusters as the stage {quoted(first.name)}, {_TWO_STAGES}; change one of them"
                )
                yield Problem(f"{path}.labelSelector", message)
