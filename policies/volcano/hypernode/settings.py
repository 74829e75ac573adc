"""The section `families.hypernode` of the configuration."""

from policies.engine import Settings


class HyperNodeSettings(Settings):
    # Whether the server watches whole Nodes, which the test of whether a job could fit needs.
    capacity: bool = False
