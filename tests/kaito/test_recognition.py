import pytest

from policies.kaito.model.recognition import MATCH_CONDITION
from tests.kaito.builders import kaito, variables
from tests.karpenter.builders import named
from tests.support import ENGINE, UPSTREAM, documents_in, judge, needs_upstream, request_for, state_with

MIRROR = "example.com/mirror:0.12.0"
WEBHOOK, REGISTRY = "WEBHOOK_SERVICE", "PRESET_REGISTRY_NAME"
IMAGES = {
    "kaito/workspace": True,
    "example.com:5000/kaito/ragengine:1@sha256:0": True,
    "example.com/kaito/workspace@sha256:0": True,
    "example.com/mykaito/workspace:0.12.0": False,
    "example.com/kaito/workspace-ui:0.12.0": False,
    "example.com/kaito/workspace/ui:0.12.0": False,
}
DEPLOYMENTS = named(
    {
        **{image: (kaito(name="manager", image=image), recognised) for image, recognised in IMAGES.items()},
        "no image": (kaito(name="manager", image=None), False),
        "a mirror of workspace": (kaito(image=MIRROR, env=variables(WEBHOOK, REGISTRY)), True),
        "a mirror of ragengine": (
            kaito(image=MIRROR, role="ragengine", env=variables(WEBHOOK, "PRESET_RAG_REGISTRY_NAME")),
            True,
        ),
        "the other role's variable": (kaito(image=MIRROR, role="ragengine", env=variables(WEBHOOK, REGISTRY)), False),
        "no webhook variable": (kaito(image=MIRROR, env=[{}, *variables(REGISTRY)]), False),
        "no spec": (kaito() | {"spec": None}, False),
        "no template": (kaito() | {"spec": {}}, False),
        "no pod spec": (kaito() | {"spec": {"template": {}}}, False),
        "no containers": (kaito() | {"spec": {"template": {"spec": {}}}}, False),
        "an empty container": (kaito() | {"spec": {"template": {"spec": {"containers": [{}]}}}}, False),
    }
)


def as_sent(value):
    """The API server leaves out what is not set."""
    if isinstance(value, dict):
        return {key: as_sent(item) for key, item in value.items() if item is not None}
    return [as_sent(item) for item in value] if isinstance(value, list | tuple) else value


@pytest.mark.parametrize(("deployment", "recognised"), DEPLOYMENTS)
def test_only_controllers_are_judged(deployment, recognised):
    assert judge(deployment).judged == recognised
    assert recognised or not ENGINE.mutate(request_for(deployment), state_with([])).patch


@pytest.mark.parametrize(("deployment", "recognised"), DEPLOYMENTS)
def test_match_condition_agrees(deployment, recognised):
    cel = pytest.importorskip("cel_expr_python.cel")
    condition = cel.NewEnv(variables={"object": cel.Type.DYN}).compile(MATCH_CONDITION)
    assert condition.eval(data={"object": as_sent(deployment)}).value() is recognised


def test_release_of_a_renamed_mirror_is_unknown():
    mirror = kaito("--feature-gates=turbo=true", image=MIRROR, env=variables("WEBHOOK_SERVICE", "PRESET_REGISTRY_NAME"))
    assert judge(mirror).verdict == "warn"


@needs_upstream
def test_upstream_examples_are_clean():
    paths = sorted((UPSTREAM / "nodeclass" / "examples").rglob("*.yaml"))
    findings = []
    for path in paths:
        documents = documents_in(path)
        for document in documents:
            others = [other for other in documents if other is not document]
            findings += [(path.name, finding.rule) for finding in judge(document, others).findings]
    assert findings == [("system-surge.yaml", "nodeclass.ref-missing")]
