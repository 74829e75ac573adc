"""The classes that KAITO declares, and the rules on other kinds that rest on its controllers."""

import pytest

from tests.kaito.builders import BYO, KARPENTER, ON_AWS, SECRET, classes, declaring, deny, kaito, warn
from tests.karpenter.builders import GONE, aks, claim, ec2, named, pool, reference
from tests.support import engine_with, found, judge

LIST = "args[1]"
DEFAULT = {"name": "gpu", "default": True}
MANAGED = {"labels": {"karpenter.kaito.sh/managed-by": "kaito"}}
BAD_PERIOD = declaring(kubelet={"cpuCFSQuotaPeriod": "100"})
RUNNING = kaito(KARPENTER, declaring())
BAD_LISTS = {
    "empty text": "",
    "not JSON": "[",
    "an empty list": "[]",
    "null": "null",
    "an object": DEFAULT,
    "a list of numbers": [1],
    "endless brackets": "[" * 5000,
    "a spec that nests too deeply": '[{"spec":{"a":' + "[" * 200 + "]" * 200 + "}}]",
    "no default": [{"name": "gpu"}],
    "a repeated name": [DEFAULT, {"name": "gpu"}],
    "a null entry": [DEFAULT, None],
    "a name in capitals": [DEFAULT, {"name": "GPU"}],
    "a default that is a string": [DEFAULT | {"default": "true"}],
    "a spec that is a list": [DEFAULT | {"spec": []}],
    "longer than Linux allows": [DEFAULT] + [{}] * 50_000,
}


@pytest.mark.parametrize(
    ("deployment", "expected"),
    named(
        {
            "keys in any case": (
                kaito(KARPENTER, classes([{"NAME": "a.b", "Default": True, "spec": None, "other": 1}])),
                [],
            ),
            "no list in 0.11.0": (kaito(KARPENTER, tag="0.11.0"), []),
            "no list on an unknown release": (kaito(KARPENTER, tag="nightly"), warn("class-list", "args")),
            "a hidden list": (kaito(KARPENTER, classes("$(SECRET)"), env=[SECRET]), []),
            **{name: (kaito(KARPENTER, classes(bad)), deny("class-list", LIST)) for name, bad in BAD_LISTS.items()},
            "an empty list on an unknown release": (
                kaito(KARPENTER, classes("[]"), tag="nightly"),
                deny("class-list", LIST),
            ),
            "a list outside karpenter mode": (kaito(BYO, classes("bad")), warn("class-list-ignored", LIST)),
            "a spec that is denied": (kaito(KARPENTER, BAD_PERIOD), deny("class-spec", LIST)),
            "a mistyped spec": (
                kaito(KARPENTER, declaring(kubelet={"cpuCFSQuotaPeriod": 100})),
                deny("class-spec", LIST),
            ),
            "a spec with a warning": (
                kaito(KARPENTER, declaring(kubelet={"containerLogMaxSize": "5K"})),
                warn("class-spec", LIST),
            ),
            "an EC2 class without spec": (
                kaito(KARPENTER, classes([DEFAULT]), *ON_AWS, cloud="aws"),
                deny("class-spec", LIST),
            ),
            "a whole EC2 class": (kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS, cloud="aws"), []),
            "Azure's resource name on AWS": (
                kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS[:2], cloud="aws"),
                deny("class-kind", "args"),
            ),
            "Azure's version on AWS": (
                kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS[:3], cloud="aws"),
                warn("class-kind", "args"),
            ),
            "AWS's group alone": (kaito(KARPENTER, declaring(), ON_AWS[0]), deny("class-kind", "args[2]")),
            "class flags outside karpenter mode": (kaito(BYO, ON_AWS[0]), []),
            "an EC2 class on Azure": (
                kaito(KARPENTER, declaring(**ec2()["spec"]), *ON_AWS),
                deny("class-kind-cloud", "args[3]"),
            ),
            "the default kind on AWS": (kaito(KARPENTER, declaring(), cloud="aws"), deny("class-kind-cloud", "args")),
            "the default kind on an unknown release": (
                kaito(KARPENTER, declaring(), cloud="aws", tag="nightly"),
                warn("class-kind-cloud", "args"),
            ),
            "another provider's class": (
                kaito(KARPENTER, BAD_PERIOD, "--karpenter-node-class-group=x.io", "--karpenter-node-class-kind=X"),
                [],
            ),
        }
    ),
)
def test_declared_classes(deployment, expected):
    assert found(judge(deployment)) == expected


@pytest.mark.parametrize(("mode", "expected"), [("off", []), ("warn", warn("class-spec", LIST))], ids=["off", "warn"])
def test_declared_class_follows_the_mode_of_the_class_rule(mode, expected):
    engine = engine_with({"rules": {"nodeclass.aks-cfs-period": mode}})
    assert found(judge(kaito(KARPENTER, BAD_PERIOD), engine=engine)) == expected


