import pytest

from policies.builtin import FAMILIES
from policies.custom.faults import DefinitionError
from policies.engine import Family, Kind, Object, Policy, Ref, Review, Table, View
from tests.custom.policy_cases import named, policy, rule
from tests.custom.support import decide, policy_engine
from tests.support import ROOT, request_for, state_with

RACK = Kind("example.com", "Rack", "racks", ("v1",))


class Spec(View):
    nodes: int | None = None


class Rack(Object):
    spec: Spec | None = None


def engine_for(*validations, asked=None, declared=(), resource="racks", **spec):
    class RackReview(Review):
        fact_names = declared

        def facts_rest_on(self):
            return [Ref.every(RACK), *(Ref(RACK, key) for key in self.state.keys(RACK))]

        def facts(self):
            if asked is not None:
                asked.append(self.key)
            nodes = self.obj.spec.nodes
            return {} if nodes is None else {"nodeCount": nodes, "zones": ("a", "b")}

    judging = Policy(kinds=[RACK], view=Rack, review=RackReview, rule_sets=[])
    racks = Family(name="rack", policies=[judging], tables=[Table(RACK, Rack, keep=lambda rack: rack)])
    return policy_engine(policy(*validations, rules=[rule(resource, group=RACK.group)], **spec), families=[racks])


def rack(labels=None, name="r", **spec):
    metadata = {"name": name, "labels": labels or {}}
    return {"apiVersion": "example.com/v1", "kind": "Rack", "metadata": metadata, "spec": spec}


LIMIT = "facts.nodeCount <= 64"


@pytest.mark.parametrize(("nodes", "verdict"), [(64, "allow"), (65, "deny")])
def test_facts_decide(nodes, verdict):
    assert decide(engine_for(LIMIT, "size(facts['zones']) == 2"), rack(nodes=nodes)).verdict == verdict


@pytest.mark.parametrize(
    "engine",
    [
        pytest.param(engine_for(LIMIT), id="directly"),
        pytest.param(engine_for(f"has(facts.nodeCount) && {LIMIT}"), id="under has"),
        pytest.param(engine_for("facts.?nodeCount.orValue(100) <= 64"), id="as an optional"),
        pytest.param(engine_for("variables.n <= 64", variables=named(n="facts.nodeCount")), id="through a variable"),
        pytest.param(
            engine_for("false", matchConditions=named(broken="object.a == 1", small=LIMIT)), id="in a condition"
        ),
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
        pytest.param(rack({"new": "label"}, nodes=65), "warn", id="a new label"),
        pytest.param(rack(nodes=66), "deny", id="another fact"),
        pytest.param(rack(nodes=65, note="changed"), "deny", id="another spec"),
        pytest.param(rack({"forbidden": "label"}, nodes=65), "deny", id="a new fault"),
        pytest.param(rack(nodes=64), "allow", id="mended"),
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


def test_mending_another_fault_is_forgiven_while_the_fact_stays():
    engine = engine_for(LIMIT, "!has(object.spec.note)")
    assert decide(engine, rack(nodes=65), old=rack(nodes=65, note="a")).verdict == "warn"
    assert decide(engine, rack(nodes=66), old=rack(nodes=65, note="a")).verdict == "deny"


def test_a_plugin_need_not_declare_its_facts():
    assert engine_for("facts.anything == 1").policies
    with pytest.raises(DefinitionError, match="no fact"):
        engine_for("facts.anything == 1", resource="others")
    with pytest.raises(DefinitionError, match='"zones"'):
        engine_for("facts.zone == 1", declared=("nodeCount", "zones"))


def test_every_built_in_fact_is_declared_and_documented():
    reviews = [each.review for family in FAMILIES for each in family.policies if each.review.facts is not Review.facts]
    page = (ROOT / "docs" / "custom-policies.md").read_text()
    assert [review for review in reviews if not review.fact_names] == []
    assert [name for review in reviews for name in review.fact_names if f"| `{name}` |" not in page] == []


@pytest.mark.parametrize(
    ("stored", "whole", "named"),
    [pytest.param(3, 1, 0, id="a small kind"), pytest.param(501, 0, 64, id="a large kind")],
)
def test_a_denial_on_a_fact_stands_only_once_it_is_confirmed(stored, whole, named):
    engine = engine_for(LIMIT)
    state = state_with([rack(name=f"r{i}") for i in range(stored)], engine)
    request = request_for(rack(nodes=65), engine=engine)
    refs = engine.validate(request, state).rests_on
    assert (refs.count(Ref.every(RACK)), len(refs)) == (whole, whole + named)
    assert [engine.validate(request, state, confirmed).verdict for confirmed in (refs, ())] == ["deny", "warn"]


def test_a_denial_that_reads_no_fact_needs_no_confirming():
    assert decide(engine_for(LIMIT, "false"), rack(nodes=1)).rests_on == ()
