"""Volcano, as two families: `hypernode` for the topology, and `volcano` for the configuration of its programs."""

from policies.volcano.controllers import FAMILY
from policies.volcano.hypernode import FAMILY as HYPERNODE_FAMILY

__all__ = ["FAMILY", "HYPERNODE_FAMILY"]
