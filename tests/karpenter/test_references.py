import pytest

from tests.karpenter.builders import GONE, aks, claim, condition, deny, named, pool, reference, warn
from tests.support import ENGINE, found, judge, request_for, state_with

IN_POOL, IN_CLAIM = "spec.template.spec.nodeClassRef", "spec.nodeClassRef"
OF_KAITO = {"labels": {"kaito.sh/ragengine": "rag"}}


@pytest.mark.parametrize(
    ("user", "expected"),
    named(
        {
            "valid": (pool(), []),
            "an empty group": (pool(reference(group="")), []),
            "another provider": (pool(reference("GCENodeClass", group="karpenter.k8s.gcp")), []),
            "an unknown kind of KAITO's group": (pool(reference("Other", group="kaito.sh")), []),
            "the other provider's group": (
                pool(reference(group="karpenter.k8s.aws")),
                deny("ref-group-kind", f"{IN_POOL}.group"),
            ),
            "an old kind": (
                pool(reference("AWSNodeTemplate", group="karpenter.k8s.aws")),
                deny("ref-group-kind", f"{IN_POOL}.kind"),
            ),
            "a misspelt group": (
                claim(reference("KaitoNodeClass", group="kaito.io")),
                deny("ref-group-kind", f"{IN_CLAIM}.group"),
            ),
            "a claim that gpu-provisioner takes": (
                claim(reference(group="kaito.sh"), metadata=OF_KAITO),
                warn("ref-group-kind", f"{IN_CLAIM}.group"),
            ),
            "a pool with KAITO's label": (
                pool(reference(group="kaito.sh"), metadata=OF_KAITO),
                deny("ref-group-kind", f"{IN_POOL}.group"),
            ),
            "a pool of the placeholder": (
                pool(reference("KaitoNodeClass", group="")),
                deny("pool-on-kaito-class", f"{IN_POOL}.kind"),
            ),
            "a claim of the placeholder": (claim(reference("KaitoNodeClass")), []),
            "no reference": (claim() | {"spec": {}}, deny("ref-form", IN_CLAIM)),
            "no name": (claim(reference(name="")), deny("ref-form", f"{IN_CLAIM}.name")),
            "no group for an unknown kind": (
                claim(reference("Other", group="")),
                deny("ref-form", f"{IN_CLAIM}.group"),
            ),
            "a version in the group": (
                claim(reference("Other", group="example.com/v1")),
                deny("ref-form", f"{IN_CLAIM}.group"),
            ),
            "a missing class": (pool(reference(name="other")), warn("ref-missing", f"{IN_POOL}.name")),
            "a terminating claim": (claim(reference(name="other"), metadata=GONE), []),
            "a class that is not Ready": (pool(reference(name="broken")), warn("ref-unusable", f"{IN_POOL}.name")),
            "a class that is starting": (pool(reference(name="starting")), []),
        }
    ),
)
def test_reference(user, expected):
    state = [
        aks(),
        aks("broken", status=condition("Ready", "False")),
        aks("starting", status=condition("Ready", "Unknown")),
    ]
    assert found(judge(user, state)) == expected


def test_absence_is_not_concluded_from_incomplete_state():
    decision = judge(pool(), complete=False)
    assert not decision.findings
    assert "nodeclass.ref-missing" in dict(decision.unchecked)


@pytest.mark.parametrize(("build", "path"), [(pool, IN_POOL), (claim, IN_CLAIM)], ids=["pool", "claim"])
def test_empty_group_of_a_known_kind_is_filled_and_filled_again(build, path):
    user, state = build(reference("EC2NodeClass", group="")), state_with([])
    mutated = ENGINE.mutate(request_for(user), state)
    assert mutated.patch == [{"op": "add", "path": f"/{path.replace('.', '/')}/group", "value": "karpenter.k8s.aws"}]
    assert ENGINE.mutate(request_for(user, mutated.document), state).document == mutated.document
    for request in (
        request_for(mutated.document),
        request_for(user, user),
        request_for(user, build(reference("EC2NodeClass", group="example.com"))),
        request_for(build(reference("Other", group=""))),
    ):
        assert not ENGINE.mutate(request, state).patch


def judge_schedule(schedule):
    return found(judge(pool(disruption={"budgets": [{"nodes": "1"}, {"schedule": schedule}]}), [aks()]))


@pytest.mark.parametrize(
    "schedule",
    [" @midnight\n", "+0 023 31 DEC sun-sat", ",,5, ? * * ,", "*-x-y/5 5/2 1-31/40 * 0-6", "0\t0  * * *"],
)
def test_schedule_that_parses(schedule):
    assert judge_schedule(schedule) == []


@pytest.mark.parametrize(
    "schedule",
    [
        *("", "@every 1h", "@Daily", "@daily x", "0 0 0 * * *", "* * * *", "TZ=UTC 0 0 * * *"),
        *("60 * * * *", "* 24 * * *", "* * 0 * *", "* * * 13 *", "* * L * *", "* * * * 1#2", "* * * * monday"),
        *("*/0 * * * *", "*/ * * * *", "*/2/3 * * * *", "1-2-3 * * * *", "-1 * * * *", "1- * * * *", "jan * * * *"),
        *("1_0 * * * *", "\N{ARABIC-INDIC DIGIT ONE} * * * *", f"*/{2**63} * * * *", "* 22-2 * * *"),
    ],
)
def test_schedule_that_does_not_parse(schedule):
    assert judge_schedule(schedule) == deny("budget-schedule", "spec.disruption.budgets[1].schedule")
