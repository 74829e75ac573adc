"""The writer of a namespaced object may not be allowed to read MemberClusters, and must learn no more than names."""

from tests.fleet.builders import (
    EXTERNAL,
    in_shop,
    labelled,
    member,
    patching,
    pick_fixed,
    pick_n,
    placed,
    placement,
    requiring,
    stage,
    staged,
    staged_run,
    where,
    with_metadata,
    with_spec,
)
from tests.fleet.support import admit, cases
from tests.support import found, judge

FLEET = [
    member("a", {"env": "secret", "secret-zone": "1"}, {"secret-gpus": 8, "cost": "secret"}),
    member("b", {"tier": "1"}, taints=[{"key": "secret"}]),
    member("c", joined="False"),
]


def said(decision):
    return " ".join([*map(str, decision.findings), decision.preview])


@cases(
    "document, private",
    {
        "label": (requiring(labelled(env="prod")), "secret"),
        "taint": (requiring(labelled(tier="1")), "secret"),
        "property value": (requiring(where(("secret-gpus", "Gt", "9"))), "is 8"),
        "text property": (requiring(where(("cost", "Gt", "1"))), "secret"),
        "property name": (requiring(where(("secrt-gpus", "Gt", "1"))), "secret"),
        "label key": (pick_n(1, spread=[{"topologyKey": "secrt-zone"}]), "secret"),
        "status": (pick_fixed("c"), "joined"),
    },
)
def test_tenant_gets_the_warning_without_the_detail(document, private):
    for_tenant = admit(in_shop(document), FLEET)
    assert found(for_tenant) == found(admit(document, FLEET)) != []
    assert private not in said(for_tenant)
    assert private in said(admit(document, FLEET))
    assert private in said(judge(in_shop(document), FLEET))


def test_right_and_wrong_guess_at_a_tainted_cluster_read_alike():
    right, wrong = (admit(in_shop(requiring(labelled(tier=guess))), FLEET) for guess in "12")
    assert said(right) == said(wrong)


def test_override_tells_only_of_the_clusters_that_the_namespace_is_on():
    document = patching(("add", "/metadata/labels/a", "${MEMBER-CLUSTER-LABEL-KEY-x}"), terms=[labelled(tier="1")])
    assert found(admit(document, [*FLEET, placed(in_shop(placement()), "a")])) == []
    assert admit(document, [*FLEET, placed(in_shop(placement()), "b")]).verdict == "warn"
    assert admit(document, [*FLEET, placed(placement(), "b")]).verdict == "warn"


def test_override_is_not_told_the_names_of_cluster_placements():
    document = with_spec(patching(("add", "/spec/a", 1)), placement={"name": "secrt"})
    state = [with_metadata(placement(), name="secret")]
    assert "secret" not in said(admit(document, state))
    assert "secret" in said(judge(document, state))


def test_run_is_not_told_a_sorting_label():
    state = [
        *FLEET,
        in_shop(with_spec(pick_fixed("a"), strategy=EXTERNAL)),
        staged(stage("a", sort="env"), namespace="shop"),
    ]
    decision = admit(staged_run("shop"), state)
    assert decision.verdict == "warn"
    assert "secret" not in said(decision)
