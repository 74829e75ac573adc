"""Templates that launch nothing, and budgets that do not do what they seem to."""

from datetime import datetime, timedelta

import pytest

from policies.karpenter.model.cron import parse_schedule
from tests.karpenter.builders import aks, auto_class, auto_reference, deny, ec2, pool_with, reference, requirement, warn
from tests.support import found, judge

CLASSES = [ec2(), aks(), auto_class()]
CAPACITY, ARCH, CPUS = "karpenter.sh/capacity-type", "kubernetes.io/arch", "karpenter.k8s.aws/instance-cpu"
FIRST, SECOND = "spec.template.spec.requirements[0]", "spec.template.spec.requirements[1]"
LABELS, BUDGETS = "spec.template.metadata.labels", "spec.disruption.budgets"
TAINT = {"key": "gpu", "effect": "NoSchedule"}
ON_AZURE, ON_AUTO = {"ref": reference()}, {"ref": auto_reference()}
SPOT, ON_DEMAND = requirement(CAPACITY, "In", "spot"), requirement(CAPACITY, "In", "on-demand")

TEMPLATES = {
    "a wildcard under NotIn": (
        pool_with(requirement("a", "NotIn", "m5.*")),
        deny("pool-invalid", f"{FIRST}.values[0]"),
    ),
    "an empty value": (pool_with(requirement("a", "In", "")), []),
    "a malformed capacity type, once": (
        pool_with(requirement(CAPACITY, "In", "spot,on-demand")),
        deny("pool-invalid", f"{FIRST}.values[0]"),
    ),
    "a malformed key": (pool_with(requirement("a/b/c", "Exists"), **ON_AUTO), deny("pool-invalid", f"{FIRST}.key")),
    "a malformed taint value": (
        pool_with(taints=[TAINT | {"value": "a b"}]),
        deny("pool-invalid", "spec.template.spec.taints[0].value"),
    ),
    "a taint value with a prefix": (pool_with(taints=[TAINT | {"value": "example.com/a"}]), []),
    "a taint that is a startup taint too": (
        pool_with(taints=[TAINT], startupTaints=[TAINT]),
        deny("pool-invalid", "spec.template.spec.startupTaints[0]"),
    ),
    "the provider's class label": (
        pool_with(labels={"karpenter.k8s.aws/ec2nodeclass": "gpu"}),
        deny("pool-invalid", f"{LABELS}[karpenter.k8s.aws/ec2nodeclass]"),
    ),
    "another provider's class label": (pool_with(labels={"karpenter.k8s.aws/ec2nodeclass": "gpu"}, **ON_AZURE), []),
    "reserved on Azure": (
        pool_with(requirement(CAPACITY, "In", "reserved"), **ON_AZURE),
        deny("pool-invalid", f"{FIRST}.values"),
    ),
    "another provider's capacity type": (pool_with(requirement(CAPACITY, "In", "preemptible"), **ON_AUTO), []),
    "one known architecture": (pool_with(requirement(ARCH, "In", "amd64", "x86_64")), []),
    "fewer known values than minValues": (
        pool_with(requirement(ARCH, "In", "amd64", "x86_64", minValues=2)),
        warn("pool-value", f"{FIRST}.values"),
    ),
    "a contradiction on another provider": (pool_with(SPOT, ON_DEMAND, **ON_AUTO), warn("pool-contradiction", SECOND)),
    "no architecture": (pool_with(requirement(ARCH, "DoesNotExist")), deny("pool-contradiction", FIRST)),
    "DoesNotExist with NotIn": (pool_with(requirement(CPUS, "DoesNotExist"), requirement(CPUS, "NotIn", "1")), []),
    "DoesNotExist with Exists": (
        pool_with(requirement(CPUS, "DoesNotExist"), requirement(CPUS, "Exists")),
        warn("pool-contradiction", SECOND),
    ),
    "bounds that meet": (pool_with(requirement(CPUS, "Gte", "4"), requirement(CPUS, "Lte", "4")), []),
    "a label against the capacity type": (
        pool_with(SPOT, labels={CAPACITY: "on-demand"}),
        deny("pool-contradiction", f"{LABELS}[{CAPACITY}]"),
    ),
    "a label against NotIn": (
        pool_with(requirement("a", "NotIn", "b"), labels={"a": "b"}),
        warn("pool-contradiction", f"{LABELS}[a]"),
    ),
}


@pytest.mark.parametrize(("pool", "expected"), TEMPLATES.values(), ids=TEMPLATES)
def test_template(pool, expected):
    assert found(judge(pool, CLASSES)) == expected


def window(nodes, schedule="0 9 * * mon-fri", duration="8h", **more):
    return {"nodes": nodes, "schedule": schedule, "duration": duration, **more}


