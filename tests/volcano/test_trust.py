"""A tenant learns nothing of the cluster from Volcano's rules, and changes nothing outside their namespace."""

import pytest

from policies.engine.config import ConfigError
from policies.volcano.hypernode.kinds import SOURCE_LABEL
from tests.support import ENGINE, engine_with, found, judge, request_for, state_with
from tests.volcano.gangs import GPU, cluster, discovery, in_namespace, job, named_cases, pod_group, task
from tests.volcano.objects import config_map, deployment, hypernode, labelled, node

SECRET = "hunter2"
STANDALONE = deployment(name="hn", image="vc-hypernode-controller-manager")


def said(subject, state=(), origin="admission"):
    decision = ENGINE.validate(request_for(subject, origin=origin), state_with(state), details=("preview",))
    assert not decision.crashes
    return " ".join([*map(str, decision.findings), decision.preview or ""])


def test_a_tenants_standalone_controller_does_not_count():
    copy = in_namespace(STANDALONE, "tenant")
    assert found(judge(deployment(), [copy])) == []
    engine = engine_with({"families": {"volcano": {"namespaces": ["tenant"]}}})
    assert [rule for _, rule, _ in found(judge(deployment(), [copy], engine=engine))] == [
        "volcano.two-hypernode-controllers"
    ]


def test_the_audit_reports_a_standalone_controller_elsewhere():
    assert "volcano.untrusted-namespace" in said(in_namespace(STANDALONE, "tenant"), origin="audit")
    assert "untrusted" not in said(STANDALONE, origin="audit") + said(in_namespace(STANDALONE, "tenant"))


def test_the_namespaces_must_be_valid_names():
    with pytest.raises(ConfigError, match="volcano-"):
        engine_with({"families": {"volcano": {"namespaces": ["volcano-*"]}}})


NAMED_TIER = [hypernode("a", labelled(rack="a"), tierName="cabinet"), *cluster()[3:]]
TWO_SPINES = [node("n1", rack=SECRET, spine="s1"), node("n2", rack=SECRET, spine="s2")]
HIDDEN = {
    "taint": (job(task(2)), cluster(spec={"taints": [{"key": SECRET, "effect": "NoSchedule"}]}), SECRET),
    "resources of Nodes": (pod_group({GPU: 999}), cluster(gpus=77), "154"),
    "suggested tier name": (job(task(2), tier="cabine"), NAMED_TIER, "cabinet"),
    "tier name as a noun": (job(task(9)), NAMED_TIER, "cabinet"),
    "label value": (discovery(gpu=["spine", "rack"]), TWO_SPINES, SECRET),
    "label value at two tiers": (discovery(gpu=["rack"], npu=["rack", "spine"]), TWO_SPINES, SECRET),
    "Node in two racks": (discovery(gpu=["rack"], npu=["pod"]), [node(SECRET, rack="a", pod="b")], SECRET),
    "deleted HyperNode": (
        discovery(gpu=["row"]),
        [*TWO_SPINES, hypernode("discovered", labelled(spine="s1"), labels={SOURCE_LABEL: "label"})],
        "(discovered)",
    ),
    "suggested label key": (discovery(gpu=["hunter"]), [node("n1", **{SECRET: "a"})], SECRET),
    "controller elsewhere": (in_namespace(deployment(), "tenant"), [STANDALONE], "volcano-system/hn"),
}


@pytest.mark.parametrize(("subject", "state", "private"), named_cases(HIDDEN))
def test_admission_warns_without_quoting_other_objects(subject, state, private):
    assert private in said(subject, state, origin="check")
    assert private not in said(subject, state)
    assert "[" in said(subject, state)


def test_a_tenant_cannot_confirm_a_guess_at_a_label_key():
    right, wrong = (said(discovery("tenant", gpu=[key]), TWO_SPINES) for key in ("rack", "row"))
    assert right == wrong


def with_variable(value, *args, **options):
    return deployment(*args, env=[{"name": "TOKEN", "value": value}], **options)


UNREADABLE = [{"name": "TOKEN", "value": SECRET}, {"name": "X", "valueFrom": {"secretKeyRef": {"name": "s"}}}]
CREDENTIALS = {
    "credentials": (config_map(f"networkTopologyDiscovery: [{{credentials: 'admin:{SECRET}'}}]"),),
    "secretRef": (config_map(f"networkTopologyDiscovery: [{{credentials: {{secretRef: {SECRET}}}}}]"),),
    "file as a string": (config_map(f"|\n password: {SECRET}"),),
    "password read as an alias": (config_map(f"password: *{SECRET}"),),
    "controller": (with_variable(SECRET, "--controllers=gc-controller,$(TOKEN)"),),
    "controller of an unknown release": (with_variable(f"{SECRET}-controller", "--controllers=$(TOKEN),", tag="x"),),
    "repeated controller": (with_variable(SECRET, "--controllers=$(TOKEN),$(TOKEN)"),),
    "variable with a long name": (
        deployment(f"--controllers=$({'A' * 90})", env=[{"name": "A" * 90, "value": SECRET}]),
    ),
    "not CSV": (with_variable(f'a"{SECRET}', "--controllers=$(TOKEN)"),),
    "after a newline": (with_variable(f"gc-controller\n{SECRET}", "--controllers=$(TOKEN)"),),
    "gate": (with_variable(f"{SECRET}=true", "--feature-gates=$(TOKEN)"),),
    "gate without a value": (with_variable(SECRET, "--feature-gates=$(TOKEN)"),),
    "value of a gate": (with_variable(SECRET, "--feature-gates=CSIStorage=$(TOKEN)"),),
    "one dash": (with_variable(SECRET, "-feature-gates=$(TOKEN)"),),
    "ignored argument": (with_variable(SECRET, "--", "--controllers=$(TOKEN)"),),
    "beside an unknown variable": (deployment("--controllers=$(TOKEN),$(X)", env=UNREADABLE),),
}


@pytest.mark.parametrize("subject", named_cases(CREDENTIALS))
def test_no_message_repeats_a_credential_or_a_variable(subject):
    text = said(subject, origin="check")
    assert "[volcano." in text
    assert SECRET not in text


def test_explain_does_not_repeat_a_gate_from_a_variable():
    explanation = str(judge(with_variable(f"{SECRET}=true", "--feature-gates=$(TOKEN)")).explanation)
    assert "$(TOKEN)" in explanation
    assert SECRET not in explanation


@pytest.mark.parametrize("kaito_args", [[], ["--feature-gates=vLLM=maybe"]], ids=["both facts", "one fact"])
@pytest.mark.parametrize("volcano_args", [[], ["--controllers"]], ids=["starts", "exits"])
def test_a_deployment_of_both_families_gets_no_patch_on_the_second_pass(volcano_args, kaito_args):
    both, state = deployment(*volcano_args), state_with([])
    kaito = {"name": "workspace", "image": "mcr.microsoft.com/aks/kaito/workspace:0.7.0", "args": kaito_args}
    both["spec"]["template"]["spec"]["containers"].append(kaito)
    first = ENGINE.mutate(request_for(both), state).document or both
    assert not ENGINE.mutate(request_for(first), state).patch
    assert "stale-annotation" not in said(first, origin="audit")
    annotation = first["metadata"].get("annotations", {}).get("kube-usher/enabled")
    assert (annotation and annotation.split(",")) == judge(both).facts.get("enabled")
