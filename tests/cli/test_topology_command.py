import json
from html.parser import HTMLParser

import pytest

from tests.volcano.objects import child, hypernode, labelled, named, node

RACK = "example.com/rack"


def machine(name, labels, cordoned=False, resource="nvidia.com/gpu"):
    status = {"allocatable": {"cpu": "96", resource: "8"}}
    return node(name, **labels) | {"spec": {"unschedulable": cordoned}, "status": status}


def rack(number, size=4, cordoned=0):
    labels = {RACK: f"rack-{number}"}
    machines = [machine(f"r{number}-n{i}", labels, i < cordoned) for i in range(size)]
    return [*machines, hypernode(f"rack-{number}", labelled(**labels), tierName="rack")]


CLUSTER = [
    *rack(10, cordoned=3),
    *rack(2, size=3),
    *rack(3),
    *rack(4, cordoned=1),
    *rack(5, size=0),
    hypernode("spine", child("rack-10"), child("rack-2"), child("rack-3"), child("rack-5"), tier=2),
    node("control-plane"),
]


@pytest.fixture
def topology(usher, write):
    def run(documents, *options):
        result = usher("topology", "--state", write("state.yaml", *documents), *options)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "json" in options else result.stdout

    return run


def flags(document):
    return {each["name"]: [remark["flag"] for remark in each["remarks"]] for each in document["hyperNodes"]}


def test_each_hypernode_has_its_nodes_cordons_and_gpus(topology):
    document = topology(CLUSTER, "-o", "json")
    rows = [
        [each[key] for key in ("name", "nodes", "cordoned", "usableGpus", "gpus")] for each in document["hyperNodes"]
    ]
    assert rows == [
        ["spine", 11, 3, 64, 88],
        ["rack-2", 3, 0, 24, 24],
        ["rack-3", 4, 0, 32, 32],
        ["rack-5", 0, 0, 0, 0],
        ["rack-10", 4, 3, 8, 32],
        ["rack-4", 4, 1, 24, 32],
    ]
    assert list(flags(document).values()) == [[], ["small"], [], ["empty"], ["drained"], ["detached"]]
    assert (document["detached"], document["totals"]["nodes"]) == (["rack-4"], 16)
    assert document["unplacedNodes"] == [{"name": "control-plane", "cordoned": False, "gpus": 0, "nearMiss": None}]


def test_text_lists_what_lies_outside_the_tree_after_the_table(topology):
    table, detached, unplaced, _ = topology(CLUSTER).split("\n\n")
    assert table.splitlines()[1].split() == ["spine", "2", "11", "3", "64", "88"]
    assert ("rack-4" in detached, "control-plane" in unplaced) == (True, True)


NEAR_MISSES = {
    "another case": ({RACK: "Rack-3"}, 'but rack-3 selects "rack-3"'),
    "a padded number": ({RACK: "rack_03"}, 'but rack-3 selects "rack-3"'),
    "swapped letters": ({RACK: "rakc-3"}, 'but rack-3 selects "rack-3"'),
    "another rack": ({RACK: "rack-6"}, "which no HyperNode selects"),
    "a slip in the key": ({"example.com/rak": "rack-3"}, f'select by "{RACK}"'),
    "a key without its prefix": ({"rack": "rack-3"}, f'select by "{RACK}"'),
    "a second term": ({"row": "a", "pool": "cpu"}, "but row also asks for pool=gpu"),
    "another row": ({"bay": "bay-b1-12"}, "which no HyperNode selects"),
    "the same digits in other numbers": ({"bay": "bay-a11-2"}, "which no HyperNode selects"),
    "a discovered rack": ({"switch": "S-1"}, 'but found selects "s-1"'),
}


