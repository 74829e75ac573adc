"""A small family with a predictor, so that the tests of plans and the guard depend on no real model.

A Delivery goes to every Depot whose label `zone` it names.
"""

from msgspec import field

from policies.engine import Family, Kind, Object, Policy, Prediction, Problem, Review, Rules, Table, Target, View
from policies.engine.kinds import ObjectId
from policies.engine.predictions import CLUSTERS, compare
from policies.engine.predictor import Predictor

DEPOT = Kind("post.example", "Depot", "depots", ("v1",))
DELIVERY = Kind("post.example", "Delivery", "deliveries", ("v1",), namespaced=True)
CONTROLLER = "system:serviceaccount:post:controller"


class Spec(View):
    zone: str = ""
    parcels: int | None = None
    doubt: str = ""
    surely_lost: int = 0
    later: bool = False


class Delivery(Object):
    spec: Spec = field(default_factory=Spec)


DEPOTS = Table(DEPOT, Object, lambda depot: depot.metadata.labels.get("zone", ""))
DELIVERIES = Table(DELIVERY, Delivery, lambda delivery: delivery.spec)
RULES = Rules()


def predict(key, spec, depots):
    if spec is None:
        return None
    if spec.zone == "bug":
        raise KeyError("bug")
    return Prediction(
        subject=ObjectId(DELIVERY.group, DELIVERY.name, *key),
        api_version=DELIVERY.api_version(),
        about=CLUSTERS,
        targets={name: Target(spec.parcels, "in the zone") for (_, name), zone in depots.items() if zone == spec.zone},
        excluded={name: "in another zone" for (_, name), zone in depots.items() if zone != spec.zone},
        doubt=spec.doubt,
        surely_lost=spec.surely_lost,
        when="later" if spec.later else "now",
    )


class Post(Predictor):
    about = CLUSTERS
    kinds = needs = guarded = (DEPOT, DELIVERY)
    runs = 0

    def is_by_upstream(self, request):
        return request.user.username == CONTROLLER

    def effects(self):
        Post.runs += 1
        change = self.change
        depots = [write.id for write in change.writes_of(DEPOT)]
        written = {write.id.key: write.id for write in change.writes_of(DELIVERY)}
        old, new = change.before(DELIVERIES), change.after(DELIVERIES)
        for key in {*old, *new} if depots or change.exhaustive else written:
            change.budget.spend(len(change.after(DEPOTS)))
            before = predict(key, old.get(key), change.before(DEPOTS))
            after = predict(key, new.get(key), change.after(DEPOTS))
            yield compare(before, after, [*depots, *filter(None, [written.get(key)])])

    def current(self, identity):
        for key, spec in self.state.rows(DELIVERIES).items():
            prediction = predict(key, spec, self.state.rows(DEPOTS))
            if identity == prediction.subject or (identity.kind == DEPOT.name and identity.name in prediction.targets):
                yield prediction


class DeliveryReview(Review):
    def has_no_depot(self):
        return self.obj.spec.zone not in self.state.rows(DEPOTS).values()

    def may_lose_everything(self):
        return self.has_no_depot()


@RULES.warn("post.no-depot", needs=[DEPOT])
def no_depot(review):
    """No depot is in the zone."""
    if review.has_no_depot():
        yield Problem("spec.zone", f"none of {len(review.state.rows(DEPOTS))} depots is in the zone")


@RULES.deny("post.negative")
def negative(review):
    """The number of parcels is negative."""
    if (review.obj.spec.parcels or 0) < 0:
        yield Problem("spec.parcels", "is negative")


FAMILY = Family(
    name="post",
    policies=[Policy(kinds=[DELIVERY], view=Delivery, review=DeliveryReview, rule_sets=[RULES])],
    tables=[DEPOTS, DELIVERIES],
    predictors=[Post],
)


def depot(name, zone):
    return {"apiVersion": "post.example/v1", "kind": "Depot", "metadata": {"name": name, "labels": {"zone": zone}}}


def delivery(zone, name="mail", metadata=None, **spec):
    metadata = {"name": name, "namespace": "post"} | (metadata or {})
    return {"apiVersion": "post.example/v1", "kind": "Delivery", "metadata": metadata, "spec": {"zone": zone, **spec}}


DEPOTS_TODAY = [depot("n1", "north"), depot("n2", "north"), depot("n3", "north"), depot("s1", "south")]
