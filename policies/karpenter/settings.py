"""The `families.nodeclass` section of the configuration."""

from policies.engine import Settings


class NodeClassSettings(Settings):
    # Globs for the users that Karpenter, KAITO and EKS write as. The guard never stops them.
    controller_accounts: tuple[str, ...] = (
        "system:serviceaccount:karpenter:*",
        "system:serviceaccount:kube-system:karpenter*",
        "system:serviceaccount:kaito-workspace:*",
        "system:serviceaccount:kube-system:kaito*",
        "eks:*",
    )
