"""Which objects are Volcano's. The API server's filter and our own must agree."""

import pytest

from policies import volcano
from tests.support import ENGINE, UPSTREAM, documents_in, found, judge, needs_upstream, request_for, state_with
from tests.volcano.objects import config_map, deployment

CONDITIONS = {policy.kinds[0].name: policy.match_condition for policy in volcano.FAMILY.policies}
RENAMED = deployment(image="ours:1")
POD_LABELLED = deployment(image="ours:1")
POD_LABELLED["spec"]["template"]["metadata"] = {"labels": {"app": "volcano-controller"}}

OBJECTS = [
    (deployment(), None, True),
    (deployment(image="vc-controller-manager"), None, True),
    (deployment(image="registry.example:5000/a/vc-controller-manager@sha256:ab"), None, True),
    (deployment(image="vc-controller-manager:v1.12.0@sha256:ab"), None, True),
    (deployment(image=None, command=["vc-controller-manager"]), None, True),
    (deployment(image="ours:1", app="volcano-controller"), None, True),
    (POD_LABELLED, None, True),
    (RENAMED, None, False),
    (deployment(image="ours:1", app="volcano-controller", name="proxy", command=[]), None, False),
    (deployment(image="vc-controller-manager:5000/other:1"), None, False),
    (deployment(image="volcanosh/vc-hypernode-controller-manager:latest"), None, False),
    (deployment(image="my-vc-controller-manager:1"), None, False),
    ({**RENAMED, "spec": {"template": {}}}, None, False),
    (config_map("", key="other"), None, True),
    (config_map("", "b-controller-configmap"), None, True),
    (config_map("", "b-controller-configmap", "other"), config_map("", "b-controller-configmap"), True),
    (config_map("", "b-controller-configmap", "other"), None, False),
    ({**config_map("", "b-controller-configmap"), "data": None}, config_map("", "b-controller-configmap", "o"), False),
    (config_map("[", "other"), None, False),
    ({**config_map("["), "metadata": {"generateName": "a-"}}, None, False),
]


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(("subject", "old", "ours"), OBJECTS)
def test_only_volcanos_objects_are_judged_or_patched(subject, old, ours):
    assert judge(subject, old=old).judged == ours
    assert ours or not ENGINE.mutate(request_for(subject, old), state_with([])).patch


@pytest.mark.parametrize(("subject", "old", "ours"), OBJECTS)
def test_the_match_condition_agrees(subject, old, ours):
    cel = pytest.importorskip("cel_expr_python.cel")
    environment = cel.NewEnv(variables={"object": cel.Type.DYN, "oldObject": cel.Type.DYN})
    result = environment.compile(CONDITIONS[subject["kind"]]).eval(
        data={"object": without_nulls(subject), "oldObject": old}
    )
    assert result.value() is ours


@needs_upstream
@pytest.mark.parametrize("path", sorted((UPSTREAM / "volcano" / "examples").glob("*.yaml")), ids=lambda path: path.name)
def test_volcanos_own_manifests_get_no_finding(path):
    documents = [document for document in documents_in(path) if "kind" in document]
    for document in documents:
        others = [other for other in documents if other is not document]
        assert found(judge(document, others, complete=False)) == []
