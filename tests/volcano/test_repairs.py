"""Updates that mend or reorder pass, whatever else is wrong; valid patterns are never refused."""

import pytest

from tests.support import found, judge
from tests.volcano.objects import config_map, deployment, hypernode, labelled, node, pattern

UFM = "networkTopologyDiscovery: [{source: ufm, enabled: true, interval: %s}]"
LABEL = "networkTopologyDiscovery: [{source: label, enabled: %s}]"
A, B = ("a", "In", "1", "2"), ("b", "Exists")


def over_hypernodes(*expressions):
    return hypernode("top", labelled(*expressions, member_type="HyperNode"))


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        pytest.param(config_map(UFM % "1d"), config_map(UFM % "24h"), "warn", id="interval"),
        pytest.param(
            deployment("--controllers=-job-controller,-job-controller"),
            deployment("--controllers=-job-controller"),
            "warn",
            id="repeat",
        ),
        pytest.param(over_hypernodes(A, B), over_hypernodes(B, ("a", "In", "2", "1")), "warn", id="reordered terms"),
        pytest.param(over_hypernodes(A, ("b", "Equals")), over_hypernodes(A), "warn", id="term dropped"),
        pytest.param(
            deployment("--controllers=gc-controller, x"),
            deployment("--controllers=gc-controller,x"),
            "warn",
            id="space",
        ),
        pytest.param(config_map(LABEL % "'true'"), config_map(LABEL % "true"), "warn", id="quoted boolean"),
        pytest.param(hypernode("a", pattern("(", "node")), hypernode("a", pattern("(")), "warn", id="member type"),
        pytest.param(over_hypernodes(A), over_hypernodes(B), "deny", id="other selector"),
    ],
)
def test_update(old, new, verdict):
    assert judge(new, old=old).verdict == verdict


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (r"^[\pL\d-]{1,253}$", 2),
        (r"^\p{Letter}+$", 1),
        (r"^\p{latin}+-\p{decimal_number}", 1),
        (r"^\p{ASCII}+$", 3),
        (r"\P{^Letter}\.", 1),
    ],
)
def test_unicode_classes_as_go_reads_them(text, count):
    leaf = hypernode("leaf", pattern(text))
    state = [leaf, node("gpu"), node("gpu-1"), node("gpu.a")]
    for decision in (judge(leaf, state[1:]), judge(leaf, state)):
        assert (decision.findings, decision.facts) == ((), {"nodeCount": count})


def test_a_finding_on_the_default_list_points_at_a_field_that_exists():
    standalone = deployment(name="standalone", image="volcanosh/vc-hypernode-controller-manager")
    (finding,) = found(judge(deployment(command=["/vc-controller-manager", "-v=4"]), [standalone]))
    assert finding[2] == "spec.template.spec.containers[0].command"
