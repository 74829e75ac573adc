"""Where dependencies go because workloads with `propagateDeps` need them (`pkg/dependenciesdistributor/`)."""

from collections.abc import Iterator

from msgspec import structs

from policies.engine import Key, ObjectId
from policies.karmada.forecast import SHARE_BEFORE_THE_GUARD, PolicyForecast
from policies.karmada.model.claims import Claimant
from policies.karmada.model.dependencies import DEPENDENCY_KINDS
from policies.karmada.model.selectors import is_usable
from policies.karmada.model.templates import Template
from policies.karmada.settings import PROPAGATE_DEPS
from policies.karmada.views.policy import DEFAULT_SCHEDULER

# A workload, and the policy that holds or wins it.
_Leader = tuple[Template, Claimant]


class Following:
    """It searches a namespace's workloads, so rules ask only when they are about to warn."""

    def __init__(self, forecast: PolicyForecast) -> None:
        self._forecast = forecast
        self._plane = forecast.plane
        self._leaders: dict[str, dict[ObjectId, list[_Leader]]] = {}

    def clusters(self, dependency: ObjectId) -> set[str]:
        """Those that its binding shows, and those of the workloads that will take it along."""
        plane, binding = self._plane, self._plane.binding(dependency)
        found = {name for names in binding.required_by.values() for name in names} if binding else set()
        if dependency.kind not in DEPENDENCY_KINDS or not plane.settings.is_on(PROPAGATE_DEPS):
            return found
        for workload, policy in self._leaders_in(dependency.namespace).get(dependency, ()):
            plane.stop_at(SHARE_BEFORE_THE_GUARD)
            # Another scheduler may take it to any cluster.
            is_known = policy.spec.scheduler == DEFAULT_SCHEDULER
            found.update(self._forecast.of(workload, policy).clusters if is_known else plane.fleet.members)
        return found

    def _leaders_in(self, namespace: str) -> dict[ObjectId, list[_Leader]]:
        if namespace not in self._leaders:
            leaders: dict[ObjectId, list[_Leader]] = {}
            for workload, policy in self._with_propagate_deps(namespace):
                for dependency in workload.dependency_ids:
                    leaders.setdefault(dependency, []).append((workload, policy))
            self._leaders[namespace] = leaders
        return self._leaders[namespace]

    def _with_propagate_deps(self, namespace: str) -> Iterator[_Leader]:
        plane = self._plane
        policies = {each.key: each for each in (*plane.policies(), self._forecast.policy)}
        plane.budget.spend(2 * len(policies))
        for policy in policies.values():
            for selector in policy.spec.resource_selectors if policy.spec.propagate_deps else ():
                if selector.namespace not in ("", namespace) or not is_usable(selector, policy.key[0]):
                    continue
                for workload in plane.selected_by(structs.replace(selector, namespace=namespace)):
                    plane.stop_at(SHARE_BEFORE_THE_GUARD)
                    if workload.dependencies and self._holder(workload) == policy.key:
                        yield workload, policy

    def _holder(self, workload: Template) -> Key | None:
        """A claim counts only while its policy still selects the workload, since an edit of that policy releases it."""
        bidders = [bid.policy.key for bid in self._plane.bids(workload)]
        return workload.claim if workload.claim in bidders else next(iter(bidders), None)
