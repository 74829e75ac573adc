import pytest

from policies.kaito.restoring import missing_classes, restoration, users_of
from policies.karpenter.tables import stored_class
from tests.kaito.builders import KARPENTER, declaring, kaito
from tests.karpenter.builders import GONE, aks, claim, class_ref, condition, named, node_of, pool, reference
from tests.support import NOW, engine_with, state_with

POOL_RULE = "nodeclass.delete-used-by-pool"
MANAGED = {"karpenter.kaito.sh/managed-by": "kaito"}


def restored(last, state, config=None):
    row = last and stored_class(class_ref(), state_with([last]))
    return restoration(class_ref(), row, state_with(state), engine_with(config).config, NOW)


def overridden(until=None, **metadata):
    annotations = {"kube-usher/override": POOL_RULE} | ({"kube-usher/override-until": until} if until else {})
    return aks(metadata={"annotations": annotations, **metadata})


def test_last_version_comes_back_without_what_the_server_set():
    kept = {"labels": {"a": "b"}, "annotations": {"c": "d"}}
    dropped = {"uid": "u", "resourceVersion": "7", "finalizers": ["f"], "ownerReferences": [{}], **GONE}
    last = aks(metadata=kept | dropped, status=condition("Ready", "True"), maxPods=30, future={"field": [1]})
    assert restored(last, [pool(), kaito(KARPENTER, declaring(maxPods=99))]) == {
        "apiVersion": "karpenter.azure.com/v1beta1",
        "kind": "AKSNodeClass",
        "metadata": {"name": "gpu", **kept},
        "spec": last["spec"],
    }


def test_class_never_seen_is_built_from_the_flag():
    document = restored(None, [kaito(KARPENTER, declaring(maxPods=99))])
    assert document["metadata"] == {"name": "gpu", "labels": {**MANAGED, "karpenter.kaito.sh/default": "true"}}
    assert document["spec"] == {"maxPods": 99}


@pytest.mark.parametrize(
    ("last", "state", "config", "comes_back"),
    named(
        {
            "unused": (aks(), [], None, False),
            "used by a claim": (aks(), [claim()], None, True),
            "used by a terminating claim": (aks(), [claim(metadata=GONE)], None, False),
            "still terminating": (aks(), [claim(), aks(metadata=GONE)], None, False),
            "labelled, in 0.11.0": (aks(metadata={"labels": MANAGED}), [kaito(KARPENTER, tag="0.11.0")], None, True),
            "never seen and not declared": (None, [pool(), kaito(KARPENTER, tag="0.11.0")], None, False),
            "declared in two ways": (
                None,
                [kaito(KARPENTER, declaring()), kaito(KARPENTER, declaring(a=1), metadata={"name": "b"})],
                None,
                False,
            ),
            "in warn mode": (aks(), [pool()], {"rules": {POOL_RULE: "warn"}}, False),
            "under an exception": (
                aks(),
                [pool()],
                {"exceptions": [{"rules": [POOL_RULE], "names": ["gpu"], "reason": "retired"}]},
                False,
            ),
            "used by a claim whose pool is gone": (aks(), [node_of(pool())], None, False),
            "overridden": (overridden(), [pool()], None, False),
            "overridden for one of two rules": (overridden(), [pool(), claim()], None, True),
            "overrides are off": (overridden(), [pool()], {"overrides": {"groups": []}}, True),
            "the override has ended": (overridden("2027-01-15T07:30:00Z"), [pool()], None, True),
            "deleted before the override ended": (overridden("2027-01-15T07:30:00Z", **GONE), [pool()], None, False),
        }
    ),
)
def test_only_a_protected_class_with_known_content_comes_back(last, state, config, comes_back):
    assert (restored(last, state, config) is not None) == comes_back


def test_users_and_missing_classes():
    documents = [
        aks("present"),
        pool(reference(name="present"), "content"),
        pool(),
        claim(reference("EC2NodeClass")),
        claim(reference("KaitoNodeClass"), "placeholder"),
        claim(reference(name="released"), "leaving", GONE),
        kaito(KARPENTER, declaring()),
        kaito(KARPENTER, declaring("declared"), metadata={"name": "second"}),
    ]
    state = state_with(documents)
    assert [str(user) for user in users_of(class_ref(), state)] == [
        "Deployment kaito-workspace/workspace",
        "NodePool pool",
    ]
    assert missing_classes(state) == [class_ref("declared"), class_ref(), class_ref(kind="EC2NodeClass")]
    assert missing_classes(state_with(documents, complete=False)) == []
