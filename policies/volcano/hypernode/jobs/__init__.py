"""Jobs and PodGroups that ask for a place in the topology. They belong to the family `hypernode`."""

from policies.engine import Policy
from policies.volcano.hypernode.discovery.passes import CONTROLLER_FILES
from policies.volcano.hypernode.jobs import kinds, review, tables, views
from policies.volcano.hypernode.jobs.model.domains import Domains
from policies.volcano.hypernode.jobs.predictor import GangPredictor, dependents
from policies.volcano.hypernode.jobs.rules import gangs, pod_annotations

__all__ = ["INDEXES", "POLICIES", "PREDICTORS", "TABLES", "dependents"]

POLICIES = (
    Policy(
        kinds=[kinds.JOB, kinds.POD_GROUP],
        view=views.GangObject,
        review=review.GangReview,
        rule_sets=[gangs.RULES],
        match_condition=review.MATCH_CONDITION,
        advisory=True,
    ),
    Policy(
        kinds=[kinds.POD, *kinds.POD_OWNERS],
        view=views.PodOwner,
        review=pod_annotations.AnnotationReview,
        rule_sets=[pod_annotations.RULES],
        at_admission=False,
        audited=False,
    ),
)
TABLES = (tables.CAPACITIES, tables.SCHEDULERS, tables.JOBS, tables.POD_GROUPS, CONTROLLER_FILES)
INDEXES = (Domains,)
PREDICTORS = (GangPredictor,)
