"""The rules on KAITO's command line as a whole."""

from policies.engine import Problem, Problems, Rules
from policies.kaito.model import history
from policies.kaito.model.controller import FIRST_RELEASE, GATES, PROVISIONER, TAKES_VALUE, Controller
from policies.kaito.model.recognition import WORKSPACE
from policies.kaito.review import KaitoReview, each_controller
from policies.kaito.rules.gates import EXITS
from policies.kube import goflag
from policies.kube.golang import parse_bool, trim_space

RULES = Rules[KaitoReview]()

GIVEN_TWICE = "kaito.given-twice"


@RULES.deny("kaito.flag", upstream=EXITS)
@each_controller
def refused_flag(controller: Controller) -> Problems:
    """A flag does not exist in this KAITO controller or release, is malformed, or has a missing or invalid value.
    It is a warning if the release is unknown."""
    parsed = controller.parsed

    def problem(field: str, fault: str, remedy: str, value: object) -> Problem:
        message = f"{fault}, so the controller would exit at start; {remedy}"
        return Problem(field, message, value, warn_only=controller.release.is_unknown)

    for name, flag in controller.flags.items():
        value = controller.value(name)
        wanted = None if value is None else _wanted_instead(name, value)
        if not controller.has_flag(name):
            yield problem(flag.named_in.field, _why_absent(controller, name), "remove it", name)
        elif wanted:
            fault = f"--{name} does not take {controller.quote(name, value)}"
            yield problem(flag.valued_in.field, fault, f"use {wanted}", (name, value))
    last = parsed.valueless
    if last:
        yield problem(
            last.named_in.field, f"--{last.name} has no value", f"write --{last.name}=VALUE", (last.name, None)
        )
    for malformed in parsed.malformed:
        yield problem(malformed.field, "this is not the form of a flag", "write --NAME=VALUE", [malformed.text])


@RULES.warn(GIVEN_TWICE)
@each_controller
def given_twice(controller: Controller) -> Problems:
    """A gate, a flag or CLOUD_PROVIDER is given twice with different values, and only the last one counts."""
    values: dict[str, set[object]] = {}
    for flag in controller.parsed.flags:
        if flag.name in TAKES_VALUE and flag.value is not None:
            values.setdefault(flag.name, set()).add(flag.value if TAKES_VALUE[flag.name] else parse_bool(flag.value))
    for name in (name for name, distinct in values.items() if len(distinct) > 1):
        message = f"--{name} is given more than once, and the last one replaces the others whole; keep one"
        yield Problem(controller.field(name).rpartition("[")[0], message, name)
    for gate in controller.gate_list.contradicted if controller.gate_list else ():
        message = f"the gate {controller.quote(GATES, gate)} is set both on and off, and the last one wins; keep one"
        yield Problem(controller.field(GATES), message, (GATES, gate))


@RULES.warn("kaito.args-ignored")
@each_controller
def ignored_arguments(controller: Controller) -> Problems:
    """Flags follow `--` or an argument that is not a flag. Go stops parsing there, and ignores them without a word."""
    rest = controller.parsed.rest
    ignored = [argument for argument in rest if goflag.looks_like_flag(argument.text)]
    if ignored:
        remedy = "join it to its flag with =" if parse_bool(rest[0].text) is not None else "remove it"
        where = rest[0].field.rpartition(".")[2]
        message = f"parsing stops at {where}, which is not a flag, so the flags from here on are ignored; {remedy}"
        yield Problem(ignored[0].field, message)


def _why_absent(controller: Controller, name: str) -> str:
    if name in history.WORKSPACE_FLAGS and controller.role != WORKSPACE:
        return f"only the workspace controller has --{name}"
    return f"--{name} came in {FIRST_RELEASE[name]} and this is {controller.release}"


def _wanted_instead(name: str, value: str) -> str | None:
    if name == PROVISIONER and value not in history.PROVISIONERS:
        return f"one of {', '.join(history.PROVISIONERS)}"
    if name == "default-node-image-family" and trim_space(value).lower() not in ("", *history.IMAGE_FAMILIES):
        return " or ".join(history.IMAGE_FAMILIES)
    if name in history.INTEGER_FLAGS and not goflag.is_integer(value):
        return "a whole number"
    if name in history.BOOLEAN_FLAGS and parse_bool(value) is None:
        return "true or false"
    return None
