"""What the rules of a Cluster are given."""

from collections.abc import Iterator

from policies.engine import Block, Grid, Review, lazy
from policies.karmada.clusters import Cluster
from policies.karmada.models import DEFAULT_MODELS, UNBOUNDED, Model, standardised

# What checks a Cluster upstream.
SERVER = "Karmada's API server"


class ClusterReview(Review[Cluster]):
    @lazy
    def defaulted(self) -> bool:
        """Only a Cluster that is being created gets the default models. The audit's is already stored."""
        creating = self.request.operation == "CREATE" and self.request.origin != "audit"
        return creating and not self.obj.spec.resource_models

    @lazy
    def models(self) -> list[Model]:
        """The models as Karmada stores them."""
        return standardised(DEFAULT_MODELS if self.defaulted else self.obj.spec.resource_models)

    def explain(self) -> Iterator[Block]:
        if not self.models:
            yield "There are no resource models, so room is estimated from the cluster's totals."
            return
        rows = [
            (str(model.grade), each.name, str(each.min), "no limit" if str(each.max) == UNBOUNDED else str(each.max))
            for model in self.models
            for each in model.ranges
        ]
        title = "Default resource models" if self.defaulted else "Resource models"
        yield Grid(title, ("Grade", "Resource", "From", "Below"), rows)
