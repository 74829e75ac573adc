"""What `usher explain` says of a KAITO container."""

from collections.abc import Iterator

from policies.engine import Block, Grid
from policies.engine.text import quoted
from policies.kaito.model import history
from policies.kaito.model.combinations import idle_gates, refused_gates
from policies.kaito.model.controller import CLASSES, GATES, NO_PROVISIONING, PROVISIONER, Controller
from policies.kaito.model.recognition import WORKSPACE

_HIDDEN = "not shown by the Deployment"


def explain_controller(controller: Controller) -> Iterator[Block]:
    yield f"Container {quoted(controller.container.name)} is the {controller.role} controller of {controller.release}."
    yield _cloud(controller.cloud)
    if controller.role != WORKSPACE:
        yield "It never parses --feature-gates, so no gate changes what it does."
        return
    if controller.provisioner:
        default = "" if PROVISIONER in controller.flags else ", the default"
        yield f"The node provisioner is {controller.provisioner}{default}."
    yield _gates(controller)
    if controller.class_list and controller.class_list.classes:
        kind = controller.class_kind.name if controller.class_kind else "NodeClass"
        rows = [
            (controller.quote(CLASSES, declared.name), "yes" if declared.is_default else "no")
            for declared in controller.class_list.classes.values()
        ]
        yield Grid(f"{kind} objects that it creates at start, if they are absent", ("Name", "Default"), rows)


def _cloud(cloud: str | None) -> str:
    if cloud is None:
        return f"CLOUD_PROVIDER is {_HIDDEN}."
    if cloud in history.CLOUDS:
        return f"Its cloud is {cloud}."
    return "CLOUD_PROVIDER names no cloud that KAITO knows." if cloud else "CLOUD_PROVIDER is not set."


def _gates(controller: Controller) -> Block:
    gates = controller.final_gates
    if controller.is_wrapped:
        return "Its gates are not known: the container does not run the manager directly."
    if None in (controller.value(GATES), controller.value(PROVISIONER)):
        return f"Its gates are not known: they depend on a variable whose value is {_HIDDEN}."
    if gates is None:
        return "No gate is on: the process exits on its command line, as the findings say."
    notes = idle_gates(controller) | refused_gates(controller)
    rows = [
        (name, "on" if gates[name] else "off", "; ".join(filter(None, (_source(controller, name), notes.get(name)))))
        for name in sorted(gates)
    ]
    return Grid("Feature gates", ("Gate", "State", "Why"), rows)


def _source(controller: Controller, gate: str) -> str:
    if gate == NO_PROVISIONING and controller.provisioner:
        return f"follows --{PROVISIONER}={controller.provisioner}"
    if controller.gate_list and gate in controller.gate_list.values:
        return f"set by --{GATES}" + (", and not known to usher" if gate not in controller.release.gates else "")
    return "the default"
