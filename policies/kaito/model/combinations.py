"""Gates that need something else to work. All of these came with the choice of provisioner, in 0.11.0.

It follows KAITO's `cmd/workspace/main.go`.
"""

from policies.kaito.model import history
from policies.kaito.model.controller import PROVISIONER, Controller

STREAMING = "ModelStreaming"
_INFERENCE_SETS = "enableInferenceSetController"
_MULTI_ROLE = "enableMultiRoleInferenceController"

# For each gate: the gates of which it needs one, and what happens without.
_NEEDS = {
    "enableBaseImageAutoUpgrade": ((_INFERENCE_SETS,), "the upgrade runner does not start"),
    _MULTI_ROLE: ((_INFERENCE_SETS,), "nothing reconciles the InferenceSets that it creates"),
    "gatewayAPIInferenceExtension": ((_INFERENCE_SETS, _MULTI_ROLE), "nothing reads it"),
}
_NEED_OWN_NODES = ("enableMIG", "enableAccelerator")


def streams_without_mirror(controller: Controller) -> bool:
    return controller.gates.get(STREAMING, False) and controller.gates.get("ModelMirror") is False


def streams_outside_azure(controller: Controller) -> bool:
    """A cloud that KAITO does not know is a fault of its own."""
    cloud = controller.cloud
    return controller.gates.get(STREAMING, False) and cloud in history.CLOUDS and cloud != "azure"


def refused_gates(controller: Controller) -> dict[str, str]:
    """The gates that are on and end the process, with the reason."""
    if streams_without_mirror(controller):
        return {STREAMING: "without ModelMirror the process exits"}
    return {STREAMING: f"on {controller.cloud} the process exits"} if streams_outside_azure(controller) else {}


def idle_gates(controller: Controller) -> dict[str, str]:
    """The gates that are on to no effect, with the reason."""
    gates = controller.gates
    if not controller.has_flag(PROVISIONER):
        return {}
    idle = {
        gate: f"without {' or '.join(needed)}, {consequence}"
        for gate, (needed, consequence) in _NEEDS.items()
        if gates.get(gate) and all(gates.get(other) is False for other in needed)
    }
    if controller.provisioner not in (None, "byo"):
        reason = f"without --{PROVISIONER}=byo, Workspaces that ask for a partition are refused"
        idle |= {gate: reason for gate in _NEED_OWN_NODES if gates.get(gate)}
    return idle
