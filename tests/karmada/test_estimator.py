import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.karmada.tables import DEPLOYMENTS, MEMBERS
from tests.karmada.build import ENGINE, STOCK_MODELS, cluster, container, deployment, graded, judge, models, policy
from tests.support import state_with

GPU = "example.com/gpu"


def room(member, workload):
    return judge(policy(), [member, workload]).facts["maxReplicas"][member["metadata"]["name"]]


@pytest.mark.parametrize(
    ("cpu", "memory", "expected"),
    [(3, "20Gi", [6, 4, 10]), (5, "60Gi", [0, 0, 4]), (3, "60Gi", [0, 0, 4])],
    ids=["3 CPUs, 20Gi", "5 CPUs, 60Gi", "3 CPUs, 60Gi"],
)
def test_the_guides_graded_examples(cpu, memory, expected):
    workload = deployment(requests={"cpu": cpu, "memory": memory})
    assert [room(graded("a", nodes), workload) for nodes in ({2: 1, 3: 6}, {2: 4, 3: 4}, {6: 1})] == expected


@pytest.mark.parametrize(
    ("cpu", "pods", "expected"),
    [("950m", 11, 6), (2, 11, 4), (2, 110, 0)],
    ids=["mostly free", "half used", "no pod slot"],
)
def test_the_guides_summary_example(cpu, pods, expected):
    summary = {"allocatable": {"cpu": 4, "pods": 110}, "allocated": {"cpu": cpu, "pods": pods}}
    assert room(cluster(summary=summary), deployment(requests={"cpu": "500m"})) == expected


TWICE = [{"grade": 1, "count": 2}, {"grade": 1, "count": 3}, {"grade": 77, "count": 9}]
BARE = deployment(pod={})
REQUIRED = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {}}}


@pytest.mark.parametrize(
    ("member", "workload", "expected"),
    [
        (cluster() | {"status": {"apiEnablements": cluster()["status"]["apiEnablements"]}}, BARE, 0),
        (cluster(summary={"allocatable": {"cpu": 4}}), deployment(), 0),
        (graded("a", {0: 2}), BARE, 10**9),
        *(
            (graded("a", {0: 2}), deployment(pod=pod), 220)
            for pod in ({"nodeSelector": {"a": "b"}}, {"tolerations": [{}]}, {"affinity": REQUIRED})
        ),
        (graded("a", {0: 5}, STOCK_MODELS[3:]), deployment(), 0),
        (graded("a", {3: 5}, STOCK_MODELS[3:]), deployment(), 0),
        (graded("a", {8: 5}), deployment(requests={"cpu": 129}), 0),
        (graded("a", {8: 5}), deployment(requests={"ephemeral-storage": 1}), 0),
        (graded("a", {1: 0}), deployment(), 0),
        (graded("a", {1: 3, 2: -1}), deployment(), 100),
        (graded("a", {1: 3}, []), deployment(), 100),
        (cluster(cpu=0, summary={"allocatableModelings": TWICE}, resourceModels=STOCK_MODELS), deployment(), 5),
        (cluster(summary={"allocated": {"cpu": 101}}), deployment(), 0),
        (cluster(summary={"allocated": {"cpu": "much"}}), deployment(), 0),
        (cluster(summary={"allocated": {"memory": "much"}, "allocating": []}), deployment(), 100),
        (cluster(summary={"allocatable": {"cpu": "1e300", "pods": "1e300"}}), deployment(), 2**31 - 1),
    ],
    ids=[
        "no summary",
        "no pods",
        "no requirements",
        "node selector",
        "toleration",
        "node affinity",
        "unknown grade",
        "first grade",
        "above the last grade",
        "unmodelled",
        "no nodes",
        "negative count",
        "no models",
        "repeated grades",
        "overcommitted",
        "unreadable amount",
        "another unreadable amount",
        "huge",
    ],
)
def test_edge_cases(member, workload, expected):
    assert room(member, workload) == expected


@pytest.mark.parametrize(
    ("pod", "expected"),
    [
        ({"containers": [container({"cpu": 0}, {"cpu": 2, GPU: 1})]}, {GPU: 1}),
        ({"containers": [container({"cpu": "100u", "memory": "0.5"})] * 2}, {"cpu": 2, "memory": 2}),
        ({"containers": [container({"storage": 1, "pods": 1, "hugepages-2Mi": 4})]}, {"hugepages-2Mi": 4}),
        (
            {
                "containers": [container({"cpu": 1, "memory": 5})] * 2,
                "initContainers": [container({"cpu": 3, "memory": 1}), container({"cpu": 2})],
                "overhead": {"cpu": "250m"},
                "resources": {"requests": {"cpu": 50}},
            },
            {"cpu": 3250, "memory": 10},
        ),
    ],
    ids=["limits stand in", "rounded up", "dropped names", "init containers and overhead"],
)
def test_requests_of_a_replica(pod, expected):
    (workload,) = state_with([deployment(pod=pod)], ENGINE).rows(DEPLOYMENTS).values()
    assert dict(workload.demand.requests) == expected


def test_clusters_share_what_rarely_changes():
    first, second = state_with([graded("a", {1: 1}), graded("b", {2: 5})], ENGINE).rows(MEMBERS).values()
    assert first.capacity.grades is second.capacity.grades
    assert first.apis is second.apis


def simulate(nodes, requests, slots):
    """Put one replica at a time on the first node that takes it."""
    placed = 0
    while placed < slots:
        node = next((node for node in nodes if all(node.get(name, 0) >= requests[name] for name in requests)), None)
        if node is None:
            break
        for name, amount in requests.items():
            node[name] -= amount
        placed += 1
    return placed


steps = st.lists(st.integers(1, 300), min_size=3, max_size=3, unique=True).map(lambda lows: [0, *sorted(lows)])
requested = st.dictionaries(st.sampled_from(["cpu", "memory", "cpu", "memory", GPU]), st.integers(1, 40), min_size=1)


@given(steps, steps, st.lists(st.integers(0, 3), min_size=4, max_size=4), requested, st.integers(0, 900))
def test_the_graded_estimate_equals_a_simulation(cpu, memory, counts, requests, slots):
    member = graded("a", dict(enumerate(counts)), models(cpu=cpu, memory=memory))
    member["status"]["resourceSummary"]["allocatable"]["pods"] = slots
    nodes = [{"cpu": cpu[i], "memory": memory[i], "pods": 110} for i, count in enumerate(counts) for _ in range(count)]
    assert room(member, deployment(requests=requests)) == simulate(nodes, requests | {"pods": 1}, slots)


def amounts(most):
    return st.fixed_dictionaries(dict.fromkeys(("cpu", "memory", "pods"), st.integers(0, most)))


@given(amounts(500), amounts(60), amounts(20), requested)
def test_the_summary_estimate_equals_a_simulation(total, bound, unbound, requests):
    member = cluster(summary={"allocatable": total, "allocated": bound, "allocating": unbound})
    free = {name: total[name] - bound[name] - unbound[name] for name in total}
    assert room(member, deployment(requests=requests)) == simulate([free], requests, free["pods"])
