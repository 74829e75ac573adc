"""The family `volcano`: the Deployment and the ConfigMaps that configure Volcano's own programs."""

from policies.engine import Family, Policy
from policies.kube.deployments import DEPLOYMENT, Deployment
from policies.volcano.controllers import review
from policies.volcano.controllers.model.releases import VolcanoSettings
from policies.volcano.controllers.rules import controller_list, discovery, flags

FAMILY = Family(
    name="volcano",
    policies=(
        Policy(
            kinds=[DEPLOYMENT],
            view=Deployment,
            review=review.ManagerReview,
            rule_sets=[flags.RULES, controller_list.RULES],
            match_condition=review.MATCH_CONDITION,
        ),
        Policy(
            kinds=[discovery.CONFIG_MAP],
            view=discovery.ConfigMap,
            review=discovery.DiscoveryReview,
            rule_sets=[discovery.RULES],
            match_condition=discovery.MATCH_CONDITION,
        ),
    ),
    tables=(review.STANDALONE,),
    settings=VolcanoSettings,
)
