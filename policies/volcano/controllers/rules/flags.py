"""Rules about the controller manager's command line as a whole and its feature gates, and its annotation."""

from collections.abc import Iterator

from policies.engine import Edit, Problem, Problems, Rules
from policies.engine.rules import WRITES
from policies.engine.text import did_you_mean, quoted
from policies.kube import enabled, feature_gates
from policies.kube.deployments import CONTAINERS
from policies.volcano.controllers.model import release_data
from policies.volcano.controllers.model.controller_list import WRAPPING
from policies.volcano.controllers.model.manager import CONTROLLERS, FEATURE_GATES, arguments_field
from policies.volcano.controllers.model.recognition import manager_containers
from policies.volcano.controllers.model.releases import label
from policies.volcano.controllers.review import ManagerReview
from policies.volcano.controllers.rules.repairs import unless_uncovered

RULES = Rules[ManagerReview]()

# Volcano has ten controllers, and with those of Kubernetes about 250 gates.
MOST_ITEMS = 1_000
_JOB_GATES = {
    "PriorityClass": "job-controller can crash on a task that names a priority class",
    "VolcanoJobSupport": "job-controller starts but watches no Jobs",
}


@RULES.deny("volcano.too-many-items", limit=True)
def too_many_items(review: ManagerReview) -> Problems:
    """The two flags hold more than 1,000 items."""
    containers = manager_containers(review.obj)
    if len(containers) > MOST_ITEMS or sum(manager.size for manager in review.managers) > MOST_ITEMS:
        message = f"the flags hold more than {MOST_ITEMS:,} items, too many to judge; list each name once"
        position, container = containers[0]
        yield Problem(arguments_field(container, f"{CONTAINERS}[{position}]"), message)


@RULES.warn("volcano.unreadable-flags")
def unreadable_flags(review: ManagerReview) -> Problems:
    """A flag comes from a shell or from a variable that the object does not show, so neither flag is judged."""
    for manager in review.managers:
        if manager.in_shell and not manager.script_may_set_flags:
            continue
        for field in dict.fromkeys(written.field for written in manager.unreadable.values()):
            cause = "a shell builds the command line"
            if not manager.in_shell:
                cause = f"{quoted(manager.as_written(field))} depends on a variable from outside the Deployment"
            yield Problem(field, f"{cause}, so the flags were not checked; write them out as arguments")


@RULES.deny("volcano.flag-syntax", upstream="start-up")
def flag_syntax(review: ManagerReview) -> Problems:
    """Either flag has no value, one dash, a misspelt name, or its value in the same argument after a space."""
    for manager in review.judged:
        for flag, argument, value, misnamed in manager.malformed:
            gates = value[:80] if value and manager.is_spelt_out(value) else "Name=true"
            remedy = manager.remedy if flag == CONTROLLERS else f"write --{flag}={gates}"
            fault = "has no value" if argument.text.replace("_", "-") == f"--{flag}" else "is not a valid flag"
            message = f"{manager.quote(*argument)} {fault}, so the process exits; {remedy}"
            # The fault lies in the flag, so it stays the same when its value is corrected.
            spelling = argument.text.removesuffix(value)
            yield Problem(argument.field, message, spelling, warn_only=misnamed and not manager.release.known)
        for stray in manager.strays:
            message = f"{manager.quote(*stray)} on its own is not a flag, so the process exits; {manager.remedy}"
            yield Problem(stray.field, message, stray.text)


@RULES.warn("volcano.ignored-argument")
def ignored_argument(review: ManagerReview) -> Problems:
    """Either flag comes after `--` or is taken as another flag's value, or a controller is an argument of its own."""
    for manager in review.judged:
        for text, field in manager.swallowed:
            message = f"the flag before it takes {manager.quote(text, field)} as its value"
            yield Problem(field, f"{message}; give that one a value with =")
        for text, field in manager.positional:
            if text.lstrip(WRAPPING).startswith((f"--{CONTROLLERS}", f"--{FEATURE_GATES}")):
                message = f"{manager.quote(text, field)} is ignored"
                yield Problem(field, f"{message}; write it before any --, without quotes or spaces")
        for text, field in manager.positional_items:
            message = f"{manager.quote(text, field)} is an argument of its own, which is ignored"
            yield Problem(field, f"{message}; {manager.remedy}")


