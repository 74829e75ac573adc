"""Generated hubs and changes. The short cuts of a plan must not alter it."""

import random

import pytest

from tests.changes import plan_of
from tests.fleet.builders import (
    EXTERNAL,
    NODES,
    affinity,
    deployment,
    in_shop,
    labelled,
    member,
    namespace_object,
    nodes,
    patching,
    pick_fixed,
    pick_n,
    placed,
    placement,
    prefer,
    selector,
    sorter,
    stage,
    staged,
    staged_run,
    with_metadata,
    with_spec,
)

NAMES = "abcdef"
HEARTBEATS = ["2027-01-15T07:00:00Z"] * 8 + ["2027-01-15T06:00:00Z", "2027-01-15T08:00:00Z"]


def any_member(rng, name):
    labels = {key: rng.choice("xy") for key in ("env", "zone", "gpu") if rng.random() < 0.8}
    properties = {NODES: rng.choice([1, 2, 3, 5, 8] * 4 + ["many"])} if rng.random() < 0.8 else {}
    taints = [{"key": "busy"}] if rng.random() < 0.15 else []
    return member(name, labels, properties, taints, heartbeat=rng.choice(HEARTBEATS))


def any_placement(rng, name):
    required = rng.choice([[], [labelled(env="x")], [nodes("Gt 2")], [labelled(env="y"), labelled(gpu="x")]])
    preferred = rng.sample(
        [prefer(sorter()), prefer(labelled(gpu="x"), 7), prefer(labelled(env="y"), -3)], rng.randrange(3)
    )
    spread = rng.choice([None, None, [{"topologyKey": "zone"}]])
    pickn = pick_n(rng.randrange(1, 4), *preferred, required=required, spread=spread)
    document = rng.choice([placement(affinity(required)), pick_fixed(*rng.sample(NAMES, 2)), pickn, pickn])
    document = with_metadata(with_spec(document, strategy=EXTERNAL), name=name)
    by_labels = with_spec(document, resourceSelectors=[selector("", **labelled(team="x"))])
    return rng.choice([document, in_shop(document), by_labels])


def any_change(rng, fleet):
    """What to apply, and what to delete."""
    one, other = rng.sample(fleet, 2)
    relabelled = with_metadata(one, labels=any_member(rng, "")["metadata"]["labels"])
    return rng.choice(
        [
            ([relabelled], []),
            ([relabelled], []),
            ([any_member(rng, rng.choice(NAMES))], []),
            ([relabelled], [other]),
            ([], [other]),
            ([any_placement(rng, "web"), relabelled], []),
            ([namespace_object(rng.choice(["shop", "default"]), team=rng.choice("xy"))], []),
            ([deployment()], []),
            ([staged(stage("all"))], []),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_short_cuts_alter_no_plan(seed):
    rng, telling = random.Random(seed), 0
    for _ in range(40):
        fleet = [any_member(rng, name) for name in rng.sample(NAMES, 5)]
        placements = [any_placement(rng, name) for name in ("web", "api", "db", "ml")]
        stored = [rng.choice([each, placed(each, *rng.sample(NAMES, 2))]) for each in placements]
        override = patching(("add", "/metadata/labels/a", "${MEMBER-CLUSTER-LABEL-KEY-zone}"))
        others = [namespace_object("default"), namespace_object("shop", team="x"), deployment(labels={"a": "b"})]
        state = [*fleet, *stored, *others, override, staged(stage("x", env="x")), staged_run()]
        apply, delete = any_change(rng, fleet)
        plain, whole = (plan_of(state, apply, delete, exhaustive=each) for each in (False, True))
        assert plain.effects == whole.effects
        assert [(each.manifest.identity, each.new, each.resolved) for each in plain.dependents] == [
            (each.manifest.identity, each.new, each.resolved) for each in whole.dependents
        ]
        assert all(effect.causes for effect in plain.effects)
        telling += bool(plain.effects and plain.dependents)
    assert telling >= 2
