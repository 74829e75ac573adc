"""Updates that mend one fault pass, whatever else is wrong."""

import pytest

from tests.kaito.builders import KARPENTER, ON_AWS, SECRET, classes, declaring, gates, kaito
from tests.karpenter.builders import aks, ec2, named
from tests.support import judge

FAULTY = {"kubelet": {"cpuCFSQuotaPeriod": "100"}}


def one_class(name="a", default=True):
    return kaito(KARPENTER, classes([{"name": name, "default": default, "spec": FAULTY}]))


def defaults(count):
    return kaito(KARPENTER, classes([{"name": f"c{i}", "default": True} for i in range(count)]))


def on_aws(*flags):
    return kaito(KARPENTER, classes([{"name": "a", "default": True, "spec": ec2()["spec"]}]), *flags, cloud="aws")


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    named(
        {
            "one of two gate faults": (
                kaito(gates("vLLM=yes,ModelStreaming=true")),
                kaito(gates("vLLM=true,ModelStreaming=true")),
                "warn",
            ),
            "the syntax of an unknown gate": (kaito(gates("Foo=yes")), kaito(gates("Foo=true")), "warn"),
            "the syntax of a gate that needs another": (
                kaito(gates("ModelStreaming=on")),
                kaito(gates("ModelStreaming=true")),
                "warn",
            ),
            "a type that hid a spec": (one_class(default="true"), one_class(), "warn"),
            "a name that hid a spec": (one_class("A"), one_class("a"), "warn"),
            "one default fewer": (defaults(3), defaults(2), "warn"),
            "one default more": (defaults(2), defaults(3), "deny"),
            "one of two class flags": (on_aws(ON_AWS[1]), on_aws(*ON_AWS[:2]), "warn"),
            "shorter user data": (ec2(userData="x" * 20_000), ec2(userData="x" * 17_000), "warn"),
        }
    ),
)
def test_update(old, new, verdict):
    assert judge(new, old=old).verdict == verdict


def test_a_reordered_list_is_no_difference():
    stored = aks(kubelet={"allowedUnsafeSysctls": ["net.b", "net.a"]})
    assert (
        judge(kaito(KARPENTER, declaring(kubelet={"allowedUnsafeSysctls": ["net.a", "net.b"]})), [stored]).findings
        == ()
    )


def test_a_hidden_argument_leaves_the_label_to_protect_a_class():
    managed = aks(metadata={"labels": {"karpenter.kaito.sh/managed-by": "kaito"}})
    assert judge(managed, [kaito(KARPENTER, "$(SECRET)", env=[SECRET])], delete=True).denied


def test_an_unknown_release_has_no_removed_or_miscased_gate():
    enabled = judge(kaito(gates("vllm=true,ensureNodeClass=true,brandNew=true"), tag="nightly")).facts["enabled"]
    assert enabled == ["brandNew", "enableInferenceSetController", "vLLM"]


def test_an_earlier_cloud_from_a_variable_is_overridden_too():
    env = [{"name": "X", "value": "aws"}, {"name": "CLOUD_PROVIDER", "value": "$(X)"}]
    assert [finding.field for finding in judge(kaito(env=env)).findings] == ["spec.template.spec.containers[0].env"]
