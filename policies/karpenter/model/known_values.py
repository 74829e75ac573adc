"""The values that each provider knows for a label key.

They are what its `labels.go` puts in `WellKnownValuesForRequirements`, which Karpenter's
`pkg/apis/v1/nodeclaim_validation.go` checks. Nothing checks the architecture, but no instance has another one.
"""

from policies.engine import Kind
from policies.karpenter.kinds import AKS_NODE_CLASS, EC2_NODE_CLASS
from policies.karpenter.model.requirements import ARCHITECTURE, CAPACITY_TYPE

_BOOLEAN = ("true", "false")
_PRIORITIES = ("regular", "spot")
_ARCHITECTURES = ("amd64", "arm64")

KNOWN_VALUES: dict[Kind | None, dict[str, tuple[str, ...]]] = {
    EC2_NODE_CLASS: {
        ARCHITECTURE: _ARCHITECTURES,
        CAPACITY_TYPE: ("on-demand", "spot", "reserved"),
        "karpenter.k8s.aws/instance-tenancy": ("default", "dedicated"),
    },
    AKS_NODE_CLASS: {
        ARCHITECTURE: _ARCHITECTURES,
        CAPACITY_TYPE: ("on-demand", "spot"),
        "karpenter.azure.com/sku-networking-accelerated": _BOOLEAN,
        "karpenter.azure.com/sku-storage-premium-capable": _BOOLEAN,
        "karpenter.azure.com/sku-storage-ultra-ssd": _BOOLEAN,
        "karpenter.azure.com/sku-gpu-manufacturer": ("nvidia", "amd"),
        "karpenter.azure.com/placement-scope": ("zonal", "regional"),
        "kubernetes.azure.com/mode": ("system", "user"),
        "kubernetes.azure.com/priority": _PRIORITIES,
        "kubernetes.azure.com/scalesetpriority": _PRIORITIES,
        "kubernetes.azure.com/os-sku": ("Ubuntu", "AzureLinux"),
        "kubernetes.azure.com/fips_enabled": ("true",),
    },
}

# The label in which a provider records the class of a node. A pool may not use it.
CLASS_LABELS: dict[Kind | None, str] = {
    EC2_NODE_CLASS: "karpenter.k8s.aws/ec2nodeclass",
    AKS_NODE_CLASS: "karpenter.azure.com/aksnodeclass",
}
