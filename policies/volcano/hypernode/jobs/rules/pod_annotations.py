"""The rule about tier limits in the annotations of plain Pods.

Follows `parseNetworkTopologyFromPod` in Volcano's pkg/controllers/podgroup.
"""

from collections.abc import Iterator

from policies.engine import Problem, Review, Rules, Unchecked, lazy
from policies.engine.inspection import missing_state
from policies.engine.text import quoted
from policies.kube import golang
from policies.volcano.hypernode.jobs.kinds import POD
from policies.volcano.hypernode.jobs.model.domains import Domains
from policies.volcano.hypernode.jobs.model.limits import scheduler_behaviour
from policies.volcano.hypernode.jobs.rules.gangs import NO_TIER, UNENFORCED, below_tiers_message
from policies.volcano.hypernode.jobs.views import PodOwner
from policies.volcano.hypernode.kinds import HYPERNODE

_MODE = "volcano.sh/network-topology-mode"
_TIER = "volcano.sh/network-topology-highest-tier"
_POD_GROUP = "scheduling.k8s.io/group-name"


class AnnotationReview(Review[PodOwner]):
    @lazy
    def annotations(self) -> dict[str, str]:
        return (self.obj if self.request.kind == POD.name else self.obj.spec.template).metadata.annotations

    def field_of(self, annotation: str) -> str:
        return f"{'' if self.request.kind == POD.name else 'spec.template.'}metadata.annotations[{annotation}]"

    def applies(self) -> bool:
        """Volcano reads the annotations only of a Pod that has no PodGroup yet."""
        annotations = self.annotations
        is_annotated = _MODE in annotations or _TIER in annotations
        return is_annotated and _POD_GROUP not in annotations and self.request.origin != "admission"


RULES = Rules[AnnotationReview]()


@RULES.warn("hypernode.tier-annotation")
def tier_annotation(review: AnnotationReview) -> Iterator[Problem | Unchecked]:
    """A Pod's annotations ask for a hard tier limit that is missing, is not a number, or cannot take effect."""
    if review.annotations.get(_MODE, "").lower() == "soft":
        return
    written = review.annotations.get(_TIER)
    tier = golang.parse_int(written or "")
    domains = review.state.index(Domains)
    if written is None:
        yield Problem(review.field_of(_MODE), f"{NO_TIER}; add {_TIER}")
    elif tier is None:
        message = f"{quoted(written)} is not a decimal integer, so Volcano drops the limit; write the tier's number"
        yield Problem(review.field_of(_TIER), message)
    elif not review.state.is_complete(HYPERNODE):
        yield Unchecked(missing_state([HYPERNODE]))
    elif domains.names_by_tier and tier < domains.root_tier:
        if not scheduler_behaviour(review.state, review.config).enforces_tier_limits:
            yield Problem(review.field_of(_TIER), UNENFORCED)
        elif tier < min(domains.names_by_tier):
            yield Problem(review.field_of(_TIER), below_tiers_message(tier, min(domains.names_by_tier)))
