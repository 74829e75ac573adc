"""What the rules about tier limits are given."""

from collections.abc import Iterator

from policies.engine import Block, Review, lazy
from policies.volcano.hypernode.discovery.passes import is_about_to_be_rebuilt
from policies.volcano.hypernode.jobs import explanation
from policies.volcano.hypernode.jobs.kinds import JOB, POD_GROUP
from policies.volcano.hypernode.jobs.model.assessment import Assessment
from policies.volcano.hypernode.jobs.views import GangObject
from policies.volcano.hypernode.kinds import HYPERNODE

# One condition serves both kinds. The job controller makes a PodGroup of each Job, which was judged already.
MATCH_CONDITION = (
    "has(object.spec) && (has(object.spec.networkTopology)"
    " || (has(object.spec.tasks) && object.spec.tasks.exists(t,"
    " has(t.partitionPolicy) && has(t.partitionPolicy.networkTopology)))"
    " || (has(object.spec.subGroupPolicy) && object.spec.subGroupPolicy.exists(p, has(p.networkTopology))))"
    " && !(request.kind.kind == 'PodGroup' && has(object.metadata.ownerReferences)"
    f" && object.metadata.ownerReferences.exists(o, o.kind == 'Job' && o.apiVersion.startsWith('{JOB.group}/')))"
)


class GangReview(Review[GangObject]):
    @lazy
    def is_judged(self) -> bool:
        return self.obj.is_live(self.assessment.is_job) and any(self.obj.topologies())

    @lazy
    def assessment(self) -> Assessment:
        kind = JOB if self.request.kind == JOB.name else POD_GROUP
        return Assessment(kind, self.obj, self.old, self.state, self.config, self.request.budget)

    @lazy
    def awaits_discovery(self) -> bool:
        return self.request.origin == "check" and is_about_to_be_rebuilt(self.state, self.config, self.request.budget)

    def explain(self) -> Iterator[Block]:
        if not self.obj.is_live(self.assessment.is_job):
            yield "It has finished." if self.obj.is_finished else "It belongs to a Job; explain that instead."
        elif self.state.is_complete(HYPERNODE):
            yield from explanation.explain(self.assessment)
