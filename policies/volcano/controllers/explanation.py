"""What `usher explain` shows of the controller manager's Deployment and of the two ConfigMaps."""

from collections.abc import Iterator

from policies.engine import Block, Grid
from policies.volcano.controllers.model.manager import Gate, Manager
from policies.volcano.controllers.model.releases import label
from policies.volcano.hypernode.discovery.forest import Forest
from policies.volcano.scheduler_file import SchedulerFile


def explain_manager(manager: Manager) -> Iterator[Block]:
    release = manager.release
    judged_as = "" if release.known else f", judged as {label(release.version)}"
    title = f"Container {manager.name} runs {release}{judged_as}"
    if manager.starting is None:
        why = "The object does not show its flags" if manager.unreadable else "Its flags make it exit at start"
        yield f"{title}. {why}."
        return
    rows = [
        (name, "yes" if name in manager.starting else "no", _reason(name, manager))
        for name in sorted(manager.catalog.controllers)
    ]
    yield Grid(title, ("Controller", "Starts", "Why"), rows)
    if manager.gates:
        last = {gate.name: gate for gate in manager.gates}
        settings = [(_gate_name(gate, manager), "on" if gate.is_on else "off") for gate in last.values()]
        yield Grid("Feature gates", ("Gate", "Set to"), settings)


def _gate_name(gate: Gate, manager: Manager) -> str:
    may_show = gate.name in manager.catalog.gates or manager.is_spelt_out(gate.name)
    return gate.name if may_show else manager.quote(gate.name, gate.field)


def _reason(name: str, manager: Manager) -> str:
    items = manager.effective_list
    if name not in manager.release.controllers:
        return f"first in {label(manager.catalog.controllers[name])}"
    if not manager.records:
        return "off by default" if name in manager.release.off_by_default else "on by default"
    if not items:
        return "an empty list starts all"
    item = next((item for item in (name, f"+{name}", f"-{name}", "*") if item in items), None)
    return f"the list has {item}" if item else "not in the list"


def explain_scheduler(file: SchedulerFile) -> Iterator[Block]:
    if not file.loads:
        return
    yield f"Actions: {', '.join(filter(None, file.actions or ())) or 'none'}."
    rows = [
        (str(plugin.tier + 1), plugin.name, ", ".join(filter(plugin.turns_off, plugin.switches)))
        for plugin in file.plugins
    ]
    yield Grid("Plugins", ("Tier", "Plugin", "Turned off"), rows)
    enforced = "are enforced" if file.enforces_tier_limits else "are not enforced from Volcano v1.14"
    yield f"The tier limits of jobs {enforced}."


def explain_forest(forest: Forest) -> Iterator[Block]:
    rows = [
        (each.name, str(each.tier), str(each.label), str(forest.node_count(each)))
        for each in sorted(forest.hypernodes.values(), key=lambda each: (-each.tier, each.label))
    ]
    if rows:
        yield Grid("What label discovery builds from today's Nodes", ("HyperNode", "Tier", "Label", "Nodes"), rows)
    else:
        yield "Label discovery builds no HyperNode from today's Nodes."
