"""How a staged update run sorts a placement's clusters into stages, after `controllers/updaterun/initialization.go`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from policies.engine import Problem
from policies.engine.budget import Budget
from policies.engine.text import quoted
from policies.fleet.model.members import Member
from policies.fleet.model.terms import label_parts
from policies.fleet.views import RunWithStatus, Stage
from policies.kube.golang import parse_int

_ZERO_DURATION = re.compile(r"0|(?:0+(?:\.0*)?[a-zµ]{1,2})+")
# No label value is longer.
_MOST_DIGITS = 63
_STEPS_PER_MATCH = 16


class RunRow(Struct, gc=False, kw_only=True):
    """A run that has not ended."""

    placement: str
    initialized: bool
    # Once it is initialised: its own copy of the strategy, and the clusters of each stage in their order.
    stages: tuple[Stage, ...]
    clusters: tuple[tuple[str, ...], ...]


def run_row(run: RunWithStatus) -> RunRow | None:
    status = run.status
    conditions = {condition.type: condition.status for condition in status.conditions}
    if "Succeeded" in conditions or conditions.get("Initialized") == "False" or run.metadata.deletion_timestamp:
        return None
    return RunRow(
        placement=run.spec.placement_name,
        initialized=conditions.get("Initialized") == "True",
        stages=status.staged_update_strategy_snapshot.stages,
        clusters=tuple(tuple(each.cluster_name for each in stage.clusters) for stage in status.stages_status),
    )


def stage_problems(stage: Stage, path: str) -> Iterator[Problem]:
    """What makes every run fail, even if the stage has no cluster."""
    if stage.label_selector:
        yield from stage.label_selector.problems(f"{path}.labelSelector", "so every run of the strategy would fail")
    seen: set[str] = set()
    for i, task in enumerate(stage.after_stage_tasks):
        field = f"{path}.afterStageTasks[{i}]"
        if task.type in seen:
            message = f"the stage has two tasks of the type {quoted(task.type)}, so every run would fail; keep one"
            yield Problem(field, message, ("twice", task.type))
        if task.type == "TimedWait" and _ZERO_DURATION.fullmatch(task.wait_time):
            message = "a wait of zero makes every run fail; remove the task, or wait at least 1s"
            yield Problem(f"{field}.waitTime", message, "zero")
        seen.add(task.type)


def are_usable(stages: Iterable[Stage]) -> bool:
    return not any(any(stage_problems(stage, "")) for stage in stages)


class StagingFault(Enum):
    TWO_STAGES = auto()
    NOT_SORTABLE = auto()
    NO_STAGE = auto()


class Staging(NamedTuple):
    # The names of the clusters of each stage, in the order in which they are updated.
    clusters: tuple[tuple[str, ...], ...]
    # For each fault, the clusters that have it and the stages that each of them is in.
    faults: dict[StagingFault, dict[str, list[Stage]]]


def sort_into_stages(stages: Sequence[Stage], members: Sequence[Member], budget: Budget) -> Staging:
    """The stages must be free of `stage_problems`. One without a label selector takes no cluster."""
    stages_of: dict[str, list[Stage]] = {member.name: [] for member in sorted(members, key=lambda each: each.name)}
    faults: dict[StagingFault, dict[str, list[Stage]]] = {}
    clusters = []
    for stage in stages:
        selector = stage.label_selector
        budget.spend(_STEPS_PER_MATCH * len(members) * label_parts(selector))
        ranks = {
            member.name: _rank(stage, member) for member in members if selector and selector.matches(member.labels)
        }
        for name in sorted(ranks):
            stages_of[name].append(stage)
            if ranks[name] is None:
                faults.setdefault(StagingFault.NOT_SORTABLE, {})[name] = [stage]
        clusters.append(tuple(name for _, name in sorted((rank or 0, name) for name, rank in ranks.items())))
    for name, matched in stages_of.items():
        if len(matched) != 1:
            faults.setdefault(StagingFault.TWO_STAGES if matched else StagingFault.NO_STAGE, {})[name] = matched
    return Staging(tuple(clusters), faults)


def _rank(stage: Stage, member: Member) -> int | None:
    if stage.sorting_label_key is None:
        return 0
    text = member.labels.get(stage.sorting_label_key, "")
    return parse_int(text) if len(text.lstrip("+-")) <= _MOST_DIGITS else None
