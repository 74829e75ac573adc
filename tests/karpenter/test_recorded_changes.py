"""Changes whose outcome was recorded with Karpenter's own hash and drift functions."""

import pytest

from tests.changes import moves, plan_of, recorded, recorded_cases, replay


@pytest.mark.parametrize("case", recorded_cases("karpenter"))
def test_the_plan_agrees_with_the_recording(case):
    is_needlessly_uncertain = replay("karpenter", case)
    assert not is_needlessly_uncertain


@pytest.mark.parametrize("case", recorded_cases("karpenter")[::5])
def test_judging_only_what_a_change_reaches_misses_nothing(case):
    plain, exhaustive = (
        plan_of(case["state"], case["apply"], case["delete"], exhaustive=each) for each in (False, True)
    )
    assert plain.effects == exhaustive.effects
    assert [(each.manifest.identity, each.new, each.resolved) for each in plain.dependents] == [
        (each.manifest.identity, each.new, each.resolved) for each in exhaustive.dependents
    ]


def test_applying_the_cluster_to_itself_plans_nothing():
    for case in recorded("karpenter")[::15]:
        assert moves(plan_of(case["state"], case["state"], exhaustive=True)) == {}
