"""Which objects are Volcano's. The API server's filter and our own must agree."""

import pytest

from policies import volcano
from tests.support import ENGINE, UPSTREAM, documents_in, found, judge, needs_upstream, request_for, state_with
from tests.volcano.objects import config_map, deployment

RENAMED = deployment(image="ours:1")
POD_LABELLED = deployment(image="ours:1")
POD_LABELLED["spec"]["template"]["metadata"] = {"labels": {"app": "volcano-controller"}}
OTHER_RELEASE = config_map("", "b-controller-configmap")
WITHOUT_KEY = config_map("", "b-controller-configmap", "other")

CASES = {
    "usual image": (deployment(), None, True),
    "bare image": (deployment(image="vc-controller-manager"), None, True),
    "registry port and digest": (deployment(image="a.example:5000/a/vc-controller-manager@sha256:ab"), None, True),
    "tag and digest": (deployment(image="vc-controller-manager:v1.12.0@sha256:ab"), None, True),
    "command": (deployment(image=None, command=["vc-controller-manager"]), None, True),
    "label": (deployment(image="ours:1", app="volcano-controller"), None, True),
    "label on the Pod": (POD_LABELLED, None, True),
    "renamed image": (RENAMED, None, False),
    "sidecar": (deployment(image="ours:1", app="volcano-controller", name="proxy", command=[]), None, False),
    "registry of that name": (deployment(image="vc-controller-manager:5000/other:1"), None, False),
    "standalone controller": (deployment(image="volcanosh/vc-hypernode-controller-manager:latest"), None, False),
    "longer image name": (deployment(image="my-vc-controller-manager:1"), None, False),
    "no container": ({**RENAMED, "spec": {"template": {}}}, None, False),
    "default name without the key": (config_map("", key="other"), None, True),
    "other release": (OTHER_RELEASE, None, True),
    "key is removed": (WITHOUT_KEY, OTHER_RELEASE, True),
    "other key": (WITHOUT_KEY, None, False),
    "no data": ({**OTHER_RELEASE, "data": None}, WITHOUT_KEY, False),
    "other name": (config_map("[", "other"), None, False),
    "generated name": ({**config_map("["), "metadata": {"generateName": "a-"}}, None, False),
    "scheduler": (config_map("", "b-scheduler-configmap", "volcano-scheduler.conf"), None, True),
    "agent scheduler": (config_map("[", "volcano-agent-scheduler-configmap", "agent-scheduler.conf"), None, False),
    "scheduler's key under another name": (config_map("[", "other", "volcano-scheduler.conf"), None, False),
}
OBJECTS = [pytest.param(*case, id=name) for name, case in CASES.items()]


def condition_for(kind):
    policies = [policy for policy in volcano.FAMILY.policies if policy.at_admission and policy.kinds[0].name == kind]
    return " || ".join(f"({policy.match_condition})" for policy in policies)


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
    result = environment.compile(condition_for(subject["kind"])).eval(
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
