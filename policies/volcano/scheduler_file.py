"""The scheduler's configuration, as `UnmarshalSchedulerConf` in Volcano's pkg/scheduler/util.go reads it."""

from typing import NamedTuple

from policies.kube import golang
from policies.volcano.embedded_file import EmbeddedFile
from policies.volcano.go_yaml import Node, Scalar

TOPOLOGY_PLUGIN = "network-topology-aware"
TOPOLOGY_SWITCH = "enabledHyperNodeGradient"

# The names that some release from v1.10 to v1.15 has. Vendors add more.
ACTIONS = ("enqueue", "allocate", "backfill", "preempt", "reclaim", "shuffle", "gangpreempt", "gangreclaim")
PLUGINS = (
    "binpack",
    "capacity",
    "cdp",
    "conformance",
    "deviceshare",
    "drf",
    "extender",
    "gang",
    TOPOLOGY_PLUGIN,
    "nodegroup",
    "nodeorder",
    "numa-aware",
    "overcommit",
    "pdb",
    "predicates",
    "priority",
    "proportion",
    "rescheduling",
    "resource-strategy-fit",
    "resourcequota",
    "sla",
    "task-topology",
    "tdm",
    "usage",
)
# From pkg/scheduler/conf/scheduler_conf.go, which uses two prefixes.
SWITCHES = (
    "enableBestNode",
    "enableHierarchy",
    "enableJobEnqueued",
    "enableJobOrder",
    "enableJobPipelined",
    "enableJobReady",
    "enableJobStarving",
    "enableNodeOrder",
    "enablePredicate",
    "enablePreemptable",
    "enablePreemptive",
    "enableQueueOrder",
    "enableReclaimable",
    "enableReservedNodes",
    "enableTargetJob",
    "enableTaskOrder",
    "enabledAllocatable",
    "enabledClusterOrder",
    "EnabledClusterOrder",
    TOPOLOGY_SWITCH,
    "enabledHyperNodeOrder",
    "enabledOverused",
    "enabledSubJobOrder",
    "enabledSubJobPipelined",
    "enabledSubJobReady",
    "enabledVictim",
)

DOCUMENT_KEYS = ("actions", "tiers", "configurations", "metrics")
TIER_KEYS = ("plugins",)
PLUGIN_KEYS = ("name", "arguments", *SWITCHES)
CONFIGURATION_KEYS = ("name", "arguments")


class SchedulerPlugin(NamedTuple):
    path: str
    tier: int
    name: str
    # The switches that are written.
    switches: dict[str, bool]
    arguments: dict[str, Node]

    def turns_off(self, switch: str) -> bool:
        return self.switches.get(switch) is False

    def argument_is_false(self, name: str) -> bool:
        """From v1.15 a boolean in quotes counts too."""
        node = self.arguments.get(name)
        return isinstance(node, Scalar) and (node.value is False or golang.parse_bool(node.text) is False)


class IgnoredKey(NamedTuple):
    """A key that the scheduler does not read."""

    path: str
    key: str
    # The keys that it reads there.
    known: tuple[str, ...]
    # The name of the plugin that has the key, if a plugin has it.
    plugin: str = ""


class SchedulerFile(EmbeddedFile):
    def __init__(self, text: str) -> None:
        # None if the value has the wrong type, or the file cannot be read.
        self.actions: list[str] | None = None
        self.plugins: list[SchedulerPlugin] = []
        self.ignored_keys: list[IgnoredKey] = []
        # The scheduler strips the text. Blank lines are put back, so that line numbers stay true.
        stripped = golang.trim_space(text)
        super().__init__("\n" * text.count("\n", 0, text.find(stripped)) + stripped)

    def named(self, name: str) -> list[SchedulerPlugin]:
        return [plugin for plugin in self.plugins if plugin.name == name]

    @property
    def conflicting_tiers(self) -> list[int]:
        """Those with `proportion` beside hierarchical `drf`, for which the scheduler rejects the file."""
        hierarchical = {plugin.tier for plugin in self.named("drf") if plugin.switches.get("enableHierarchy")}
        return sorted(hierarchical.intersection(plugin.tier for plugin in self.named("proportion")))

    @property
    def enforces_tier_limits(self) -> bool:
        """From v1.14 only the topology plugin does."""
        return any(not plugin.turns_off(TOPOLOGY_SWITCH) for plugin in self.named(TOPOLOGY_PLUGIN))

    @property
    def places_whole_gangs(self) -> bool:
        gang = self.named("gang")
        return bool(gang) and not any(plugin.turns_off("enableJobReady") for plugin in gang)

    @property
    def filters_nodes(self) -> bool:
        """Whether selectors, affinity and taints all keep Pods off Nodes."""
        predicates = self.named("predicates")
        return bool(predicates) and not any(
            plugin.turns_off("enablePredicate")
            or plugin.argument_is_false("predicate.NodeAffinityEnable")
            or plugin.argument_is_false("predicate.TaintTolerationEnable")
            for plugin in predicates
        )

    def _read(self, document: dict[str, Node]) -> None:
        self._note_ignored(document, "", DOCUMENT_KEYS)
        written = document.get("actions")
        actions = self._string(written, "actions", "one string with commas between the actions")
        if not isinstance(written, list | dict):
            self.actions = [golang.trim_space(action) for action in actions.split(",")]
        for number, node in enumerate(self._list(document.get("tiers"), "tiers")):
            self._read_tier(number, node)
        for number, node in enumerate(self._list(document.get("configurations"), "configurations")):
            path = f"configurations[{number}]"
            fields = self._mapping(node, path)
            self._string(fields.get("name"), f"{path}.name")
            self._mapping(fields.get("arguments"), f"{path}.arguments")
            self._note_ignored(fields, path, CONFIGURATION_KEYS)
        for key, node in self._mapping(document.get("metrics"), "metrics").items():
            self._string(node, f"metrics.{key[:80]}")

    def _read_tier(self, number: int, node: Node) -> None:
        tier = self._mapping(node, f"tiers[{number}]")
        self._note_ignored(tier, f"tiers[{number}]", TIER_KEYS)
        for position, item in enumerate(self._list(tier.get("plugins"), f"tiers[{number}].plugins")):
            path = f"tiers[{number}].plugins[{position}]"
            fields = self._mapping(item, path, "a mapping such as `name: gang`")
            name = self._string(fields.get("name"), f"{path}.name")
            written = {key: self._boolean(value, f"{path}.{key}") for key, value in fields.items() if key in SWITCHES}
            switches = {key: is_on for key, is_on in written.items() if is_on is not None}
            arguments = self._mapping(fields.get("arguments"), f"{path}.arguments")
            self.plugins.append(SchedulerPlugin(path, number, name, switches, arguments))
            self._note_ignored(fields, path, PLUGIN_KEYS, name)

    def _note_ignored(self, fields: dict[str, Node], path: str, known: tuple[str, ...], plugin: str = "") -> None:
        self.ignored_keys += [IgnoredKey(path, key, known, plugin) for key in fields if key not in known]
