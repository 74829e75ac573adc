"""`explain` for stored placements, and from the other side: for a cluster, and for an object that is placed."""

from policies.engine.explaining import Explainer
from policies.engine.manifest import Manifest
from tests.fleet.builders import (
    delete_rule,
    deployment,
    in_shop,
    labelled,
    member,
    override,
    patch_rule,
    pick_n,
    placed,
    requiring,
    selector,
    with_metadata,
    with_spec,
)
from tests.fleet.support import cases, rows_of
from tests.support import ENGINE, NOW, state_with

PROD = {"env": "prod"}
FLEET = [member("a", PROD), member("b", {**PROD, "edge": "yes"}), member("c", {"env": "dev"}), member("d")]
WEB = placed(requiring(labelled(env="prod")), "a", "b", "c")


def standing(document, state):
    found = Explainer(ENGINE, state_with([*FLEET, document, *state]), NOW, False).standing(
        Manifest(document, ENGINE).identity
    )
    assert not found.crashes
    return found


def test_placement_is_where_its_status_says():
    (prediction,) = standing(WEB, []).predictions
    assert sorted(prediction.targets) == ["a", "b", "c"]
    assert prediction.excluded == {"d": "label env is not set, wants In [prod]"}


def test_cluster_shows_what_lands_on_it_and_what_does_not():
    found = standing(FLEET[2], [WEB, placed(with_metadata(pick_n(1), name="api"), "a")])
    (prediction,) = found.target_of
    assert prediction.subject.name == "web"
    assert prediction.targets["c"].reason.startswith("only until the next policy edit")
    assert rows_of(found.blocks)["ClusterResourcePlacement api"]["Why"] == "the placement already has its 1 cluster"


def test_object_shows_where_it_runs_and_what_overrides_do():
    rules = [
        delete_rule(labelled(edge="yes")),
        patch_rule(("replace", "/spec/replicas", 5)),
        patch_rule(("remove", "/spec/paused"), terms=[labelled(env="dev")]),
    ]
    rows = rows_of(standing(deployment(), [WEB, override(*rules, namespace="shop")]).blocks)
    assert {name: row["Runs"] for name, row in rows.items()} == {"a": "yes", "b": "no", "c": "not updated", "d": "no"}
    assert rows["a"]["Reason"] == "ResourceOverride shop/tune: replace /spec/replicas"


@cases(
    "stored, carries",
    {
        "whole namespace": (WEB, True),
        "another namespace": (with_spec(WEB, resourceSelectors=[selector("other")]), False),
        "namespace only": (with_spec(WEB, resourceSelectors=[selector(selectionScope="NamespaceOnly")]), False),
        "by name": (in_shop(WEB), True),
        "from another namespace": (with_metadata(in_shop(WEB), namespace="other"), False),
    },
)
def test_which_placements_carry_an_object(stored, carries):
    found = standing(deployment(), [stored])
    assert bool(found.predictions) == carries
    assert ("No KubeFleet placement selects this object." in found.blocks) != carries
