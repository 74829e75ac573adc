"""The view of a resource template, which is Karmada's word for an object that it propagates."""

from typing import Any

from msgspec import field

from policies.engine import Key, View
from policies.karmada.views.cluster import ResourceList


class Reference(View):
    name: str = ""
    optional: bool = False


class EnvValueSource(View):
    config_map_key_ref: Reference | None = None
    secret_key_ref: Reference | None = None


class EnvEntry(View):
    value_from: EnvValueSource | None = None


class EnvFromSource(View):
    config_map_ref: Reference | None = None
    secret_ref: Reference | None = None


class Resources(View):
    requests: ResourceList = {}
    limits: ResourceList = {}


class TemplateContainer(View):
    resources: Resources = field(default_factory=Resources)
    env: tuple[EnvEntry, ...] = ()
    env_from: tuple[EnvFromSource, ...] = ()


class NamedSecret(View):
    secret_name: str = ""
    optional: bool = False


class Projection(View):
    config_map: Reference | None = None
    secret: Reference | None = None


class ProjectedVolume(View):
    sources: tuple[Projection, ...] = ()


class VolumeClaim(View):
    claim_name: str = ""


class DriverVolume(View):
    """A volume whose driver takes its credentials from a Secret."""

    secret_ref: Reference | None = None


class CsiVolume(View):
    node_publish_secret_ref: Reference | None = None


class Volume(View):
    name: str = ""
    config_map: Reference | None = None
    secret: NamedSecret | None = None
    projected: ProjectedVolume | None = None
    persistent_volume_claim: VolumeClaim | None = None
    csi: CsiVolume | None = None
    azure_file: NamedSecret | None = None
    cephfs: DriverVolume | None = None
    cinder: DriverVolume | None = None
    flex_volume: DriverVolume | None = None
    iscsi: DriverVolume | None = None
    rbd: DriverVolume | None = None
    scale_io: DriverVolume | None = field(default=None, name="scaleIO")
    storageos: DriverVolume | None = None


class Present(View):
    """A mapping of which only the presence counts."""


class NodeAffinity(View):
    required_during_scheduling_ignored_during_execution: Present | None = None


class PodAffinities(View):
    node_affinity: NodeAffinity = field(default_factory=NodeAffinity)


class TemplatePodSpec(View):
    containers: tuple[TemplateContainer, ...] = ()
    init_containers: tuple[TemplateContainer, ...] = ()
    overhead: ResourceList = {}
    node_selector: dict[str, Any] = {}
    affinity: PodAffinities = field(default_factory=PodAffinities)
    tolerations: tuple[Present, ...] = ()
    volumes: tuple[Volume, ...] = ()
    image_pull_secrets: tuple[Reference, ...] = ()
    service_account_name: str = ""


class PodMetadata(View):
    labels: dict[str, str] = {}


class TemplatePod(View):
    metadata: PodMetadata = field(default_factory=PodMetadata)
    spec: TemplatePodSpec = field(default_factory=TemplatePodSpec)


class ClaimAnnotations(View):
    policy: str = field(default="", name="propagationpolicy.karmada.io/name")
    cluster_policy: str = field(default="", name="clusterpropagationpolicy.karmada.io/name")

    def holder(self, namespace: str) -> Key | None:
        """The policy that has claimed an object of that namespace."""
        if self.policy:
            return namespace, self.policy
        return ("", self.cluster_policy) if self.cluster_policy else None


class TemplateMetadata(View):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    labels: dict[str, str] = {}
    annotations: ClaimAnnotations = field(default_factory=ClaimAnnotations)


class AnyTemplate(View):
    metadata: TemplateMetadata = field(default_factory=TemplateMetadata)


class VolumeClaimTemplate(View):
    metadata: Reference = field(default_factory=Reference)


class WorkloadSpec(View):
    replicas: int = 1
    parallelism: int = 1
    completions: int | None = None
    template: TemplatePod = field(default_factory=TemplatePod)
    volume_claim_templates: tuple[VolumeClaimTemplate, ...] = ()


class Workload(AnyTemplate):
    """A Deployment, StatefulSet, ReplicaSet, DaemonSet or Job."""

    spec: WorkloadSpec = field(default_factory=WorkloadSpec)


class CronJobSpec(View):
    job_template: Workload = field(default_factory=Workload)


class CronJob(AnyTemplate):
    spec: CronJobSpec = field(default_factory=CronJobSpec)


class Pod(AnyTemplate):
    spec: TemplatePodSpec = field(default_factory=TemplatePodSpec)


class IngressSpec(View):
    tls: tuple[NamedSecret, ...] = ()


class Ingress(AnyTemplate):
    spec: IngressSpec = field(default_factory=IngressSpec)
