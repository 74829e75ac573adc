"""`families.karmada`: how Karmada's components were started, which no API object shows."""

from policies.engine import Settings
from policies.engine.text import did_you_mean, listed, quoted

PREEMPTION = "PropagationPolicyPreemption"
FAILOVER = "Failover"
PRIORITY_SCHEDULING = "PriorityBasedScheduling"
PROPAGATE_DEPS = "PropagateDeps"
WORKLOAD_AFFINITY = "WorkloadAffinity"
MULTIPLE_POD_TEMPLATES = "MultiplePodTemplatesScheduling"
QUOTA_ENFORCEMENT = "FederatedQuotaEnforcement"

# The gates that change a prediction, with their defaults in `pkg/features/features.go` of v1.19.
_DEFAULT_GATES = {
    PREEMPTION: False,
    FAILOVER: False,
    PRIORITY_SCHEDULING: True,
    PROPAGATE_DEPS: True,
    WORKLOAD_AFFINITY: False,
    MULTIPLE_POD_TEMPLATES: False,
    QUOTA_ENFORCEMENT: False,
}


class KarmadaSettings(Settings):
    feature_gates: dict[str, bool] = {}
    # The controller manager's `--enable-no-execute-taint-eviction`.
    no_execute_taint_eviction: bool = False

    def is_on(self, gate: str) -> bool:
        return self.feature_gates.get(gate, _DEFAULT_GATES[gate])

    @property
    def evicts(self) -> bool:
        return self.no_execute_taint_eviction and self.is_on(FAILOVER)

    def errors(self) -> list[str]:
        known = f"; use {listed(_DEFAULT_GATES, len(_DEFAULT_GATES))}"
        return [
            f"featureGates: usher does not read a gate {quoted(gate)}{did_you_mean(gate, _DEFAULT_GATES) or known}"
            for gate in self.feature_gates
            if gate not in _DEFAULT_GATES
        ]
