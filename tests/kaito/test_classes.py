"""The classes that KAITO declares, and the rules on other kinds that rest on its controllers."""

import pytest

from tests.kaito.builders import BYO, KARPENTER, ON_AWS, SECRET, classes, declaring, deny, kaito, warn
from tests.karpenter.builders import GONE, aks, claim, ec2, pool, reference
from tests.support import engine_with, found, judge

LIST = "args[1]"
DEFAULT = {"name": "gpu", "default": True}
MANAGED = {"labels": {"karpenter.kaito.sh/managed-by": "kaito"}}
BAD_PERIOD = declaring(kubelet={"cpuCFSQuotaPeriod": "100"})
RUNNING = kaito(KARPENTER, declaring())


@pytest.mark.parametrize(
    ("deployment", "expected"),
    [
        (kaito(KARPENTER, classes([{"NAME": "a.b", "Default": True, "spec": None, "other": 1}])), []),
        (kaito(KARPENTER, tag="0.11.0"), []),
        (kaito(KARPENTER, tag="nightly"), warn("class-list", "args")),
        (kaito(KARPENTER, classes("$(SECRET)"), env=[SECRET]), []),
        *(
            (kaito(KARPENTER, classes(bad)), deny("class-list", LIST))
            for bad in (
                *("", "[", "[]", "null", DEFAULT, [1], "[" * 5000, '[{"spec":{"a":' + "[" * 200 + "]" * 200 + "}}]"),
                *([{"name": "gpu"}], [DEFAULT, {"name": "gpu"}], [DEFAULT, None], [DEFAULT, {"name": "GPU"}]),
                *([DEFAULT | {"default": "true"}], [DEFAULT | {"spec": []}], [DEFAULT] + [{}] * 50_000),
            )
        ),
        (kaito(KARPENTER, classes("[]"), tag="nightly"), deny("class-list", LIST)),
        (kaito(BYO, classes("bad")), warn("class-list-ignored", LIST)),
        (kaito(KARPENTER, BAD_PERIOD), deny("class-spec", LIST)),
        (kaito(KARPENTER, declaring(kubelet={"cpuCFSQuotaPeriod": 100})), deny("class-spec", LIST)),
        (kaito(KARPENTER, declaring(kubelet={"containerLogMaxSize": "5K"})), warn("class-spec", LIST)),
        (kaito(KARPENTER, classes([DEFAULT]), *ON_AWS, cloud="aws"), deny("class-spec", LIST)),
        (kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS, cloud="aws"), []),
        (kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS[:2], cloud="aws"), deny("class-kind", "args")),
        (kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS[:3], cloud="aws"), warn("class-kind", "args")),
        (kaito(KARPENTER, declaring(), ON_AWS[0]), deny("class-kind", "args[2]")),
        (kaito(BYO, ON_AWS[0]), []),
        (kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS), deny("class-kind-cloud", "args[3]")),
        (kaito(KARPENTER, declaring(), cloud="aws"), deny("class-kind-cloud", "args")),
        (kaito(KARPENTER, declaring(), cloud="aws", tag="nightly"), warn("class-kind-cloud", "args")),
        (kaito(KARPENTER, BAD_PERIOD, "--karpenter-node-class-group=x.io", "--karpenter-node-class-kind=X"), []),
    ],
)
def test_declared_classes(deployment, expected):
    assert found(judge(deployment)) == expected


@pytest.mark.parametrize(("mode", "expected"), [("off", []), ("warn", warn("class-spec", LIST))])
def test_declared_class_follows_the_mode_of_the_class_rule(mode, expected):
    engine = engine_with({"rules": {"nodeclass.aks-cfs-period": mode}})
    assert found(judge(kaito(KARPENTER, BAD_PERIOD), engine=engine)) == expected


def test_fault_in_a_declared_class_is_forgiven_until_another_comes():
    old = kaito(KARPENTER, BAD_PERIOD)
    assert not judge(kaito(KARPENTER, declaring(maxPods=9, kubelet={"cpuCFSQuotaPeriod": "100"})), old=old).denied
    assert judge(kaito(KARPENTER, declaring(kubelet={"cpuCFSQuotaPeriod": "200"})), old=old).denied


