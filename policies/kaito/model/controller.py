"""What a KAITO container will do at start, as far as its Deployment shows.

It follows KAITO's `cmd/workspace/main.go` and `cmd/ragengine/main.go`.
"""

from collections.abc import Iterable, Mapping

from policies.engine import Kind, lazy
from policies.engine.text import quoted
from policies.kaito.model import history
from policies.kaito.model.class_list import ClassList, parse_classes
from policies.kaito.model.gate_list import GateList, is_gate_name, parse_gates
from policies.kaito.model.recognition import WORKSPACE, role_and_tag
from policies.kaito.model.releases import Release, release_of
from policies.kaito.settings import KaitoSettings
from policies.karpenter.kinds import CLASS_KINDS
from policies.kube import goflag
from policies.kube.deployments import CONTAINERS, Container, command_line

CLOUD_PROVIDER = "CLOUD_PROVIDER"
GATES = "feature-gates"
PROVISIONER = "node-provisioner"
CLASSES = "karpenter-node-classes"
CLASS_GROUP = "karpenter-node-class-group"
CLASS_KIND = "karpenter-node-class-kind"
NO_PROVISIONING = "disableNodeAutoProvisioning"

FIRST_RELEASE = history.COMMON_FLAGS | history.WORKSPACE_FLAGS
TAKES_VALUE = {
    **dict.fromkeys((*FIRST_RELEASE, *history.OTHER_VALUE_FLAGS), True),
    **dict.fromkeys(history.BOOLEAN_FLAGS, False),
}
_EVERY_GATE = {name.lower() for name, *_ in history.GATES}
# A real Pod has one controller, as two would listen on the same ports. The limit is there because each can expand
# a few variables into megabytes of flags.
_MOST_CONTROLLERS = 4


class Controller:
    """Every attribute that can be None is None where the object does not show the answer."""

    def __init__(self, container: Container, path: str, role: str, release: Release) -> None:
        self.container = container
        self.path = path
        self.role = role
        self.release = release
        self._line = command_line(container, path)
        # Behind a shell or another wrapper, the arguments are not the manager's.
        self.is_wrapped = container.program not in ("", "manager")
        self.parsed = (
            goflag.ParsedFlags(is_open=True) if self.is_wrapped else goflag.parse(self._line.arguments, TAKES_VALUE)
        )
        self.flags = {flag.name: flag for flag in self.parsed.flags}

    @property
    def length(self) -> int:
        """The number of characters in its arguments, after substitution."""
        return sum(len(argument.text) for argument in self._line.arguments)

    def has_flag(self, name: str) -> bool:
        """Whether the binary defines a flag. A flag that `history` gives no first release is assumed to exist."""
        if name in history.WORKSPACE_FLAGS and self.role != WORKSPACE:
            return False
        return name not in FIRST_RELEASE or self.release.is_at_least(FIRST_RELEASE[name])

    def value(self, name: str) -> str | None:
        """The value of a flag that takes effect. It is empty if the binary has no such flag."""
        if not self.has_flag(name):
            return ""
        if self.parsed.is_open:
            return None
        return self.flags[name].value if name in self.flags else history.FLAG_DEFAULTS.get(name, "")

    def field(self, name: str) -> str:
        """The argument that holds a flag's value, or the list that lacks it."""
        if name in self.flags:
            return self.flags[name].valued_in.field
        only_command = len(self.container.command) > 1 and not self.container.args
        return f"{self.path}.command" if only_command else f"{self.path}.args"

    def may_quote(self, flag: str) -> bool:
        """Messages reach logs and reports, so they repeat no value that came from the environment."""
        return flag not in self.flags or not self.flags[flag].valued_in.is_substituted

    def quote(self, flag: str, text: object) -> str:
        """A part of a flag's value, for a message."""
        return quoted(text) if self.may_quote(flag) else "(text from a variable)"

    @lazy
    def cloud(self) -> str | None:
        """Empty if the variable is not set."""
        return self._line.environment.get(CLOUD_PROVIDER, None if self.container.may_import(CLOUD_PROVIDER) else "")

    @property
    def clouds(self) -> set[str]:
        """Each value that `env` gives the variable, as far as it shows."""
        return {value for name, value in self._line.assignments if name == CLOUD_PROVIDER and value is not None}

    @lazy
    def provisioner(self) -> str | None:
        """Empty where the binary has no choice of provisioner, and None too for a value that it refuses."""
        value = self.value(PROVISIONER)
        return value if value in history.PROVISIONERS or not self.has_flag(PROVISIONER) else None

    @lazy
    def gate_list(self) -> GateList | None:
        """The ragengine controller defines the flag and never parses it."""
        text = self.value(GATES) if self.role == WORKSPACE else None
        return None if text is None else parse_gates(text)

    @lazy
    def unknown_gates(self) -> list[str]:
        return [name for name in self.gate_list.values if name not in self.release.gates] if self.gate_list else []

    @lazy
    def gates(self) -> Mapping[str, bool]:
        """The gates that are sure, after the defaults and the flag."""
        if self.gate_list is None:
            return {}
        written = {name: value for name, value in self.gate_list.values.items() if self._may_have_gate(name)}
        return {**self.release.gates, **written}

    def _may_have_gate(self, name: str) -> bool:
        """An unknown release may well have a gate that we never heard of, but not a removed or miscased one."""
        if name in self.release.gates:
            return True
        # An unknown name that came from a variable could be any text, and gates are shown in previews.
        is_written = GATES in self.flags and self.may_quote(GATES)
        return self.release.is_unknown and is_written and is_gate_name(name) and name.lower() not in _EVERY_GATE

    @lazy
    def final_gates(self) -> Mapping[str, bool] | None:
        """All gates after the provisioner has overwritten its own. None too if the command line is refused."""
        if self.gate_list is None or self.gate_list.malformed or self.provisioner is None:
            return None
        lacking = self.unknown_gates or not all(map(self.has_flag, self.flags))
        if self.parsed.malformed or self.parsed.valueless or (lacking and not self.release.is_unknown):
            return None
        if self.provisioner and NO_PROVISIONING in self.gates:
            return {**self.gates, NO_PROVISIONING: self.provisioner == "byo"}
        return self.gates

    @lazy
    def class_kind(self) -> Kind | None:
        """None too for the class of another provider."""
        named = (self.value(CLASS_GROUP), self.value(CLASS_KIND))
        return next((kind for kind in CLASS_KINDS if (kind.group, kind.name) == named), None)

    @lazy
    def class_list(self) -> ClassList | None:
        """None too if there is no list, or the controller does not read it."""
        text = self.value(CLASSES) if self.provisioner == "karpenter" else None
        return parse_classes(text) if text else None


def controllers_in(containers: Iterable[Container], settings: KaitoSettings) -> list[Controller]:
    controllers = []
    for i, container in enumerate(containers):
        role, tag = role_and_tag(container) or ("", "")
        release = release_of(tag, settings) if role else None
        if release:
            controllers.append(Controller(container, f"{CONTAINERS}[{i}]", role, release))
        if len(controllers) == _MOST_CONTROLLERS:
            break
    return controllers
