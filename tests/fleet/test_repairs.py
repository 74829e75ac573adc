"""An update may reorder or partly repair a faulty object, but not bring another bad value."""

from tests.fleet.builders import (
    NODES,
    labelled,
    member,
    nodes,
    override,
    override_rule,
    pick_n,
    prefer,
    requiring,
    selector,
    tolerating,
    where,
)
from tests.fleet.support import cases
from tests.support import judge

DEAD = labelled(("env", "In", "dev"), env="prod")
BROKEN = {
    "a bad operator": nodes("Gte 1"),
    "a missing value": nodes("Gt"),
    "a bad label": labelled(env="a b"),
    "a bad property name": where(("bad//name", "Gt", "1")),
}
A, B = labelled(env="a"), labelled(env="b")


def deleting(*terms, **patch):
    return override(override_rule(*terms, overrideType="Delete", **patch))


def skewed(key, skew):
    return pick_n(1, spread=[{"topologyKey": key, "maxSkew": skew}])


# The stored object, an update that passes, and one that does not.
UPDATES = {
    "patches under Delete": (deleting(A, B), deleting(B, A), deleting(A, B, path="/spec/paused")),
    "JSONPatch without patches": (
        override(override_rule(A, B, jsonPatchOverrides=[])),
        override(override_rule(B, A, jsonPatchOverrides=[])),
        override(*[override_rule(A, B, jsonPatchOverrides=[])] * 2),
    ),
    "remove with a value": (
        override(override_rule(op="remove", path="spec/x")),
        override(override_rule(op="remove", path="/spec/x")),
        override(override_rule(op="remove", path="/spec/x", value=4)),
    ),
    "property selector in an override": (
        override(override_rule(where(("a", "Gt", "1"), ("b", "Gt", "1")))),
        override(override_rule(where(("b", "Gt", "1")))),
        override(override_rule(where(("c", "Gt", "1")))),
    ),
    "labels in an override's selector": (
        override(selectors=[selector(labelSelector=labelled(("env", "In", "a", "b"), x="1")["labelSelector"])]),
        override(selectors=[selector(labelSelector=labelled(("env", "In", "b", "a"))["labelSelector"])]),
        override(selectors=[selector(labelSelector=A["labelSelector"])]),
    ),
    "label key and value": (
        requiring(labelled(**{"e nv": "a b"})),
        requiring(labelled(env="a b")),
        requiring(labelled(env="c d")),
    ),
    "label key and operator": tuple(
        requiring(labelled(each)) for each in (("e nv", "Is"), ("env", "Is"), ("env", "Has"))
    ),
    "label key and value count": tuple(
        requiring(labelled(each)) for each in (("e nv", "In"), ("env", "In"), ("env", "Exists", "a"))
    ),
    "toleration key and value": tuple(
        tolerating({"key": key, "value": value}) for key, value in (("k k", "a b"), ("k", "a b"), ("k", "c d"))
    ),
    "taint key and value": tuple(
        member("a", taints=[{"key": k, "value": v}]) for k, v in (("k k", "a b"), ("k", "a b"), ("k", "c d"))
    ),
    "property name and operator": (
        requiring(where(("bad//name", "Gte", "1"))),
        requiring(nodes("Gte 1")),
        requiring(nodes("Lte 1")),
    ),
    "property name and value": (
        requiring(where(("bad//name", "Gt", "x"))),
        requiring(nodes("Gt x")),
        requiring(nodes("Gt y")),
    ),
    "property name and value count": (
        requiring(where(("bad//name", "Gt", "1", "2", "3"))),
        requiring(nodes("Gt 2 1")),
        requiring(nodes("Gt 1 2 3 4")),
    ),
    "property selector in a preference": (
        pick_n(1, prefer(where((NODES, "Gt", "1"), ("b", "Gt", "1")))),
        pick_n(1, prefer(nodes("Gt 1"))),
        pick_n(1, prefer(where(("c", "Gt", "1")))),
    ),
    "skew": (skewed("zone", 0), skewed("region", 0), skewed("zone", -1)),
    **{
        f"dead term beside {name}": (
            requiring(DEAD, broken),
            requiring(DEAD),
            requiring(labelled(("env", "In", "test"), env="prod")),
        )
        for name, broken in BROKEN.items()
    },
}


@cases("old, repaired, worse", UPDATES)
def test_only_another_bad_value_is_denied(old, repaired, worse):
    assert judge(repaired).denied
    assert not judge(repaired, old=old).denied
    assert judge(worse, old=old).denied
