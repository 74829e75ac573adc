"""Karmada: propagation policies, judged against the fleet, and the resource models of its Clusters."""

from policies.engine import Family, Policy
from policies.karmada.bindings import BINDINGS
from policies.karmada.cluster_review import ClusterReview
from policies.karmada.clusters import MEMBERS, Cluster
from policies.karmada.kinds import CLUSTER, CLUSTER_POLICY, POLICY
from policies.karmada.policy import PropagationPolicy
from policies.karmada.review import PolicyReview
from policies.karmada.rules import (
    affinities,
    cluster,
    constraints,
    fleet,
    replicas,
    resource_models,
    selectors,
    settings,
)
from policies.karmada.workloads import WORKLOADS, WorkloadIndex

__all__ = ["FAMILY"]

FAMILY = Family(
    name="karmada",
    policies=(
        Policy(
            kinds=(POLICY, CLUSTER_POLICY),
            view=PropagationPolicy,
            review=PolicyReview,
            rule_sets=(
                selectors.RULES,
                affinities.TERM_RULES,
                affinities.RULES,
                constraints.RULES,
                replicas.RULES,
                settings.RULES,
                fleet.RULES,
            ),
        ),
        # Clusters are served by an aggregated API server that calls no webhooks.
        Policy(
            kinds=(CLUSTER,),
            view=Cluster,
            review=ClusterReview,
            rule_sets=(resource_models.RULES, cluster.RULES),
            at_admission=False,
        ),
    ),
    tables=(MEMBERS, WORKLOADS, BINDINGS),
    indexes=(WorkloadIndex,),
)
