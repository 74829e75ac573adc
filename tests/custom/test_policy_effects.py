import pytest

from policies.engine import Family, Kind, Object, Policy, Prediction, Review, Table, View
from policies.engine.predictions import targets
from policies.engine.predictor import Predictor
from tests.custom.policy_cases import named, policy, rule
from tests.custom.support import decide, outcome, policy_engine
from tests.support import judge

ROUTE = Kind("example.com", "Route", "routes", ("v1",))
RULES = [rule("routes", group=ROUTE.group)]
LOSES_NONE = "effects.all(e, sets.contains(e.after, e.before))"


class Route(Object):
    stops: tuple[str, ...] = ()


def route(*stops):
    return {"apiVersion": "example.com/v1", "kind": "Route", "metadata": {"name": "r"}, "stops": list(stops)}


def engine_for(*validations, asked=None, **spec):
    class RouteReview(Review):
        def predictions(self):
            if asked is not None:
                asked.append(self.key)
            subject, stops = self.request.id, targets(self.obj.stops)
            yield Prediction(subject=subject, api_version="example.com/v1", about="stops", targets=stops)

    routes = Family(name="route", policies=[Policy(kinds=[ROUTE], view=Route, review=RouteReview, rule_sets=[])])
    return policy_engine(policy(*validations, rules=RULES, **spec), families=[routes])


WRITES = {
    "gains": (route("a"), route("a", "b"), "allow"),
    "loses": (route("a", "b"), route("a"), "deny"),
    "stays": (route("a"), route("a"), "allow"),
    "is created": (None, route("a"), "allow"),
}


@pytest.mark.parametrize(("old", "new", "expected"), WRITES.values(), ids=WRITES)
def test_effects_decide_at_admission_and_on_the_command_line(old, new, expected):
    engine = engine_for(LOSES_NONE)
    assert outcome(decide(engine, new, old=old)) == outcome(judge(new, old=old, engine=engine)) == expected


def test_effects_of_a_placeholder_never_deny():
    assert outcome(judge(route("${STOP}"), old=route("a"), engine=engine_for(LOSES_NONE))) == "unchecked"


@pytest.mark.parametrize(("rack", "expected"), [("${RACK}", "unchecked"), ("a", "deny")])
def test_facts_of_a_placeholder_never_deny(rack, expected):
    member = {"type": "Node", "selector": {"labelMatch": {"matchLabels": {"rack": rack}}}}
    document = {"apiVersion": "topology.volcano.sh/v1alpha1", "kind": "HyperNode", "metadata": {"name": "rack"}}
    engine = policy_engine(policy("facts.nodeCount > 0", rules=[rule("hypernodes", group="*")]))
    assert outcome(judge(document | {"spec": {"tier": 1, "members": [member]}}, engine=engine)) == expected


def test_an_effect_has_the_fields_of_a_plan():
    fields = "e.kind == 'Route' && e.namespace == '' && e.when == 'now' && e.certain && e.amounts == null"
    engine = engine_for(f"effects.exists_one(e, {fields} && e.causes == ['Route/r'] && e.message != '')")
    assert outcome(decide(engine, route("b"), old=route("a"))) == "allow"


@pytest.mark.parametrize(
    ("expression", "condition", "predicts"),
    [
        pytest.param("object.kind != 'effects'", "true", False, id="not read"),
        pytest.param(LOSES_NONE, "false", False, id="a condition is false"),
        pytest.param(LOSES_NONE, "true", True, id="read"),
    ],
)
def test_effects_are_computed_only_for_a_policy_that_reads_them(expression, condition, predicts):
    asked = []
    decide(engine_for(expression, asked=asked, matchConditions=named(a=condition)), route("a"), old=route("b"))
    assert bool(asked) == predicts


def test_a_stored_object_has_no_effects_to_judge():
    assert outcome(decide(engine_for("size(effects) > 0"), route("a"), origin="audit")) == "unchecked"


def test_effects_that_need_missing_state_are_not_taken_for_none():
    class NeedsRoutes(Predictor):
        about = "stops"
        needs = (ROUTE,)

        def is_moved_by(self, write):
            return True

    routes = Family(name="route", policies=[], tables=[Table(ROUTE, View, repr)], predictors=[NeedsRoutes])
    engine = policy_engine(policy(LOSES_NONE, rules=RULES), families=[routes])
    assert outcome(decide(engine, route("a"))) == "unchecked"