@RULES.deny("volcano.flag-too-new", upstream="start-up")
def flag_too_new(review: ManagerReview) -> Problems:
    """Either flag is given to a release before v1.10, which has neither."""
    for manager in review.readable:
        if manager.release.has_flags:
            continue
        given = [(flag, value.field) for flag, values in manager.values.items() for value in values]
        for flag, field in (*given, *((each.flag, each.argument.field) for each in manager.malformed)):
            first = label(release_data.FIRST_WITH_FLAGS)
            message = f"{manager.release} has no --{flag}, so the process exits; remove it, or run {first} or later"
            yield Problem(field, message, flag)


@RULES.deny("volcano.feature-gate-value", upstream="start-up")
@unless_uncovered
def feature_gate_value(review: ManagerReview) -> Problems:
    """A feature gate has no `=`, or a value that Go does not read as a boolean."""
    for manager in review.judged:
        for gate in manager.gates:
            if gate.is_on is None:
                fault = "has no value"
                if gate.value is not None:
                    fault = f"is set to {manager.quote(gate.value, gate.field)}, which is not a boolean"
                setting = "true" if feature_gates.means_on((gate.value or "").strip(WRAPPING)) else "false"
                name = manager.gate_called(gate.name) or gate.name.strip(WRAPPING)[:80]
                shown = name if name in manager.catalog.gates or manager.is_spelt_out(name) else "Name"
                remedy = f"write {shown}={setting}" if name else "remove the item"
                message = f"the gate {manager.quote(gate.name, gate.field)} {fault}, so the process exits; {remedy}"
                yield Problem(gate.field, message, (name, gate.value))


@RULES.deny("volcano.feature-gate-name", upstream="start-up")
@unless_uncovered
def feature_gate_name(review: ManagerReview) -> Problems:
    """A feature gate is one of Volcano's in the wrong case or in quotes, or one that only later releases have."""
    for manager in review.judged:
        for gate in manager.gates:
            meant = manager.gate_called(gate.name)
            if meant and manager.is_fatal_gate(gate.name):
                remedy = f"write {meant}"
                if meant not in manager.release.gates:
                    remedy = f"remove it, or run {label(manager.catalog.gates[meant])} or later"
                name = manager.quote(gate.name, gate.field)
                message = f"{name} is not a gate of this release, so the process exits; {remedy}"
                # A gate that is too new stays the same fault when its spelling is corrected.
                yield Problem(gate.field, message, gate.name if meant in manager.release.gates else meant)


@RULES.warn("volcano.unknown-feature-gate", upstream="start-up, unless Kubernetes has the gate")
def unknown_feature_gate(review: ManagerReview) -> Problems:
    """A feature gate is not Volcano's. The process exits unless the Kubernetes that it is built with has the gate."""
    for manager in review.judged:
        for gate in manager.gates:
            if gate.is_on is not None and manager.gate_called(gate.name) is None:
                remedy = did_you_mean(gate.name, manager.release.gates, 0.8) or "; check the name"
                name = manager.quote(gate.name, gate.field)
                message = f"{name} is not a gate of Volcano's, so the process exits unless Kubernetes has it"
                yield Problem(gate.field, message + remedy)


@RULES.warn("volcano.job-gate-off")
def job_gate_off(review: ManagerReview) -> Problems:
    """PriorityClass or VolcanoJobSupport is off while job-controller starts."""
    for manager in review.judged:
        if "job-controller" not in (manager.listed or ()):
            continue
        for name, consequence in _JOB_GATES.items():
            gate = manager.gate_that_turns_off(name)
            if gate:
                through = "" if gate.name == name else f" through {gate.name}"
                message = f"with {name} off{through}, {consequence}; set {name}=true, or leave that controller out"
                yield Problem(gate.field, message)


@RULES.warn("volcano.stale-annotation")
def stale_annotation(review: ManagerReview) -> Problems:
    """The annotation `kube-usher/enabled` no longer says what starts, because a write bypassed usher."""
    return enabled.stale_annotation(review)


@RULES.mutation("volcano.enabled-annotation", on=WRITES)
def enabled_annotation(review: ManagerReview) -> Iterator[Edit]:
    """The annotation `kube-usher/enabled` on the Deployment lists the controllers that start."""
    return enabled.annotate(review)
