"""The rules on `--feature-gates`, and the annotation that holds the result."""

from collections.abc import Iterator

from policies.engine import Edit, Problem, Problems, Rules
from policies.engine.text import did_you_mean
from policies.kaito.model import combinations
from policies.kaito.model.controller import GATES, NO_PROVISIONING, PROVISIONER, Controller
from policies.kaito.model.recognition import RAGENGINE
from policies.kaito.model.releases import fate_of
from policies.kaito.review import KaitoReview, each_controller
from policies.kube import enabled

RULES = Rules[KaitoReview]()

EXITS = "the controller exits"


@RULES.deny("kaito.gate-syntax", upstream=EXITS)
@each_controller
def gate_syntax(controller: Controller) -> Problems:
    """An item of KAITO's `--feature-gates` is not a name, `=` and a Go boolean."""
    for item in controller.gate_list.malformed if controller.gate_list else ():
        if not item.strip():
            fault, remedy = "an item of only spaces is not skipped", "remove the space after the comma"
        else:
            fault = f"{controller.quote(GATES, item)} {'has no boolean value' if '=' in item else 'has no value'}"
            remedy = "write NAME=true or NAME=false, with commas between the gates"
        yield Problem(controller.field(GATES), f"{fault}, so KAITO would exit at start; {remedy}", item.strip())


@RULES.deny("kaito.gate-unknown", upstream=EXITS)
@each_controller
def gate_unknown(controller: Controller) -> Problems:
    """The release of KAITO has no gate of this name. It is a warning if the release is unknown."""
    release = controller.release
    for name in controller.unknown_gates:
        fate = fate_of(name, release)
        if fate:
            remedy = f"; {fate}, so remove it or change the image"
        else:
            remedy = did_you_mean(name, release.gates) or "; remove it"
        message = f"{release} has no gate {controller.quote(GATES, name)}, and would exit at start{remedy}"
        yield Problem(controller.field(GATES), message, name, warn_only=release.is_unknown)


@RULES.deny("kaito.streaming-needs-mirror", upstream=EXITS)
@each_controller
def streaming_needs_mirror(controller: Controller) -> Problems:
    """The gate ModelStreaming is on and ModelMirror is not. It is a warning if the release is unknown."""
    if combinations.streams_without_mirror(controller):
        message = f"{controller.release} exits at start on ModelStreaming without ModelMirror; add ModelMirror=true"
        yield Problem(controller.field(GATES), message, warn_only=controller.release.is_unknown)


@RULES.deny("kaito.streaming-cloud", upstream=EXITS)
@each_controller
def streaming_cloud(controller: Controller) -> Problems:
    """The gate ModelStreaming is on, and the cloud is not Azure. It is a warning if the release is unknown."""
    if combinations.streams_outside_azure(controller):
        message = (
            f"{controller.release} streams models only on azure, and would exit at start on {controller.cloud}; "
            "set ModelStreaming=false"
        )
        yield Problem(controller.field(GATES), message, controller.cloud, warn_only=controller.release.is_unknown)


@RULES.warn("kaito.provisioning-stays-on")
@each_controller
def provisioning_stays_on(controller: Controller) -> Problems:
    """The gate disableNodeAutoProvisioning is set, but from 0.11.0 only `--node-provisioner=byo` has that effect."""
    if controller.gates.get(NO_PROVISIONING) and controller.provisioner and controller.provisioner != "byo":
        message = f"KAITO overwrites {NO_PROVISIONING}=true and keeps provisioning nodes; use --{PROVISIONER}=byo"
        yield Problem(controller.field(GATES), message)


@RULES.warn("kaito.gate-inert")
@each_controller
def gate_inert(controller: Controller) -> Problems:
    """A gate is on, but does nothing without another gate or without `--node-provisioner=byo`."""
    for gate, reason in combinations.idle_gates(controller).items():
        yield Problem(controller.field(GATES), f"{gate} is on, but {reason}; add that, or turn it off", gate)


@RULES.warn("kaito.ragengine-gates")
@each_controller
def ragengine_gates(controller: Controller) -> Problems:
    """The ragengine controller is given `--feature-gates`, which it never parses."""
    if controller.role == RAGENGINE and controller.value(GATES):
        message = f"the ragengine controller never parses --{GATES}, so this changes nothing; remove it"
        yield Problem(controller.field(GATES), message)


@RULES.mutation("kaito.enabled-annotation", on=("CREATE", "UPDATE"))
def annotate(review: KaitoReview) -> Iterator[Edit]:
    """The annotation `kube-usher/enabled` on a KAITO Deployment lists the gates that are on."""
    return enabled.annotate(review)


@RULES.warn("kaito.stale-annotation")
def stale_annotation(review: KaitoReview) -> Problems:
    """The annotation `kube-usher/enabled` no longer lists the gates that are on. Only the audit can find this."""
    return enabled.stale_annotation(review)
