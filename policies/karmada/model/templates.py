"""An object as Karmada reads it: its replicas and their requests (`resourceinterpreter/default/native/replica.go`)."""

from collections import Counter

from msgspec import Struct, structs

from policies.engine import Key, ObjectId
from policies.engine.decoding import view_of
from policies.engine.views import Document
from policies.karmada.kinds import Api
from policies.karmada.model import resources
from policies.karmada.model.dependencies import Dependency, dependencies_of, distinct
from policies.karmada.model.resources import Requests
from policies.karmada.views.cluster import ResourceList
from policies.karmada.views.template import AnyTemplate, CronJob, Ingress, Pod, TemplatePodSpec, Workload
from policies.kube.scopes import is_built_in

_JOB, _POD = ("batch", "Job"), ("", "Pod")
_SCALED = {("apps", "Deployment"), ("apps", "StatefulSet"), ("apps", "ReplicaSet")}
# The kinds whose pods are at `spec.template`.
WITH_POD_TEMPLATE = {*_SCALED, _JOB, ("apps", "DaemonSet")}


class Demand(Struct, frozen=True, gc=False):
    replicas: int = 0
    requests: Requests = ()
    # It has requests, or constraints on nodes.
    has_requirements: bool = False

    @property
    def is_workload(self) -> bool:
        """Anything else goes whole to every selected cluster."""
        return self.replicas > 0 or self.has_requirements


NO_DEMAND = Demand()


class Template(Struct, frozen=True, gc=False):
    """An object to propagate. One that a policy selects and usher has not seen may even lack a name."""

    id: ObjectId
    api_version: str
    # None if it is not known, as for a custom kind, whose replicas an interpreter may define.
    demand: Demand | None = None
    # Empty for a manifest, which has not been stored yet.
    uid: str = ""
    # None if usher knows the object only from its binding, or not at all.
    labels: dict[str, str] | None = None
    # The policy that has claimed it.
    claim: Key | None = None
    dependencies: tuple[Dependency, ...] = ()

    @property
    def api(self) -> Api:
        return self.api_version, self.id.kind

    @property
    def dependency_ids(self) -> set[ObjectId]:
        return {ObjectId("", each.kind, self.id.namespace, each.name) for each in self.dependencies}

    def __str__(self) -> str:
        return str(self.id) if self.id.name else self.id.kind


def has_replicas(identity: ObjectId) -> bool:
    """Whether Karmada's built-in interpreter reads replicas from this kind."""
    return (identity.group, identity.kind) in (*_SCALED, _JOB, _POD)


def unseen(identity: ObjectId, api_version: str) -> Template:
    """All that its kind says about an object."""
    may_have_replicas = has_replicas(identity) or not is_built_in(identity.group)
    return Template(identity, api_version, None if may_have_replicas else NO_DEMAND)


def workload_template(identity: ObjectId, api_version: str, workload: Workload) -> Template:
    """For the kinds in `WITH_POD_TEMPLATE`."""
    spec, kind = workload.spec, (identity.group, identity.kind)
    demand = NO_DEMAND
    if kind in _SCALED:
        demand = _demand(spec.replicas, spec.template.spec)
    elif kind == _JOB:
        most = spec.parallelism if spec.completions is None else spec.completions
        demand = _demand(min(spec.parallelism, most), spec.template.spec)
    claim_templates = {each.metadata.name for each in spec.volume_claim_templates}
    template = _template(identity, api_version, workload, demand, dependencies_of(spec.template.spec, claim_templates))
    if kind == _JOB and not template.labels:
        # The API server gives a Job without labels those of its pods.
        return structs.replace(template, labels=spec.template.metadata.labels)
    return template


def template_of(identity: ObjectId, document: Document) -> Template:
    """For an object of any kind."""
    api_version, kind = str(document.get("apiVersion", "")), (identity.group, identity.kind)
    if kind in WITH_POD_TEMPLATE:
        return workload_template(identity, api_version, view_of(document, Workload))
    if kind == _POD:
        pod = view_of(document, Pod)
        return _template(identity, api_version, pod, _demand(1, pod.spec), dependencies_of(pod.spec))
    if kind == ("batch", "CronJob"):
        cron_job = view_of(document, CronJob)
        dependencies = dependencies_of(cron_job.spec.job_template.spec.template.spec)
        return _template(identity, api_version, cron_job, NO_DEMAND, dependencies)
    if kind == ("networking.k8s.io", "Ingress"):
        ingress = view_of(document, Ingress)
        secrets = distinct(Dependency("Secret", each.secret_name) for each in ingress.spec.tls)
        return _template(identity, api_version, ingress, NO_DEMAND, secrets)
    view = view_of({"metadata": document.get("metadata")}, AnyTemplate)
    return _template(identity, api_version, view, unseen(identity, api_version).demand, ())


def requests_of(written: ResourceList) -> Requests:
    return tuple(sorted(entry for entry in _amounts(written).items() if entry[1] > 0))


def _template(
    identity: ObjectId, api_version: str, view: AnyTemplate, demand: Demand | None, dependencies: tuple[Dependency, ...]
) -> Template:
    metadata = view.metadata
    claim = metadata.annotations.holder(identity.namespace)
    return Template(identity, api_version, demand, metadata.uid, metadata.labels, claim, dependencies)


def _demand(replicas: int, pod: TemplatePodSpec) -> Demand:
    requests = _requests(pod)
    required_nodes = pod.affinity.node_affinity.required_during_scheduling_ignored_during_execution
    has_requirements = bool(requests or pod.node_selector or pod.tolerations or required_nodes)
    return Demand(resources.as_replicas(replicas), requests, has_requirements)


def _requests(pod: TemplatePodSpec) -> Requests:
    """Unlike Kubernetes, Karmada takes a sidecar for a plain init container."""
    total = Counter[str]()
    for container in pod.containers:
        total.update(_amounts(container.resources.limits | container.resources.requests))
    for container in pod.init_containers:
        for name, amount in _amounts(container.resources.limits | container.resources.requests).items():
            total[name] = max(total[name], amount)
    total.update(_amounts(pod.overhead))
    return tuple(sorted(entry for entry in total.items() if entry[1] > 0))


def _amounts(written: ResourceList) -> dict[str, int]:
    return {
        name: resources.in_units(name, resources.read(text) or 0)
        for name, text in written.items()
        if resources.is_counted(name)
    }