@pytest.mark.parametrize(
    ("spec", "warns"),
    [
        ({"osDiskSizeGB": 128, "kubelet": {"podPidsLimit": 5}, "tags": {}, "fipsMode": None}, False),
        ({"osDiskSizeGB": 300}, True),
        ({"kubelet": {"allowedUnsafeSysctls": ["net.*"]}}, True),
    ],
)
def test_existing_class_is_compared_in_the_declared_fields(spec, warns):
    state = [aks(maxPods=30, kubelet={"podPidsLimit": 5, "failSwapOn": False})]
    assert found(judge(kaito(KARPENTER, declaring(**spec)), state)) == warn("class-not-updated", LIST) * warns


@pytest.mark.parametrize(
    ("node_class", "controller", "denied"),
    [
        (aks(), RUNNING, True),
        (aks(metadata=GONE), RUNNING, False),
        (ec2(), RUNNING, False),
        (aks("other", MANAGED), RUNNING, False),
        (aks(), kaito(KARPENTER, declaring(), replicas=0), False),
        (aks(), kaito(KARPENTER, declaring(), metadata=GONE), False),
        (aks(metadata=MANAGED), kaito(BYO, declaring()), False),
        (aks(metadata=MANAGED), kaito(KARPENTER, tag="0.11.0"), True),
        (aks(), kaito(KARPENTER, tag="0.11.0"), False),
        (aks(metadata=MANAGED), kaito(KARPENTER, classes("$(SECRET)"), env=[SECRET]), True),
        (aks(metadata=MANAGED), kaito(KARPENTER, classes("[")), True),
        (aks(metadata=MANAGED), kaito("--node-provisioner=$(SECRET)", declaring(), env=[SECRET]), False),
    ],
)
def test_deleting_a_declared_class(node_class, controller, denied):
    decision = judge(node_class, [controller], delete=True)
    assert found(decision) == [("deny", "kaito.delete-declared-class", "metadata.name")] * denied
    assert [str(ref) for ref in decision.rests_on] == ["Deployment kaito-workspace/workspace"] * denied


def test_explanation_of_a_class_names_kaito():
    assert "Deployment kaito-workspace/workspace" in judge(aks(), [RUNNING]).explanation[-1]


@pytest.mark.parametrize(
    ("subject", "state", "field"),
    [
        (aks(), [kaito(cloud="aws", role="ragengine")], "kind"),
        (claim(reference("KaitoNodeClass")), [kaito(cloud="aws")], "spec.nodeClassRef.kind"),
        (aks(), [kaito(cloud="aws"), kaito(role="ragengine")], None),
        (aks(), [kaito(cloud="arc")], None),
        (aks(), [kaito(cloud="aws", replicas=0)], None),
        (ec2(), [kaito(cloud=None, envFrom=[{}])], None),
    ],
)
def test_class_of_another_cloud(subject, state, field):
    assert found(judge(subject, state)) == ([("warn", "kaito.other-cloud", field)] if field else [])


@pytest.mark.parametrize(
    ("state", "warns"),
    [
        ([RUNNING, aks()], False),
        ([RUNNING], True),
        ([kaito(KARPENTER, declaring("other")), aks()], True),
        ([kaito(BYO), aks()], True),
        ([kaito(BYO, metadata={"name": "second"}), RUNNING, aks()], False),
        ([kaito(KARPENTER, tag="0.11.0"), aks()], False),
        ([kaito(KARPENTER, tag="0.11.0")], True),
        ([kaito("--node-provisioner=$(SECRET)", env=[SECRET])], False),
        ([kaito(role="ragengine")], False),
    ],
)
def test_class_of_a_workspace(state, warns):
    metadata = {"name": "phi", "annotations": {"kaito.sh/node-class-name": "gpu"}}
    workspace = {"apiVersion": "kaito.sh/v1alpha1", "kind": "Workspace", "metadata": metadata}
    expected = ("warn", "kaito.workspace-class", "metadata.annotations[kaito.sh/node-class-name]")
    assert found(judge(workspace, state)) == [expected] * warns


@pytest.mark.parametrize(
    ("off", "rule"), [("kaito", "nodeclass.delete-used-by-pool"), ("nodeclass", "kaito.delete-declared-class")]
)
def test_each_family_works_without_the_other(off, rule):
    engine, state = engine_with({"families": {off: {"enabled": False}}}), [RUNNING, pool()]
    assert found(judge(aks(), state, delete=True, engine=engine)) == [("deny", rule, "metadata.name")]
    assert judge(kaito(KARPENTER, BAD_PERIOD), engine=engine).denied == (off == "nodeclass")
    assert judge(aks(), state, engine=engine).explanation
