"""Which Deployments are Volcano's, and what they start."""

from collections.abc import Iterator, Sequence

from policies.engine import Block, Grid, Table, lazy
from policies.kube.deployments import CONTAINERS, DEPLOYMENT, Container, Deployment
from policies.kube.enabled import ControllerReview
from policies.volcano.controllers.model.manager import PROGRAM, Manager, image_name
from policies.volcano.controllers.model.releases import Catalog, VolcanoSettings, label

_APP = "volcano-controller"
_NAME_ENDING = "-controllers"


def _labelled(holder: str) -> str:
    labels = f"{holder}.metadata.labels"
    return f"has({holder}.metadata) && has({labels}) && 'app' in {labels} && {labels}['app'] == '{_APP}'"


MATCH_CONDITION = (
    "has(object.spec) && has(object.spec.template) && has(object.spec.template.spec)"
    f" && has(object.{CONTAINERS}) && object.{CONTAINERS}.exists(c,"
    f" (has(c.image) && c.image.matches('(^|/){PROGRAM}(:[^/]*)?(@|$)'))"
    f" || (has(c.command) && size(c.command) > 0 && c.command[0].matches('(^|/){PROGRAM}$'))"
    f" || (has(c.name) && c.name.endsWith('{_NAME_ENDING}')"
    f" && (({_labelled('object')}) || ({_labelled('object.spec.template')}))))"
)


def _has_app(deployment: Deployment, app: str) -> bool:
    return app in (deployment.metadata.labels.get("app"), deployment.spec.template.metadata.labels.get("app"))


def _manager_containers(deployment: Deployment) -> list[tuple[int, Container]]:
    numbered = list(enumerate(deployment.containers))
    found = [(i, each) for i, each in numbered if PROGRAM in (image_name(each), each.program)]
    if found or not _has_app(deployment, _APP):
        return found
    return [(i, each) for i, each in numbered if each.name.endswith(_NAME_ENDING)]


def _keep_standalone(deployment: Deployment) -> bool | None:
    runs_it = _has_app(deployment, "volcano-hypernode-controller") or any(
        "vc-hypernode-controller-manager" in (image_name(each), each.program) for each in deployment.containers
    )
    return True if runs_it and deployment.is_running else None


# The running Deployments of the standalone HyperNode controller.
STANDALONE = Table(DEPLOYMENT, Deployment, _keep_standalone)


class ManagerReview(ControllerReview):
    def applies(self) -> bool:
        return bool(_manager_containers(self.obj))

    @lazy
    def managers(self) -> list[Manager]:
        return self._managers_in(self.obj)

    @lazy
    def readable(self) -> list[Manager]:
        """The containers whose flags the object shows."""
        return [manager for manager in self.managers if not manager.unreadable]

    @lazy
    def judged(self) -> list[Manager]:
        """Of those, the ones whose release has the flags."""
        return [manager for manager in self.readable if manager.release.has_flags]

    def _managers_in(self, deployment: Deployment) -> list[Manager]:
        catalog = Catalog(self.config.settings(VolcanoSettings))
        return [Manager(each, f"{CONTAINERS}[{i}]", catalog) for i, each in _manager_containers(deployment)]

    def enabled_in(self, deployment: Deployment) -> Sequence[str] | None:
        managers = self.managers if deployment is self.obj else self._managers_in(deployment)
        if not managers or any(manager.starting is None for manager in managers):
            return None
        return sorted({name for manager in managers for name in manager.starting or ()})

    def explain(self) -> Iterator[Block]:
        for manager in self.managers:
            release = manager.release
            judged_as = "" if release.known else f", judged as {label(release.version)}"
            title = f"Container {manager.name} runs {release}{judged_as}"
            if manager.starting is None:
                why = "The object does not show its flags" if manager.unreadable else "Its flags make it exit at start"
                yield f"{title}. {why}."
                continue
            rows = [
                (name, "yes" if name in manager.starting else "no", _reason(name, manager))
                for name in sorted(manager.catalog.controllers)
            ]
            yield Grid(title, ("Controller", "Starts", "Why"), rows)
            if manager.gates:
                settings = {gate.name: "on" if gate.is_on else "off" for gate in manager.gates}
                yield Grid("Feature gates", ("Gate", "Set to"), list(settings.items()))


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
