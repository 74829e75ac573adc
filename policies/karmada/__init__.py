"""Karmada: propagation and override policies, judged against the fleet, and the resource models of its Clusters."""

from policies.engine import Family, Policy
from policies.karmada import kinds
from policies.karmada.dependents import dependents
from policies.karmada.predictor import BindingPredictor
from policies.karmada.review import ClusterReview, OverrideReview, PropagationReview
from policies.karmada.rules import (
    affinities,
    claims,
    cluster,
    constraints,
    dependencies,
    fleet,
    override_effects,
    overriders,
    policy_fields,
    replicas,
    resource_models,
    room,
    selectors,
)
from policies.karmada.settings import KarmadaSettings
from policies.karmada.tables import INDEXES, TABLES
from policies.karmada.views.cluster import Cluster
from policies.karmada.views.override import OverridePolicy
from policies.karmada.views.policy import PropagationPolicy

__all__ = ["FAMILY"]

FAMILY = Family(
    name="karmada",
    policies=(
        Policy(
            kinds=(kinds.POLICY, kinds.CLUSTER_POLICY),
            view=PropagationPolicy,
            review=PropagationReview,
            rule_sets=(
                selectors.SHARED_RULES,
                selectors.RULES,
                affinities.TERM_RULES,
                affinities.SHARED_RULES,
                affinities.RULES,
                constraints.RULES,
                replicas.RULES,
                policy_fields.RULES,
                fleet.SHARED_RULES,
                fleet.RULES,
                room.RULES,
                claims.RULES,
                claims.OVERRIDE_RULES,
                claims.PRIORITY_RULES,
                dependencies.RULES,
            ),
        ),
        Policy(
            kinds=(kinds.OVERRIDE_POLICY, kinds.CLUSTER_OVERRIDE_POLICY),
            view=OverridePolicy,
            review=OverrideReview,
            rule_sets=(
                selectors.SHARED_RULES,
                affinities.SHARED_RULES,
                overriders.RULES,
                fleet.SHARED_RULES,
                override_effects.RULES,
            ),
        ),
        # Clusters are served by an aggregated API server that calls no webhooks.
        Policy(
            kinds=(kinds.CLUSTER,),
            view=Cluster,
            review=ClusterReview,
            rule_sets=(resource_models.RULES, cluster.RULES),
            at_admission=False,
        ),
    ),
    tables=TABLES,
    indexes=INDEXES,
    settings=KarmadaSettings,
    predictors=(BindingPredictor,),
    dependents=dependents,
)
