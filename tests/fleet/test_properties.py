"""Generated placements and fleets."""

from contextlib import suppress
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from policies.engine import Grid
from tests.fleet import plain_scheduler
from tests.fleet.builders import (
    NODES,
    RESOURCES,
    affinity,
    labelled,
    member,
    nodes,
    placement,
    prefer,
    requiring,
    sorter,
    where,
)
from tests.support import judge

OPERATORS = ["Gt", "Ge", "Eq", "Ne", "Lt", "Le"]
keys = st.sampled_from(["env", "zone"])
label_values = st.sampled_from(["a", "b", ""])
amounts = st.sampled_from(["0", "1", "1000m", "2", "2.5", "3", "1Ki"])
names = st.sampled_from([NODES, f"{RESOURCES}total-cpu"])
requirements = st.tuples(keys, st.sampled_from(["Exists", "DoesNotExist"])) | st.tuples(
    keys, st.sampled_from(["In", "NotIn"]), label_values, label_values
)
label_terms = st.builds(
    lambda items, labels: labelled(*items, **labels),
    st.lists(requirements, max_size=3),
    st.dictionaries(keys, label_values, max_size=1),
)
expressions = st.tuples(names, st.sampled_from(OPERATORS), amounts)
broken_expressions = st.sampled_from(
    [(NODES, "Gte", "1"), (NODES, "Gt"), (NODES, "Gt", "x"), (f"{RESOURCES}total-a-b", "Gt", "1")]
)
wild_terms = st.just(labelled(("env", "Gt", "1"))) | st.builds(
    lambda labels, items: {**labels, **where(*items)},
    st.just({}) | label_terms,
    st.lists(st.one_of(expressions, expressions, broken_expressions), max_size=3),
)
taints = st.fixed_dictionaries({"key": keys}, optional={"value": label_values})
tolerations = taints | st.fixed_dictionaries({"operator": st.just("Exists")}, optional={"key": keys})
preferences = st.builds(
    lambda labels, order, weight: prefer({**labels, **order}, weight),
    st.just({}) | label_terms,
    st.just({}) | st.builds(sorter, names, st.sampled_from(["Ascending", "Descending"])),
    st.integers(-100, 100),
)
constraints = st.fixed_dictionaries(
    {
        "topologyKey": keys,
        "maxSkew": st.integers(1, 2),
        "whenUnsatisfiable": st.sampled_from(["DoNotSchedule", "ScheduleAnyway"]),
    }
)


@st.composite
def fleets(draw, values, least=0):
    return [
        member(
            f"c{i}",
            draw(st.dictionaries(keys, label_values)),
            draw(st.dictionaries(st.just(NODES), values)),
            draw(st.just([]) | st.lists(taints, max_size=2)),
            joined=draw(st.sampled_from(["True"] * 5 + ["False"])),
            resourceUsage={"capacity": draw(st.dictionaries(st.just("cpu"), amounts | st.integers(0, 3)))},
        )
        for i in draw(st.permutations(range(draw(st.integers(least, 8)))))
    ]


def policies(terms):
    return st.builds(
        lambda fields, required, preferred: {"placementType": "PickN", **fields, **affinity(required, preferred)},
        st.fixed_dictionaries(
            {
                "numberOfClusters": st.integers(0, 8),
                "tolerations": st.lists(tolerations, max_size=2),
                "topologySpreadConstraints": st.lists(constraints, max_size=2),
            }
        ),
        terms,
        st.lists(preferences, max_size=3),
    )


def assert_agrees_with_the_plain_scheduler(policy, fleet):
    expected = {}
    with suppress(plain_scheduler.CycleError):
        expected["clusters"] = sorted(item["metadata"]["name"] for item in plain_scheduler.qualified(policy, fleet))
        expected["picked"] = [item["metadata"]["name"] for item in plain_scheduler.pick(policy, fleet)]
    decision = judge(placement(policy), fleet)
    assert decision.facts == expected
    rows = [row for block in decision.explanation if isinstance(block, Grid) for row in block.rows]
    assert len(rows) == len(fleet)
    assert [row[0] for row in rows if row[1] == "yes"] == expected.get("picked", [])
    assert all(row[-1] for row in rows if row[1] == "no")


@settings(max_examples=150)
@given(policies(st.lists(wild_terms, max_size=3)), fleets(st.one_of(amounts, amounts, st.just("many"))))
def test_matching_and_its_errors_equal_the_plain_scheduler(policy, fleet):
    assert_agrees_with_the_plain_scheduler(policy, fleet)


@settings(max_examples=150)
@given(policies(st.just([])), fleets(amounts, least=4))
def test_ranking_equals_the_plain_scheduler(policy, fleet):
    assert_agrees_with_the_plain_scheduler(policy, fleet)


# Every label value that a term can name, another one and none; every amount, and one in each gap between them.
LABEL_WITNESSES = [
    member("w", {key: value for key, value in zip(("env", "zone"), pair, strict=True) if value is not None})
    for pair in product(("a", "b", "", "other", None), repeat=2)
]
NODE_WITNESSES = [member("w", properties={NODES: n}) for n in (-1, 0, 0.5, 1, 1.5, 2, 2.2, 2.5, 2.7, 3, 9, 1024, 2000)]
comparisons = st.builds("{} {}".format, st.sampled_from(OPERATORS), amounts)
# Mostly true of the value 2, so that long lists are not all dead.
narrow_comparisons = st.sampled_from(
    [f"{operator} {two}" for operator in ("Ge", "Le") for two in ("2", "2.0", "2000m", "2e0", "02", "+2")]
    + ["Gt 0", "Gt 1", "Lt 3", "Ne 1", "Ne 3"]
)


def is_called_dead(term):
    findings = judge(requiring(term), complete=False).findings
    assert {finding.rule for finding in findings} <= {"fleet.dead-term", "fleet.property-contradiction"}
    return bool(findings)


@settings(max_examples=200)
@given(label_terms)
def test_labels_are_called_dead_exactly_if_no_cluster_matches(term):
    assert is_called_dead(term) != any(plain_scheduler.term_matches(term, cluster) for cluster in LABEL_WITNESSES)


@settings(max_examples=300)
@given(
    st.lists(comparisons, max_size=3),
    st.lists(narrow_comparisons, max_size=3) | st.lists(narrow_comparisons, min_size=13, unique=True),
)
def test_expressions_are_called_dead_exactly_if_no_cluster_matches(loose, narrow):
    term = nodes(*loose, *narrow)
    assert is_called_dead(term) != any(plain_scheduler.term_matches(term, cluster) for cluster in NODE_WITNESSES)
