"""What a tenant can do and learn with a Deployment or a Workspace in a namespace of their own."""

import pytest

from policies.engine.config import ConfigError
from policies.kaito.restoring import missing_classes, restoration
from policies.kaito.tables import CONTROLLERS
from tests.kaito.builders import BYO, KARPENTER, ON_AWS, declaring, gates, kaito, workspace
from tests.karpenter.builders import aks, class_ref, condition, ec2, pool
from tests.support import ENGINE, NOW, engine_with, found, judge, request_for, state_with

TENANT = {"namespace": "tenant"}
LOOK_ALIKE = kaito(KARPENTER, declaring(), metadata=TENANT)
TRUSTING = engine_with({"families": {"kaito": {"namespaces": ["tenant"]}}})
SUBNET = "/subscriptions/{}/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/v/subnets/s"


def at_admission(document, state):
    return ENGINE.validate(request_for(document), state_with(state), details=("preview", "facts"))


@pytest.mark.parametrize(("engine", "counts"), [(ENGINE, False), (TRUSTING, True)], ids=["by default", "when listed"])
def test_a_controller_counts_only_in_a_trusted_namespace(engine, counts):
    state = state_with([LOOK_ALIKE], engine)
    assert judge(aks(), [LOOK_ALIKE], delete=True, engine=engine).denied == counts
    assert bool(judge(ec2(), [LOOK_ALIKE], engine=engine).findings) == counts
    assert bool(judge(workspace(node_class="other"), [LOOK_ALIKE], engine=engine).findings) == counts
    assert missing_classes(state, engine.config) == [class_ref()] * counts
    assert (restoration(class_ref(), None, state, engine.config, NOW) is not None) == counts
    audit = engine.validate(request_for(LOOK_ALIKE, origin="audit", engine=engine), state)
    assert found(audit) == [("warn", "kaito.untrusted-namespace", "metadata.namespace")] * (not counts)


def test_a_look_alike_is_still_judged_itself():
    assert found(at_admission(LOOK_ALIKE, [])) == []
    assert at_admission(kaito(gates("turbo=true"), metadata=TENANT), []).denied


def test_the_command_line_of_a_look_alike_is_never_parsed_for_the_cache():
    state = state_with([LOOK_ALIKE])
    ENGINE.validate(request_for(aks(), operation="DELETE"), state)
    assert [vars(row) for row in state.rows(CONTROLLERS).values()] == [{}]


def test_a_huge_command_line_is_not_checked_at_admission():
    huge = kaito(gates("turbo=true"), *["-v=1"] * 50_000)
    assert "kaito.gate-unknown" in dict(at_admission(huge, []).unchecked)


def test_a_long_list_of_gates_is_not_checked_at_admission():
    long = kaito(gates(",".join(map(str, range(50_000)))))
    assert "kaito.gate-syntax" in dict(at_admission(long, []).unchecked)


def test_a_glob_is_not_taken_for_a_namespace():
    with pytest.raises(ConfigError, match="kaito-"):
        engine_with({"families": {"kaito": {"namespaces": ["kaito-*"]}}})


def test_a_tenant_cannot_confirm_a_guess_at_a_role():
    def guess(role, **where):
        return kaito(KARPENTER, declaring(**ec2(role=role)["spec"]), *ON_AWS, cloud="aws", **where)

    state = [ec2(role="secret")]
    assert at_admission(guess("wrong", metadata=TENANT), state).findings == ()
    assert at_admission(guess("secret", metadata=TENANT), state).findings == ()
    for entitled in (at_admission(guess("wrong"), state), judge(guess("wrong", metadata=TENANT), state)):
        assert [finding.rule for finding in entitled.findings] == ["kaito.class-not-updated"]


def test_a_tenant_does_not_learn_the_subscription_of_a_working_class():
    state = [aks("working", status=condition("SubnetsReady", "True"), vnetSubnetID=SUBNET.format("secret"))]
    probe = kaito(KARPENTER, declaring(vnetSubnetID=SUBNET.format("guess")), metadata=TENANT)
    assert at_admission(probe, state).findings == ()
    assert "secret" in judge(probe, state).findings[0].message


def test_a_trusted_namespace_is_warned_without_a_quote_from_another_class():
    state = [aks("working", status=condition("SubnetsReady", "True"), vnetSubnetID=SUBNET.format("secret"))]
    (finding,) = at_admission(kaito(KARPENTER, declaring(vnetSubnetID=SUBNET.format("guess"))), state).findings
    assert finding.rule == "kaito.class-spec"
    assert "secret" not in finding.message


def test_a_workspace_does_not_show_how_kaito_is_set_up():
    states = ([kaito(BYO)], [kaito(KARPENTER, declaring("other"))], [kaito(KARPENTER, declaring())])
    asking = workspace(node_class="gpu")
    assert len({at_admission(asking, state).findings[0].message for state in states}) == 1
    assert len({judge(asking, state).findings[0].message for state in states}) == 3
    tuning, on_arc = workspace(instanceType="g5.xlarge", tuning=True), [kaito(cloud="arc")]
    assert "arc" not in at_admission(tuning, on_arc).findings[0].message
    assert "arc" in judge(tuning, on_arc).findings[0].message


def with_variable(value, *args, **fields):
    return kaito(*args, env=[{"name": "X", "value": value}], **fields)


LEAKS = {
    "the cloud": kaito(cloud="hunter2"),
    "the cloud from a variable": with_variable("hunter2", cloud="$(X)"),
    "the last of two clouds": kaito(cloud="hunter2", env=[{"name": "CLOUD_PROVIDER", "value": "aws"}]),
    "a gate": with_variable("hunter2", gates("$(X)")),
    "a gate of an unknown release": with_variable("hunter2=true", gates("$(X)"), tag="nightly"),
    "a gate that is both on and off": with_variable("hunter2=1,hunter2=0", gates("$(X)")),
    "an argument that ends the flags": with_variable("hunter2", "$(X)", BYO),
    "the name of a class": with_variable("hunter2!", KARPENTER, declaring("$(X)")),
    "a flag's value": with_variable("hunter2", "--node-provisioner=$(X)"),
    "a declared class": with_variable("hunter2", KARPENTER, declaring(kubelet={"cpuCFSQuotaPeriod": "$(X)"})),
}


@pytest.mark.parametrize("deployment", LEAKS.values(), ids=LEAKS)
def test_nothing_repeats_an_environment_value(deployment):
    decision = judge(deployment)
    assert decision.findings
    assert "hunter2" not in str((decision.findings, decision.preview, decision.facts, decision.explanation))


def test_without_kaito_in_sight_nothing_is_said_of_its_cloud():
    for document in (aks(), pool()):
        assert "kaito.other-cloud" not in dict(judge(document, complete=False).unchecked)
    partial = judge(aks(), [kaito(cloud="aws")], complete=False)
    assert (partial.findings, "kaito.other-cloud" in dict(partial.unchecked)) == ((), True)
