"""The family `volcano`: the Deployments and the ConfigMaps that configure Volcano's own programs."""

from policies.engine import Family, Policy
from policies.kube.deployments import DEPLOYMENT, Deployment
from policies.volcano.config_maps import CONFIG_MAP, ConfigMap
from policies.volcano.controllers import predictor, review, tables
from policies.volcano.controllers.model import recognition
from policies.volcano.controllers.rules import controller_list, discovered_tree, discovery, flags, scheduler, standalone
from policies.volcano.hypernode.discovery.passes import CONTROLLER_FILES
from policies.volcano.settings import VolcanoSettings

FAMILY = Family(
    name="volcano",
    policies=(
        Policy(
            kinds=[DEPLOYMENT],
            view=Deployment,
            review=review.ManagerReview,
            rule_sets=[flags.RULES, controller_list.RULES, standalone.MANAGER_RULES],
            match_condition=recognition.MANAGER_CONDITION,
        ),
        Policy(
            kinds=[DEPLOYMENT],
            view=Deployment,
            review=review.StandaloneReview,
            rule_sets=[standalone.RULES],
            at_admission=False,
        ),
        Policy(
            kinds=[CONFIG_MAP],
            view=ConfigMap,
            review=review.DiscoveryReview,
            rule_sets=[discovery.RULES, discovered_tree.RULES],
            match_condition=recognition.DISCOVERY_CONDITION,
        ),
        Policy(
            kinds=[CONFIG_MAP],
            view=ConfigMap,
            review=review.SchedulerReview,
            rule_sets=[scheduler.RULES],
            match_condition=recognition.SCHEDULER_CONDITION,
        ),
    ),
    tables=(tables.STANDALONE, CONTROLLER_FILES),
    settings=VolcanoSettings,
    predictors=(predictor.DiscoveryPredictor,),
    dependents=predictor.dependents,
)