GAP, SHADOWED = warn("budget-gap", BUDGETS), warn("budget-shadowed", f"{BUDGETS}[1]")
BUDGET_LISTS = {
    "no budgets": ([], []),
    "day and night": ([window("0", "0 9 * * *"), window("1", "0 17 * * *", "16h")], []),
    "one minute short": ([window("0", "0 9 * * *"), window("1", "0 17 * * *", "15h59m")], GAP),
    "a monthly window of a month": ([window("1", "@monthly", "744h")], []),
    "a yearly freeze alone": ([window("0", "0 0 20 12 *", "336h")], GAP),
    "each reason covered by its own": ([{"reasons": ["Drifted"]}, window("0", reasons=["Drifted"])], []),
    "a count above a count": ([{"nodes": "1"}, window("2")], SHADOWED),
    "a count above 0%": ([{"nodes": "0%"}, window("2")], SHADOWED),
    "an equal window": ([{"nodes": "0"}, window("0")], []),
    "no reasons": ([window("0", reasons=[])], warn("budget-inert", f"{BUDGETS}[0].reasons")),
    "no duration, and so no gap": ([window("0", duration="0h")], warn("budget-inert", f"{BUDGETS}[0].duration")),
    "31 April": ([window("0", "0 0 31 4,6 ?")], warn("budget-inert", f"{BUDGETS}[0].schedule")),
    "30 February or a Monday": ([{}, window("0", "0 0 30 2 mon")], []),
    "a bad schedule, once": (
        [window("0"), window("0", "0 0 * * 7")],
        deny("budget-schedule", f"{BUDGETS}[1].schedule"),
    ),
}


@pytest.mark.parametrize(("budgets", "expected"), BUDGET_LISTS.values(), ids=BUDGET_LISTS)
def test_budgets(budgets, expected):
    assert found(judge(pool_with(budgets=budgets), CLASSES)) == expected


# Each schedule, with a duration in minutes and a plain test of whether it fires at a time.
FIRINGS = {
    "30 22 * * sun": (200, lambda at: (at.minute, at.hour, at.weekday()) == (30, 22, 6)),
    "5/20 1-9/4 * * *": (7, lambda at: at.minute in (5, 25, 45) and at.hour in (1, 5, 9)),
    "0 0 13 * fri": (90, lambda at: at.minute == at.hour == 0 and (at.day == 13 or at.weekday() == 4)),
    "0 0 */2 * fri": (90, lambda at: at.minute == at.hour == 0 and (at.day % 2 == 1 or at.weekday() == 4)),
    "0 0 */1 * fri": (90, lambda at: at.minute == at.hour == 0 and at.weekday() == 4),
    "0 12 5 may ?": (12_000, lambda at: (at.minute, at.hour, at.day, at.month) == (0, 12, 5, 5)),
}


@pytest.mark.parametrize(
    ("schedule", "duration", "fires"), [(key, *each) for key, each in FIRINGS.items()], ids=FIRINGS
)
def test_active_minutes_agree_with_a_walk_through_the_week(schedule, duration, fires):
    expected, active_until = 0, 0
    for minute in range(-duration, 7 * 24 * 60):
        if fires(datetime(2025, 5, 12) + timedelta(minutes=minute)):
            active_until = minute + duration
        if 0 <= minute < active_until:
            expected |= 1 << minute
    assert parse_schedule(schedule).active_minutes(duration) == expected


ADVICE = {
    "merge the entries": (pool_with(SPOT, ON_DEMAND), pool_with(requirement(CAPACITY, "In", "spot", "on-demand"))),
    "add a permanent budget": (
        pool_with(budgets=[window("30%")]),
        pool_with(budgets=[window("30%"), {"nodes": "100%"}]),
    ),
    "schedule the restriction": (
        pool_with(budgets=[{"nodes": "0"}, window("30%", "0 0 * * sat", "48h")]),
        pool_with(budgets=[{"nodes": "30%"}, window("0", "0 0 * * mon", "120h")]),
    ),
}


@pytest.mark.parametrize(("faulty", "mended"), ADVICE.values(), ids=ADVICE)
def test_following_the_advice_leaves_no_finding(faulty, mended):
    assert (len(judge(faulty, CLASSES).findings), found(judge(mended, CLASSES, old=faulty))) == (1, [])


UNFILLED = {
    "beside a label": pool_with(requirement(CAPACITY, "In", "${TYPE}"), labels={CAPACITY: "spot"}),
    "beside another entry": pool_with(requirement(ARCH, "In", "${ARCH}"), requirement(ARCH, "In", "amd64", "arm64")),
}


@pytest.mark.parametrize("pool", UNFILLED.values(), ids=UNFILLED)
def test_a_placeholder_contradicts_nothing(pool):
    decision = judge(pool, CLASSES)
    assert found(decision) == []
    assert "placeholder" in dict(decision.unchecked)["nodeclass.pool-contradiction"]


def test_a_placeholder_hides_no_contradiction_on_another_key():
    pool = pool_with(SPOT, ON_DEMAND, requirement(ARCH, "In", "${ARCH}"))
    assert found(judge(pool, CLASSES)) == deny("pool-contradiction", SECOND)
