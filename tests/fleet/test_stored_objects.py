"""What differs between a manifest and the object that the hub stores and places."""

from policies.fleet.model.members import NAME_LABEL
from tests.changes import batch_of, plan_of
from tests.fleet.builders import (
    EXTERNAL,
    deployment,
    in_shop,
    labelled,
    member,
    namespace_object,
    patching,
    pick_n,
    placed,
    placement,
    prefer,
    requiring,
    selector,
    stage,
    staged,
    under_way,
    with_metadata,
    with_spec,
)
from tests.fleet.support import admit, cases
from tests.support import found, judge


def stored(document):
    return with_metadata(document, uid="1", resourceVersion="7", creationTimestamp="2026-01-01T00:00:00Z")


def in_namespace(api_version, kind, metadata=None, **fields):
    metadata = {"name": "web", "namespace": "shop", **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def selector_of(document):
    group, _, version = document["apiVersion"].rpartition("/")
    return selector("web", document["kind"], group=group, version=version)


def rules_of(decision):
    return [finding.rule for finding in decision.findings]


def test_applied_member_keeps_the_label_with_its_name():
    state = [stored(member("a", {NAME_LABEL: "a"})), placed(requiring(labelled((NAME_LABEL, "In", "a"))), "a")]
    assert list(plan_of(state, [member("a", {"team": "x"})]).effects) == []


def test_stored_member_has_only_its_own_labels():
    document = requiring(labelled((NAME_LABEL, "In", "a")))
    assert admit(document, [stored(member("a"))], details=["facts"]).facts["clusters"] == []


@cases(
    "base, labels, rules",
    {
        "unchanged": ({}, {}, []),
        "another label": ({}, {"team": "x"}, []),
        "the stage's label is removed": ({"ring": "canary"}, {}, ["fleet.run-interrupted"]),
    },
)
def test_run_is_judged_with_the_labels_that_an_apply_keeps(base, labels, rules):
    state = [
        stored(member("a", {NAME_LABEL: "a", "ring": "canary"})),
        placed(with_spec(placement(), strategy=EXTERNAL), "a"),
        under_way(staged(stage("canary", ring="canary")), "a"),
    ]
    (judged,) = batch_of(state, [member("a", labels)], [member("a", base)]).judge()
    assert rules_of(judged.decision) == rules


def test_applied_target_still_gets_its_defaults():
    document = patching(("replace", "/spec/template/spec/containers/0/imagePullPolicy", "Always"))
    state = [member("a"), stored(deployment())]
    assert rules_of(judge(document, state)) == ["fleet.override-patch-fails"]
    assert found(next(batch_of(state, [document, deployment(labels={"a": "b"})]).judge()).decision) == []


@cases(
    "kind, spec, path, fails",
    {
        "template of a Job": ("Job", {}, "/spec/template/metadata/labels/a", False),
        "Job": ("Job", {}, "/metadata/labels/a", False),
        "manual selector": ("Job", {"manualSelector": True}, "/spec/template/metadata/labels/a", True),
        "annotations of a Job": ("Job", {}, "/spec/template/metadata/annotations/a", True),
        "metadata in a CronJob": ("CronJob", {}, "/spec/jobTemplate/spec/template/metadata/name", False),
        "labels in a CronJob": ("CronJob", {}, "/spec/jobTemplate/spec/template/metadata/labels/a", True),
    },
)
def test_metadata_that_the_api_server_gives_a_job(kind, spec, path, fails):
    target = in_namespace("batch/v1", kind, spec=spec)
    document = patching(("add", path, "b"), selectors=[selector_of(target)])
    assert rules_of(judge(document, [target])) == ["fleet.override-patch-fails"] * fails


OWNED = {"ownerReferences": [{"kind": "Deployment", "name": "web"}]}
MANAGED = {"labels": {"endpointslice.kubernetes.io/managed-by": "a"}}
TOKEN = in_namespace("v1", "Secret", type="kubernetes.io/service-account-token")
SERVICE = in_namespace("v1", "Service", {"annotations": {"a": "b"}})
SKIPPED = {
    "token": ([TOKEN], True),
    "other Secret": ([in_namespace("v1", "Secret")], False),
    "owned ReplicaSet": ([in_namespace("apps/v1", "ReplicaSet", OWNED)], True),
    "owned ControllerRevision": ([in_namespace("apps/v1", "ControllerRevision", OWNED)], True),
    "other ReplicaSet": ([in_namespace("apps/v1", "ReplicaSet")], False),
    "Endpoints of a Service": ([in_namespace("v1", "Endpoints"), SERVICE], True),
    "other Endpoints": ([in_namespace("v1", "Endpoints")], False),
    "managed EndpointSlice": ([in_namespace("discovery.k8s.io/v1", "EndpointSlice", MANAGED)], True),
    "other EndpointSlice": ([in_namespace("discovery.k8s.io/v1", "EndpointSlice")], False),
    "being deleted": ([deployment(deletionTimestamp="2026-01-01T00:00:00Z")], True),
}


@cases("objects, skipped", SKIPPED)
def test_skipped_object_is_not_patched(objects, skipped):
    shop = with_metadata(namespace_object("shop"), annotations={"a": "b"})
    state, patch = [member("a"), shop, placement(), *objects], ("add", "/metadata/annotations/a", "b")
    by_name = patching(patch, selectors=[selector_of(objects[0])])
    for document in (by_name, patching(patch, namespace=None, selectors=[selector()])):
        assert rules_of(judge(document, state)) == ([] if skipped else ["fleet.override-patch-fails"])


def test_skipped_object_is_not_selected_twice():
    selectors = [selector("", "Secret", **labelled(**{key: "1"})) for key in "ab"]
    document = with_spec(in_shop(placement()), resourceSelectors=selectors)
    assert found(judge(document, [member("a"), with_metadata(TOKEN, labels={"a": "1", "b": "1"})])) == []


COUNTED = placement({"placementType": "PickAll", "numberOfClusters": 2})
PREFERRING = placement({"affinity": pick_n(1, prefer(labelled(a="b")))["spec"]["policy"]["affinity"]})


@cases(
    "new, old, advice",
    {
        "new": (COUNTED, None, "use placementType PickN"),
        "stored": (COUNTED, placement(), "create a new placement of type PickN"),
        "stored with that type": (COUNTED, pick_n(2), "use placementType PickN"),
        "ResourcePlacement without a policy": (in_shop(COUNTED), in_shop(placement()), "use placementType PickN"),
        "no count": (placement({"placementType": "PickN"}), pick_n(2), "create a new placement of type PickAll"),
        "preferences": (PREFERRING, placement(), "create a new placement of type PickN"),
    },
)
def test_advice_changes_the_type_only_where_that_is_allowed(new, old, advice):
    assert any(finding.message.endswith(advice) for finding in judge(new, old=old).findings)
