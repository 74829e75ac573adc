"""Changes whose outcome was recorded from Volcano's own allocate action."""

import pytest

from tests.changes import moves, plan_of, recorded, recorded_cases, replay


@pytest.mark.parametrize("case", recorded_cases("jobs"))
def test_the_plan_agrees_with_volcano(case):
    assert not replay("jobs", case)


@pytest.mark.parametrize("case", recorded_cases("jobs")[::4])
def test_planning_only_the_dependents_misses_nothing(case):
    change = case["state"], case["apply"], case["delete"]
    plain, exhaustive = plan_of(*change), plan_of(*change, exhaustive=True)
    assert moves(plain) == moves(exhaustive)
    assert [(each.new, each.resolved) for each in plain.dependents] == [
        (each.new, each.resolved) for each in exhaustive.dependents
    ]
    assert all(effect.causes for effect in plain.effects)


def test_no_change_plans_nothing():
    for case in recorded("jobs")[::10]:
        assert not plan_of(case["state"], case["state"], exhaustive=True).effects
