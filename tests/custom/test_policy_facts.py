import pytest

from policies.engine import Family, Kind, Object, Policy, Review, View
from tests.custom.policy_cases import named, policy, rule
from tests.custom.support import decide, policy_engine
from tests.support import request_for

RACK = Kind("example.com", "Rack", "racks", ("v1",))


class Spec(View):
    nodes: int | None = None


class Rack(Object):
    spec: Spec | None = None


def engine_for(*validations, asked=None, **spec):
    class RackReview(Review):
        def facts(self):
            if asked is not None:
                asked.append(self.key)
            nodes = self.obj.spec.nodes
            return {} if nodes is None else {"nodeCount": nodes, "zones": ("a", "b")}

    racks = Family(name="rack", policies=[Policy(kinds=[RACK], view=Rack, review=RackReview, rule_sets=[])])
    return policy_engine(policy(*validations, rules=[rule("racks", group=RACK.group)], **spec), families=[racks])


def rack(labels=None, **spec):
    metadata = {"name": "r", "labels": labels or {}}
    return {"apiVersion": "example.com/v1", "kind": "Rack", "metadata": metadata, "spec": spec}


LIMIT = "facts.nodeCount <= 64"


@pytest.mark.parametrize(("nodes", "verdict"), [(64, "allow"), (65, "deny")])
def test_facts_decide(nodes, verdict):
    assert decide(engine_for(LIMIT, "size(facts['zones']) == 2"), rack(nodes=nodes)).verdict == verdict


@pytest.mark.parametrize(
    "engine",
    [
        engine_for(LIMIT),
        engine_for(f"has(facts.nodeCount) && {LIMIT}"),
        engine_for("facts.?nodeCount.orValue(100) <= 64"),
        engine_for("variables.n <= 64", variables=named(n="facts.nodeCount")),
        engine_for("false", matchConditions=named(broken="object.a == 1", small=LIMIT)),
    ],
)
def test_an_unknown_fact_never_denies(engine):
    decision = decide(engine, rack())
    assert (decision.verdict, [rule_id for rule_id, _ in decision.unchecked]) == ("allow", ["policy.test"])


def test_an_unknown_fact_spares_no_other_validation():
    assert decide(engine_for(LIMIT, "false"), rack()).denied


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        (rack({"new": "label"}, nodes=65), "warn"),
        (rack(nodes=66), "deny"),
        (rack(nodes=65, note="changed"), "deny"),
        (rack({"forbidden": "label"}, nodes=65), "deny"),
        (rack(nodes=64), "allow"),
    ],
)
def test_an_update_that_leaves_spec_and_facts_alone_is_forgiven(new, verdict):
    engine = engine_for(LIMIT, "!has(object.metadata.labels.forbidden)")
    assert decide(engine, new, old=rack(nodes=65)).verdict == verdict


@pytest.mark.parametrize(("expression", "verdict"), [(LIMIT, "warn"), ("false", "deny")])
def test_stale_facts_only_warn(expression, verdict):
    engine = engine_for(expression, "facts.nodeCount > 0")
    state = engine.new_state()
    state.stale.add(RACK)
    assert engine.validate(request_for(rack(nodes=65), engine=engine), state).verdict == verdict


@pytest.mark.parametrize(("expression", "times"), [("object.kind != 'facts'", 0), (f"{LIMIT} && {LIMIT}", 1)])
def test_facts_are_computed_only_for_a_policy_that_reads_them(expression, times):
    asked = []
    decide(engine_for(expression, expression, asked=asked), rack(nodes=1))
    assert len(asked) == times
