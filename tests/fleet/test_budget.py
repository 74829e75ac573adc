"""A label selector with very many values is paid for wherever it is matched."""

from tests.fleet.builders import (
    EXTERNAL,
    labelled,
    member,
    namespace_object,
    patching,
    placement,
    requiring,
    selector,
    stage,
    staged,
    staged_run,
)
from tests.fleet.support import admit, cases

MANY_VALUES = ("id", "NotIn", *(f"v{i}" for i in range(40_000)))
HUB = [
    *(member(f"c{i}", {"id": str(i)}) for i in range(500)),
    *(namespace_object(f"n{i}", id=str(i)) for i in range(500)),
]


@cases(
    "document, stored, rule",
    {
        "required term": (requiring(labelled(MANY_VALUES)), [], "fleet.no-match"),
        "resource selector": (
            placement(resourceSelectors=[selector("", **labelled(MANY_VALUES))]),
            [],
            "fleet.namespace-missing",
        ),
        "override rule": (
            patching(("add", "/data/a", "${MEMBER-CLUSTER-LABEL-KEY-id}"), terms=[labelled(MANY_VALUES)], namespace=""),
            [],
            "fleet.override-label",
        ),
        "stage": (staged_run(), [staged(stage("all", MANY_VALUES)), placement(strategy=EXTERNAL)], "fleet.run-fails"),
    },
)
def test_long_list_of_values_is_unchecked_at_admission(document, stored, rule):
    decision = admit(document, [*HUB, *stored], details=())
    assert not decision.denied
    assert rule in dict(decision.unchecked)
