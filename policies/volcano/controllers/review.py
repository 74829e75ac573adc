"""What the rules are given: the controller manager's Deployment, the standalone controller's, and the ConfigMaps."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from msgspec.structs import replace

from policies.engine import Block, Problem, Review, lazy
from policies.engine.inspection import missing_state
from policies.kube.deployments import CONTAINERS, Container, Deployment
from policies.kube.enabled import ControllerReview
from policies.volcano.config_maps import CONTROLLER_KEY, SCHEDULER_KEY, ConfigMap
from policies.volcano.controllers import explanation
from policies.volcano.controllers.model import recognition
from policies.volcano.controllers.model.controller_list import MOST_GUESSED
from policies.volcano.controllers.model.manager import Manager
from policies.volcano.controllers.model.releases import Catalog
from policies.volcano.embedded_file import EmbeddedFile
from policies.volcano.hypernode.discovery.file import LONGEST_TYPE_NAME, DiscoveryFile, LabelTypes, topology_types
from policies.volcano.hypernode.discovery.forest import Forest, can_build
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.scheduler_file import SchedulerFile
from policies.volcano.settings import VolcanoSettings

File = TypeVar("File", bound=EmbeddedFile)

_CHARACTERS_PER_STEP = 50
# Judging one item of a flag, with a search for the name that was meant.
_STEPS_PER_ITEM = 3_000
_STEPS_PER_GUESS = 1_000
_STEPS_PER_CONTAINER = 1_000
_STEPS_PER_ARGUMENT = 150


def as_uncovered(problem: Problem) -> Problem:
    """Lower a problem to a warning, because the stored object has it too, hidden by a fault that this update mends."""
    return replace(problem, message=f"{problem.message} (not refused: the update mends another fault)", warn_only=True)


def _steps_to_read(container: Container) -> int:
    texts = [*container.command, *container.args, *(variable.value for variable in container.env)]
    # Filling in variables takes a few steps for each character.
    substituted = sum(len(text) for text in texts if "$" in text)
    return _STEPS_PER_CONTAINER + _STEPS_PER_ARGUMENT * len(texts) + 10 * substituted


class ManagerReview(ControllerReview):
    def applies(self) -> bool:
        return bool(recognition.manager_containers(self.obj))

    @lazy
    def managers(self) -> list[Manager]:
        return self._managers_in(self.obj)

    @lazy
    def readable(self) -> list[Manager]:
        """The containers whose flags the object shows."""
        for manager in self.managers:
            judging = manager.size * (_STEPS_PER_ITEM + manager.length // _CHARACTERS_PER_STEP)
            self.request.budget.spend(judging + _STEPS_PER_GUESS * min(manager.length // 2, MOST_GUESSED))
        return [manager for manager in self.managers if not manager.unreadable]

    @lazy
    def judged(self) -> list[Manager]:
        """The readable containers whose release has the two flags."""
        return [manager for manager in self.readable if manager.release.has_flags]

    @lazy
    def only_uncovers_values(self) -> bool:
        """Whether the update makes a flag's value readable, and puts no word in it that the stored arguments lack."""
        stored = self._managers_in(self.old) if self.old else []
        if len(stored) != len(self.managers):
            return False
        pairs = list(zip(stored, self.managers, strict=True))
        uncovers = any(new.hidden_values < old.hidden_values for old, new in pairs)
        return uncovers and all(new.words_in_values <= old.words for old, new in pairs)

    def _managers_in(self, deployment: Deployment) -> list[Manager]:
        catalog = Catalog(self.config.settings(VolcanoSettings))
        containers = recognition.manager_containers(deployment)
        self.request.budget.spend(sum(_steps_to_read(each) for _, each in containers))
        managers = []
        for i, container in containers:
            managers.append(Manager(container, f"{CONTAINERS}[{i}]", catalog))
            # Variables can make a short command line long, which shows only now.
            self.request.budget.spend(managers[-1].length)
        return managers

    def enabled_in(self, deployment: Deployment) -> Sequence[str] | None:
        managers = self.managers if deployment is self.obj else self._managers_in(deployment)
        if not managers or any(manager.starting is None for manager in managers):
            return None
        return sorted({name for manager in managers for name in manager.starting or ()})

    def explain(self) -> Iterator[Block]:
        for manager in self.managers:
            yield from explanation.explain_manager(manager)