def test_fault_in_a_declared_class_is_forgiven_until_another_comes():
    old = kaito(KARPENTER, BAD_PERIOD)
    assert not judge(kaito(KARPENTER, declaring(maxPods=9, kubelet={"cpuCFSQuotaPeriod": "100"})), old=old).denied
    assert judge(kaito(KARPENTER, declaring(kubelet={"cpuCFSQuotaPeriod": "200"})), old=old).denied


@pytest.mark.parametrize(
    ("spec", "warns"),
    named(
        {
            "defaults and a part of a section": (
                {"osDiskSizeGB": 128, "kubelet": {"podPidsLimit": 5}, "tags": {}, "fipsMode": None},
                False,
            ),
            "another size": ({"osDiskSizeGB": 300}, True),
            "a list that the class lacks": ({"kubelet": {"allowedUnsafeSysctls": ["net.*"]}}, True),
        }
    ),
)
def test_existing_class_is_compared_in_the_declared_fields(spec, warns):
    state = [aks(maxPods=30, kubelet={"podPidsLimit": 5, "failSwapOn": False})]
    assert found(judge(kaito(KARPENTER, declaring(**spec)), state)) == warn("class-not-updated", LIST) * warns


@pytest.mark.parametrize(
    ("node_class", "controller", "denied"),
    named(
        {
            "declared": (aks(), RUNNING, True),
            "terminating already": (aks(metadata=GONE), RUNNING, False),
            "of another kind": (ec2(), RUNNING, False),
            "labelled but not declared": (aks("other", MANAGED), RUNNING, False),
            "no replicas": (aks(), kaito(KARPENTER, declaring(), replicas=0), False),
            "a terminating controller": (aks(), kaito(KARPENTER, declaring(), metadata=GONE), False),
            "not in karpenter mode": (aks(metadata=MANAGED), kaito(BYO, declaring()), False),
            "labelled, in 0.11.0": (aks(metadata=MANAGED), kaito(KARPENTER, tag="0.11.0"), True),
            "not labelled, in 0.11.0": (aks(), kaito(KARPENTER, tag="0.11.0"), False),
            "a hidden list": (aks(metadata=MANAGED), kaito(KARPENTER, classes("$(SECRET)"), env=[SECRET]), True),
            "an unreadable list": (aks(metadata=MANAGED), kaito(KARPENTER, classes("[")), True),
            "a hidden provisioner": (
                aks(metadata=MANAGED),
                kaito("--node-provisioner=$(SECRET)", declaring(), env=[SECRET]),
                False,
            ),
        }
    ),
)
def test_deleting_a_declared_class(node_class, controller, denied):
    decision = judge(node_class, [controller], delete=True)
    assert found(decision) == [("deny", "kaito.delete-declared-class", "metadata.name")] * denied
    assert [str(ref) for ref in decision.rests_on] == ["Deployment kaito-workspace/workspace"] * denied


def test_explanation_of_a_class_names_kaito():
    assert "Deployment kaito-workspace/workspace" in judge(aks(), [RUNNING]).explanation[-1]


@pytest.mark.parametrize(
    ("subject", "state", "field"),
    named(
        {
            "ragengine on aws": (aks(), [kaito(cloud="aws", role="ragengine")], "kind"),
            "a placeholder class on aws": (
                claim(reference("KaitoNodeClass")),
                [kaito(cloud="aws")],
                "spec.nodeClassRef.kind",
            ),
            "controllers on both clouds": (aks(), [kaito(cloud="aws"), kaito(role="ragengine")], None),
            "arc": (aks(), [kaito(cloud="arc")], None),
            "no replicas": (aks(), [kaito(cloud="aws", replicas=0)], None),
            "a hidden cloud": (ec2(), [kaito(cloud=None, envFrom=[{}])], None),
        }
    ),
)
def test_class_of_another_cloud(subject, state, field):
    assert found(judge(subject, state)) == ([("warn", "kaito.other-cloud", field)] if field else [])


@pytest.mark.parametrize(
    ("state", "warns"),
    named(
        {
            "declared and present": ([RUNNING, aks()], False),
            "missing": ([RUNNING], True),
            "not declared": ([kaito(KARPENTER, declaring("other")), aks()], True),
            "not in karpenter mode": ([kaito(BYO), aks()], True),
            "one of two controllers serves it": ([kaito(BYO, metadata={"name": "second"}), RUNNING, aks()], False),
            "present, in 0.11.0": ([kaito(KARPENTER, tag="0.11.0"), aks()], False),
            "missing, in 0.11.0": ([kaito(KARPENTER, tag="0.11.0")], True),
            "a hidden provisioner": ([kaito("--node-provisioner=$(SECRET)", env=[SECRET])], False),
            "only ragengine": ([kaito(role="ragengine")], False),
        }
    ),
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
