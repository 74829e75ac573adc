"""Jobs and PodGroups that ask for a place in the topology."""

from policies.engine import Policy
from policies.volcano.hypernode.jobs import rules, tables

POLICIES = (
    Policy(
        kinds=[rules.JOB, rules.POD_GROUP],
        view=rules.Workload,
        review=rules.WorkloadReview,
        rule_sets=[rules.RULES],
        at_admission=False,
    ),
)
TABLES = (tables.CAPACITIES,)
INDEXES = ()
PREDICTORS = ()