class StandaloneReview(Review[Deployment]):
    def applies(self) -> bool:
        return self.request.origin == "audit" and recognition.runs_standalone_controller(self.obj)


class FileReview(Review[ConfigMap], Generic[File]):
    """A ConfigMap that holds the file of one of Volcano's programs."""

    # The path of the file in the ConfigMap.
    field: str

    def file_in(self, config_map: ConfigMap) -> File:
        raise NotImplementedError

    def obstacles_in(self, file: File) -> set[object]:
        """The faults that keep usher from reading on."""
        return {error.identity for error in file.errors} | ({"too large"} if file.too_large else set())

    @lazy
    def file(self) -> File:
        return self.file_in(self.obj)

    @lazy
    def settings(self) -> VolcanoSettings:
        return self.config.settings(VolcanoSettings)

    def fault(self, message: str, value: object, source: str = "") -> Problem:
        """A problem of a rule that denies. `source` is the text at fault, if the fault has any.

        One fault can hide the rest of a file. If an update mends it, what then comes to light is not new.
        """
        problem = Problem(self.field, message, value)
        if self._repaired is None:
            return problem
        self.request.budget.spend(len(self._repaired.text) // _CHARACTERS_PER_STEP)
        return as_uncovered(problem) if source in self._repaired.text else problem

    def load_errors(self, consequence: str) -> Iterator[Problem]:
        for error in self.file.errors:
            # The edit that mends one syntax error may be on the very line of the next.
            is_next_error = self.file.has_syntax_error and self._repaired and self._repaired.has_syntax_error
            source = "" if is_next_error and self._has_changed_the_faulty_line else error.source
            yield self.fault(f"{error.message}; {consequence}", error.identity, source)

    @lazy
    def _repaired(self) -> File | None:
        """The stored file, if it has an obstacle that this one lacks."""
        if self.old is None or self.old.data == self.obj.data:
            return None
        stored = self.file_in(self.old)
        return stored if self.obstacles_in(stored) - self.obstacles_in(self.file) else None

    @property
    def _has_changed_the_faulty_line(self) -> bool:
        lines = {line.strip() for line in self.file.text.split("\n")}
        return self._repaired is not None and self._repaired.errors[0].source not in lines


class SchedulerReview(FileReview[SchedulerFile]):
    field = f"data[{SCHEDULER_KEY}]"

    def applies(self) -> bool:
        return self.obj.scheduler_file is not None

    def file_in(self, config_map: ConfigMap) -> SchedulerFile:
        return SchedulerFile(config_map.scheduler_file or "")

    def explain(self) -> Iterator[Block]:
        return explanation.explain_scheduler(self.file)


class DiscoveryReview(FileReview[DiscoveryFile]):
    field = f"data[{CONTROLLER_KEY}]"

    def applies(self) -> bool:
        has_file = any(each and each.controller_file is not None for each in (self.obj, self.old))
        return has_file or self.obj.metadata.name == recognition.DEFAULT_CONTROLLER_CONFIG_MAP

    def file_in(self, config_map: ConfigMap) -> DiscoveryFile:
        return DiscoveryFile(config_map.controller_file or "")

    def obstacles_in(self, file: DiscoveryFile) -> set[object]:
        obstacles = super().obstacles_in(file)
        source = file.first("label")
        types = topology_types(source) if source else {}
        if types is None:
            return obstacles | {"types"}
        # A type whose name is too long gets a new one, under which its other faults would look new.
        unread = (name for name, keys in types.items() if keys is None or len(name.encode()) > LONGEST_TYPE_NAME)
        return obstacles | {("type", name) for name in unread}

    @lazy
    def label_types(self) -> LabelTypes | None:
        return self.file.label_types(self.settings.discovery_sources)

    @lazy
    def why_no_forest(self) -> str:
        """Why usher cannot say what label discovery builds, if it cannot."""
        if not can_build(self.state):
            return missing_state([HYPERNODE, NODE])
        # Even a finding that quotes nothing would confirm a guess at the label keys of Nodes.
        if not self.request.may_quote("") and self.request.namespace not in self.settings.namespaces:
            return "its namespace is not among families.volcano.namespaces"
        return ""

    @lazy
    def forest(self) -> Forest:
        return Forest(self.label_types or {}, self.state, self.request.budget)

    def explain(self) -> Iterator[Block]:
        if self.label_types is None:
            yield "Label discovery does not start."
        elif not self.why_no_forest:
            yield from explanation.explain_forest(self.forest)
