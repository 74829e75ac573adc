"""Lists so far beyond KubeFleet's schema that judging their entries would only hold up other reviews."""

from collections.abc import Mapping

from policies.engine import Problem, Problems, Review, Rules
from policies.fleet.model.overrides import RULES_PATH
from policies.fleet.model.terms import REQUIRED
from policies.fleet.review import MemberReview, OverrideReview, PlacementReview
from policies.fleet.views import StagedStrategy

PLACEMENT_RULES = Rules[PlacementReview]()
OVERRIDE_RULES = Rules[OverrideReview]()
MEMBER_RULES = Rules[MemberReview]()
STRATEGY_RULES = Rules[Review[StagedStrategy]]()

# The largest list that the schema allows is an override's: 20 rules, each with 10 terms and 20 patches.
_MOST_ENTRIES = 1000


@PLACEMENT_RULES.deny("fleet.list-too-long", upstream="schema", limit=True)
def placement_lists_are_bounded(review: PlacementReview) -> Problems:
    """A list that the schema limits has more than 1,000 entries. The rest of the object is then not judged."""
    policy, required = review.policy, review.policy.cluster_affinity.required
    return _too_long(
        {
            "spec.resourceSelectors": len(review.obj.spec.resource_selectors),
            "spec.policy.clusterNames": len(policy.cluster_names or ()),
            "spec.policy.tolerations": len(policy.tolerations or ()),
            REQUIRED: len(required.cluster_selector_terms or ()) if required else 0,
        }
    )


@OVERRIDE_RULES.deny("fleet.list-too-long", upstream="schema", limit=True)
def override_lists_are_bounded(review: OverrideReview) -> Problems:
    rules = review.obj.spec.policy.override_rules
    terms = sum(len(rule.cluster_selector.cluster_selector_terms or ()) for rule in rules if rule.cluster_selector)
    patches = sum(len(rule.json_patch_overrides) for rule in rules)
    return _too_long({review.selectors_path: len(review.selectors), RULES_PATH: len(rules) + terms + patches})


@MEMBER_RULES.deny("fleet.list-too-long", upstream="schema", limit=True)
def taints_are_bounded(review: MemberReview) -> Problems:
    return _too_long({"spec.taints": len(review.obj.spec.taints)})


@STRATEGY_RULES.deny("fleet.list-too-long", upstream="schema", limit=True)
def stages_are_bounded(review: Review[StagedStrategy]) -> Problems:
    return _too_long({"spec.stages": len(review.obj.spec.stages)})


def _too_long(entries_by_field: Mapping[str, int]) -> Problems:
    for field, entries in entries_by_field.items():
        if entries > _MOST_ENTRIES:
            yield Problem(field, f"holds {entries} entries, far more than KubeFleet takes; split the object", field)