@pytest.mark.parametrize(("labels", "ending"), NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_a_node_outside_the_tree_is_given_its_near_miss(topology, labels, ending):
    source = {"volcano.sh/network-topology-source": "label", "switch": "s-1"}
    discovered = hypernode("found", named("control-plane"), labels=source, tierName="switch")
    row = hypernode("row", labelled(row="a", pool="gpu"), labelled(bay="bay-a1-12"))
    cluster = [*CLUSTER, row, discovered, node("stray", **labels)]
    (stray,) = topology(cluster, "-o", "json")["unplacedNodes"]
    assert stray["nearMiss"].endswith(ending)


def test_a_label_that_the_nodes_in_the_tree_have_too_is_not_a_near_miss(topology):
    zone = {"topology.kubernetes.io/zone": "eu-1"}
    inside = {"example.com/zone": "a"}
    cluster = [node("gpu", **zone, **inside), node("cpu", **zone), hypernode("a", labelled(**inside))]
    assert [each["nearMiss"] for each in topology(cluster, "-o", "json")["unplacedNodes"]] == [None]


def test_nodes_without_gpus_do_not_bury_a_stray_gpu_node(topology):
    cluster = [*rack(1), *(node(f"cpu-{i}") for i in range(9)), machine("stray", {})]
    assert topology(cluster).split("\n\n")[1].splitlines()[1] == "  stray (1 Node, 8 GPUs)"


def test_a_discovered_hypernode_shows_which_rack_it_is(topology):
    labels = {"volcano.sh/network-topology-source": "label", RACK: "r7"}
    cluster = [node("n1"), hypernode("hypernode-gpu-tier1-x7k2p", named("n1"), labels=labels, tierName=RACK)]
    assert topology(cluster, "-o", "json")["hyperNodes"][0]["labelValue"] == "r7"
    assert "hypernode-gpu-tier1-x7k2p (r7)" in topology(cluster)
    assert "<b>r7</b>" in topology(cluster, "-o", "html")


def test_both_leaves_that_share_a_node_are_flagged(topology):
    cluster = [*rack(1, size=1), *rack(2, size=1), hypernode("other", named("r1-n0"))]
    assert flags(topology(cluster, "-o", "json")) == {"other": ["shared-node"], "rack-1": ["shared-node"], "rack-2": []}


def test_a_broken_tree_is_shown_whole_with_its_faults(topology):
    ring = [hypernode("a", child("b"), tier=2), hypernode("b", child("a"), child("rack-1"), tier=2)]
    second = hypernode("c", child("rack-1"), child("gone"), tier=2)
    assert flags(topology([*rack(1), *ring, second], "-o", "json")) == {
        "a": ["cycle"],
        "b": ["cycle"],
        "c": ["missing-child"],
        "rack-1": ["second-parent"],
    }


def test_another_resource_can_count_as_gpus(topology):
    cluster = [machine("npu-1", {}, resource="huawei.com/Ascend910")]
    assert topology(cluster, "-o", "json")["totals"]["gpus"] == 0
    assert topology(cluster, "-o", "json", "--gpu-resource", "huawei.com/*")["totals"]["gpus"] == 8


def test_a_snapshot_gives_the_same_answer(topology, usher, write):
    snapshot = usher("snapshot", "--state", write("whole.yaml", *CLUSTER))
    assert topology([snapshot.stdout], "-o", "json") == topology(CLUSTER, "-o", "json")


def test_names_stay_text_and_the_page_loads_nothing(topology):
    odd = '"><img src=x>\x1b[2J'
    cluster = [*CLUSTER, hypernode(odd, named("x"), tierName=odd), node("<script>", **{RACK: odd})]
    tags, attributes, texts = set(), set(), []

    class Page(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            texts.append(data)

    page = topology(cluster, "-o", "html")
    Page().feed(page)
    assert tags.isdisjoint({"img", "script", "link"})
    assert "src" not in attributes
    assert {r'"><img src=x>\x1b[2J', "<script>"} <= set(texts)
    assert page.count("<section") == page.count("</section>")
    assert "\x1b" not in page + topology(cluster)
