"""The fields of NodePools, NodeClaims and NodeClasses that rules read."""

from typing import Any

from msgspec import field

from policies.engine import Kind, Metadata, Object, Ref, View
from policies.karpenter.kinds import AUTO_NODE_CLASS, PROVIDERS

# The AMI family of each alias.
ALIAS_FAMILIES = {
    "al2": "AL2",
    "al2023": "AL2023",
    "bottlerocket": "Bottlerocket",
    "windows2019": "Windows2019",
    "windows2022": "Windows2022",
    "windows2025": "Windows2025",
}


class ClassReference(View):
    group: str = ""
    kind: str = ""
    name: str = ""

    @property
    def class_kind(self) -> Kind | None:
        """The kind of the class, if usher knows it. KAITO up to 0.6.2 leaves the group empty."""
        if (self.group, self.kind) == (AUTO_NODE_CLASS.group, AUTO_NODE_CLASS.name):
            return AUTO_NODE_CLASS
        provider = PROVIDERS.get(self.kind)
        return provider.kind if provider and self.group in ("", provider.kind.group) else None

    @property
    def target(self) -> Ref | None:
        kind = self.class_kind
        return Ref(kind, ("", self.name)) if kind and self.name else None


class ClaimSpec(View):
    node_class_ref: ClassReference | None = None


class NodeClaim(Object):
    spec: ClaimSpec = field(default_factory=ClaimSpec)

    @property
    def reference(self) -> ClassReference | None:
        return self.spec.node_class_ref


class NodeRequirement(View):
    key: str = ""
    operator: str = ""
    values: tuple[str, ...] = ()
    min_values: int | None = None


class NodeTaint(View):
    key: str = ""
    value: str = ""
    effect: str = ""


class ClaimTemplateMetadata(View):
    labels: dict[str, str] = {}


class TemplateSpec(ClaimSpec):
    requirements: tuple[NodeRequirement, ...] = ()
    taints: tuple[NodeTaint, ...] = ()
    startup_taints: tuple[NodeTaint, ...] = ()


class ClaimTemplate(View):
    metadata: ClaimTemplateMetadata = field(default_factory=ClaimTemplateMetadata)
    spec: TemplateSpec = field(default_factory=TemplateSpec)


class DisruptionBudget(View):
    nodes: str = "10%"
    # An absent list means every reason, and an empty one means none.
    reasons: tuple[str, ...] | None = None
    schedule: str | None = None
    duration: str | None = None


class Disruption(View):
    # Any list replaces this default, even an empty one.
    budgets: tuple[DisruptionBudget, ...] = (DisruptionBudget(),)


class PoolSpec(View):
    template: ClaimTemplate = field(default_factory=ClaimTemplate)
    disruption: Disruption = field(default_factory=Disruption)
    replicas: int | None = None
    limits: dict[str, Any] = {}

    @property
    def class_kind(self) -> Kind | None:
        reference = self.template.spec.node_class_ref
        return reference.class_kind if reference else None


class NodePool(Object):
    spec: PoolSpec = field(default_factory=PoolSpec)

    @property
    def reference(self) -> ClassReference | None:
        return self.spec.template.spec.node_class_ref


class AKSKubelet(View):
    cfs_period: str | None = field(default=None, name="cpuCFSQuotaPeriod")
    container_log_max_size: str = ""
    allowed_unsafe_sysctls: tuple[str, ...] = ()


class LinuxConfig(View):
    swap_file_size: str = ""


class AKSSpec(View):
    subnet: str | None = field(default=None, name="vnetSubnetID")
    kubelet: AKSKubelet = field(default_factory=AKSKubelet)
    linux: LinuxConfig = field(default_factory=LinuxConfig, name="linuxOSConfig")
    tags: dict[str, str] = {}


class AKSNodeClass(Object):
    spec: AKSSpec | None = None


class EC2Term(View):
    """A selector term of any list. The schema tells an empty field from an absent one."""

    tags: dict[str, str] | None = None
    id: str | None = None
    name: str | None = None
    alias: str | None = None
    owner: str | None = None
    ssm_parameter: str | None = None
    owner_id: str | None = field(default=None, name="ownerID")
    instance_match_criteria: str | None = None


class EBSVolume(View):
    volume_size: str = ""


class BlockDevice(View):
    device_name: str = ""
    ebs: EBSVolume = field(default_factory=EBSVolume)


class EC2Spec(View):
    ami_family: str | None = None
    ami_selector_terms: tuple[EC2Term, ...] | None = None
    subnet_selector_terms: tuple[EC2Term, ...] | None = None
    security_group_selector_terms: tuple[EC2Term, ...] | None = None
    capacity_reservation_selector_terms: tuple[EC2Term, ...] | None = None
    placement_group_selector: EC2Term | None = None
    block_device_mappings: tuple[BlockDevice, ...] = ()
    instance_store_policy: str = ""
    # This is an open map in the newest CRD.
    kubelet: dict[str, Any] = {}
    user_data: str = ""

    @property
    def aliases(self) -> list[tuple[int, str]]:
        return [(i, term.alias) for i, term in enumerate(self.ami_selector_terms or ()) if term.alias is not None]

    @property
    def alias_family(self) -> str:
        return next((ALIAS_FAMILIES.get(alias.partition("@")[0], "") for _, alias in self.aliases), "")

    @property
    def family(self) -> str:
        """The AMI family that decides how a node boots. It is empty if the class names none."""
        return self.ami_family or self.alias_family


class EC2NodeClass(Object):
    spec: EC2Spec | None = None


# The views below are those of stored objects, which have what the API server and the controllers add.


class OwnerReference(View):
    kind: str = ""
    name: str = ""


class StoredMetadata(Metadata):
    uid: str = ""
    owner_references: tuple[OwnerReference, ...] = ()


class StatusCondition(View):
    type: str = ""
    status: str = ""
    reason: str = ""


class KarpenterStatus(View):
    conditions: tuple[StatusCondition, ...] = ()

    def condition(self, name: str) -> StatusCondition:
        return next((condition for condition in self.conditions if condition.type == name), StatusCondition())


class ClaimStatus(KarpenterStatus):
    image_id: str = field(default="", name="imageID")


class StoredClass(Object):
    spec: dict[str, Any] | None = None
    status: KarpenterStatus = field(default_factory=KarpenterStatus)


class StoredPool(View):
    metadata: StoredMetadata = field(default_factory=StoredMetadata)
    spec: dict[str, Any] = {}


class StoredClaim(View):
    metadata: StoredMetadata = field(default_factory=StoredMetadata)
    spec: ClaimSpec = field(default_factory=ClaimSpec)
    status: ClaimStatus = field(default_factory=ClaimStatus)
