"""The view of a controller's Deployment, and the command line that the kubelet makes of a container."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import field

from policies.engine import Kind, Object, View

DEPLOYMENT = Kind("apps", "Deployment", "deployments", ("v1",), namespaced=True)
CONTAINERS = "spec.template.spec.containers"

_references = re.compile(r"\$(?:\$|\(([^)]{0,253})\))").sub
# Linux refuses a longer argument or variable. The bound also stops variables that double each other.
_LONGEST_VALUE = 128 * 1024
_MOST_EXPANDED = 8 * _LONGEST_VALUE


class EnvVar(View):
    name: str = ""
    value: str = ""
    value_from: dict[str, Any] | None = None


class EnvSource(View):
    prefix: str = ""


class Container(View):
    name: str = ""
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    env: tuple[EnvVar, ...] = ()
    env_from: tuple[EnvSource, ...] = ()

    @property
    def repository(self) -> str:
        """The image without its tag and digest."""
        return self.image.partition("@")[0].removesuffix(f":{self.tag}")

    @property
    def tag(self) -> str:
        return self.image.partition("@")[0].rpartition("/")[2].partition(":")[2]

    @property
    def program(self) -> str:
        """The base name of `command[0]`. Empty if the image's entry point runs."""
        return self.command[0].rpartition("/")[2] if self.command else ""

    def count_items(self) -> int:
        """How many arguments, variables and `$` signs `command_line` has to go through."""
        texts = [*self.command, *self.args, *(variable.value for variable in self.env)]
        return len(texts) + "".join(texts).count("$")

    def may_import(self, variable: str) -> bool:
        """Whether `envFrom` could set a variable."""
        return any(variable.startswith(source.prefix) for source in self.env_from)


class PodSpec(View):
    containers: tuple[Container, ...] = ()


class PodTemplate(Object):
    spec: PodSpec = field(default_factory=PodSpec)


class DeploymentSpec(View):
    replicas: int = 1
    template: PodTemplate = field(default_factory=PodTemplate)


class Deployment(Object):
    spec: DeploymentSpec = field(default_factory=DeploymentSpec)

    @property
    def containers(self) -> tuple[Container, ...]:
        return self.spec.template.spec.containers

    @property
    def is_running(self) -> bool:
        return self.spec.replicas > 0 and self.metadata.deletion_timestamp is None


class Argument(NamedTuple):
    """One argument after substitution. If it is not `known`, `text` still holds a `$(NAME)` that we cannot read."""

    text: str
    known: bool
    field: str
    # Whether `text` holds the value of a variable, which no message may repeat.
    is_substituted: bool = False


class CommandLine(NamedTuple):
    arguments: list[Argument]
    # Every entry of `env`, in order. None is a value that the object does not show.
    assignments: list[tuple[str, str | None]]

    @property
    def environment(self) -> dict[str, str | None]:
        """The last value of each variable."""
        return dict(self.assignments)


def command_line(container: Container, path: str) -> CommandLine:
    """`command[1:]` and `args` of the container at `path`, with `$(NAME)` replaced as the kubelet does."""
    environment: dict[str, str | None] = {}
    expand = _Expansion(environment, container).expand
    assignments = []
    for variable in container.env:
        text, known = expand(variable.value)
        environment[variable.name] = text if known and (variable.value or variable.value_from is None) else None
        assignments.append((variable.name, environment[variable.name]))
    written = [
        *((text, f"{path}.command[{i}]") for i, text in enumerate(container.command) if i),
        *((text, f"{path}.args[{i}]") for i, text in enumerate(container.args)),
    ]
    arguments = []
    for text, at in written:
        expanded, known = expand(text)
        arguments.append(Argument(expanded, known, at, is_substituted="$(" in text and expanded != text))
    return CommandLine(arguments, assignments)


class _Expansion:
    def __init__(self, environment: Mapping[str, str | None], container: Container) -> None:
        self._environment = environment
        self._imported = {source.prefix for source in container.env_from}
        self._room = _MOST_EXPANDED
        self._known = True

    def expand(self, text: str) -> tuple[str, bool]:
        self._known = True
        return _references(self._replace, text) if "$" in text else text, self._known

    def _replace(self, reference: re.Match[str]) -> str:
        name = reference[1]
        if name is None:
            return "$"
        value = self._environment.get(name)
        if value is not None and len(value) <= min(self._room, _LONGEST_VALUE):
            self._room -= len(value)
            return value
        if name in self._environment or any(name[:end] in self._imported for end in range(len(name) + 1)):
            self._known = False
        return reference[0]
