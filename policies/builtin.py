"""The families that ship with usher, in the order in which they run."""

from policies import fleet, kaito, karmada, karpenter, volcano

FAMILIES = (volcano.HYPERNODE_FAMILY, volcano.FAMILY, karpenter.FAMILY, kaito.FAMILY, fleet.FAMILY, karmada.FAMILY)
