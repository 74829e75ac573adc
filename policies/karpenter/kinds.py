"""Karpenter's kinds, and what differs between its providers."""

from typing import NamedTuple

from policies.engine import Kind

AKS_NODE_CLASS = Kind("karpenter.azure.com", "AKSNodeClass", "aksnodeclasses", ("v1beta1", "v1alpha2"))
EC2_NODE_CLASS = Kind("karpenter.k8s.aws", "EC2NodeClass", "ec2nodeclasses", ("v1",))
# The class of EKS Auto Mode. Its controller is not public, so only references to it and its deletion are judged.
AUTO_NODE_CLASS = Kind("eks.amazonaws.com", "NodeClass", "nodeclasses", ("v1",))
# A placeholder that marks a NodeClaim as gpu-provisioner's. It has no CRD, so it is never watched and never missing.
KAITO_NODE_CLASS = Kind("kaito.sh", "KaitoNodeClass", "kaitonodeclasses", ("v1alpha1",))
NODE_POOL = Kind("karpenter.sh", "NodePool", "nodepools", ("v1",))
NODE_CLAIM = Kind("karpenter.sh", "NodeClaim", "nodeclaims", ("v1",))

# The classes whose content usher understands.
CLASS_KINDS = (AKS_NODE_CLASS, EC2_NODE_CLASS)
WATCHED_CLASS_KINDS = (*CLASS_KINDS, AUTO_NODE_CLASS)
# The kinds that refer to a class.
CLASS_USER_KINDS = (NODE_POOL, NODE_CLAIM)


class Provider(NamedTuple):
    kind: Kind
    cloud: str


# By the name of the class kind. Auto Mode is left out, because any provider might call its kind NodeClass.
PROVIDERS = {
    provider.kind.name: provider
    for provider in (
        Provider(AKS_NODE_CLASS, "azure"),
        Provider(EC2_NODE_CLASS, "aws"),
        Provider(KAITO_NODE_CLASS, "azure"),
    )
}
