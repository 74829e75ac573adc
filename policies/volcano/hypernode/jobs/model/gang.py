"""What a Job or PodGroup needs before Volcano starts any of it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from policies.engine import State
from policies.kube import quantity
from policies.volcano.hypernode.jobs.model import pods
from policies.volcano.hypernode.jobs.model.limits import limit_of
from policies.volcano.hypernode.jobs.model.pods import NodeFilter, is_device_share
from policies.volcano.hypernode.jobs.views import GangSpec, JobPodSpec, PodToleration, Resources, Task

_DEFAULT_SCHEDULER = "default-scheduler"
_TOLERATES_ALL = JobPodSpec(tolerations=(PodToleration(operator="Exists"),))
_NATIVE_RESOURCES = ("cpu", "memory", "pods", "ephemeral-storage")
# The job controller adds such names to `minResources` for the sake of quotas.
_QUOTA_PREFIXES = ("requests.", "limits.", "count/")


class TaskDemand(NamedTuple):
    name: str
    replicas: int
    # How many of its Pods must be placed, whatever the other tasks get.
    need: int
    # Of one Pod, in billionths. If it is empty, the task's Pods need no place before the gang starts.
    requests: Mapping[str, int]
    node_filter: NodeFilter
    partition_size: int
    partition_limit: int | None


class JobDemand(NamedTuple):
    tasks: list[TaskDemand]
    minimum: int

    def with_partitions_up_to(self, tier: int) -> "JobDemand":
        """The same demand, with each lower limit of partitions raised to this tier."""
        tasks = [
            task if task.partition_limit is None else task._replace(partition_limit=max(task.partition_limit, tier))
            for task in self.tasks
        ]
        return JobDemand(tasks, self.minimum)


def job_demand(spec: GangSpec, state: State, filters_nodes: bool) -> JobDemand:
    """Follows the defaults of Volcano's pkg/webhooks/admission/jobs/mutate, and `CheckTaskReady` of the scheduler."""
    minimum = _job_minimum(spec)
    # If the job's minimum is below the sum of its tasks' minimums, Volcano ignores those and counts any Pod.
    task_minimums_apply = minimum >= sum(map(_task_minimum, spec.tasks))
    tasks = []
    for task in spec.tasks:
        pod, partitions = task.template.spec, task.partition_policy
        requested = pods.requests_of(pod)
        requests = {name: amount for name, amount in requested.items() if not is_device_share(name)}
        demand = TaskDemand(
            name=task.name,
            replicas=max(task.replicas, 0),
            need=_task_minimum(task) if task_minimums_apply else 0,
            requests=requests | {"pods": quantity.UNIT} if requests else {},
            node_filter=NodeFilter(pod if filters_nodes else _TOLERATES_ALL, requested),
            partition_size=max(partitions.partition_size, 1),
            partition_limit=limit_of(partitions.network_topology, state),
        )
        tasks.append(demand)
    return JobDemand(tasks, minimum)


def pod_group_demand(spec: GangSpec) -> dict[str, int]:
    """The part of `minResources` that the scheduler compares with Nodes."""
    return {
        name: amount
        for name, amount in pods.amounts_of(spec.min_resources).items()
        if (name in _NATIVE_RESOURCES or name.startswith("hugepages-") or "/" in name)
        and not (name.startswith(_QUOTA_PREFIXES) or is_device_share(name))
    }


def why_untestable(spec: GangSpec) -> str:
    """Why the fit test says nothing about this job, if that is so."""
    templates = [task.template.spec for task in spec.tasks]
    if any(pod.node_name for pod in templates):
        return "a template has a nodeName"
    if _DEFAULT_SCHEDULER in (spec.scheduler_name, *(pod.scheduler_name for pod in templates)):
        return "Kubernetes' own scheduler places some of its Pods"
    too_high = any(_task_minimum(task) > task.replicas for task in spec.tasks)
    if too_high or _job_minimum(spec) > sum(task.replicas for task in spec.tasks):
        return "a minimum is above the replicas, which Volcano's webhook refuses"
    return ""


def requests_nothing(tasks: Iterable[Task]) -> bool:
    """Whether there are Pods, and none of them requests anything."""
    templates = [task.template.spec for task in tasks if task.replicas > 0]
    return bool(templates) and not any(
        pods.requests_of(pod) or pod.resources.requests or pod.resources.limits for pod in templates
    )


def with_stored_minimums(spec: GangSpec, stored: GangSpec) -> GangSpec:
    """Volcano fills in a Job's minimums on creation only, so an update that gives none leaves them as they are."""
    same_tasks = list(map(_fixed_part, spec.tasks)) == list(map(_fixed_part, stored.tasks))
    if not same_tasks or spec.network_topology != stored.network_topology:
        # Volcano refuses such an update, so the Job has to be created again.
        return spec
    tasks = tuple(
        replace(task, min_available=old.min_available) if task.min_available is None else task
        for task, old in zip(spec.tasks, stored.tasks, strict=True)
    )
    # An apply removes a minimum that the last manifest set. That may not be on record, so the lower one counts.
    minimum = spec.min_available or min(_job_minimum(stored), sum(map(_task_minimum, tasks)))
    return replace(spec, tasks=tasks, min_available=minimum)


def _fixed_part(task: Task) -> object:
    """What an update may not change. Volcano respells amounts, so those are compared by value."""
    pod, partitions = task.template.spec, task.partition_policy
    placement = replace(pod, containers=(), init_containers=(), overhead={}, resources=Resources())
    # The replicas of a partitioned task follow from its policy.
    replicas = task.replicas if partitions.partition_size else None
    return task.name, partitions, replicas, pods.requests_of(pod), placement


def _task_minimum(task: Task) -> int:
    if task.min_available is not None:
        return task.min_available
    partitions = task.partition_policy
    return partitions.min_partitions * partitions.partition_size if partitions.min_partitions > 0 else task.replicas


def _job_minimum(spec: GangSpec) -> int:
    return spec.min_available or sum(map(_task_minimum, spec.tasks))
