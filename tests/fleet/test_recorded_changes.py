"""Changes whose outcome was recorded from KubeFleet's own placement controller, scheduler and watchers."""

import pytest

from tests.changes import plan_of, recorded, recorded_cases, replay


@pytest.mark.parametrize("case", recorded_cases("fleet"))
def test_change_is_predicted_with_certainty(case):
    is_uncertain = replay("fleet", case)
    assert not is_uncertain


def test_the_status_alone_is_never_confidently_wrong():
    """The webhook has no bindings."""
    cases = recorded("fleet")
    inexact = 0
    for case in cases:
        state = [document for document in case["state"] if not document["kind"].endswith("Binding")]
        inexact += replay("fleet", {**case, "state": state})
    assert inexact <= 0.03 * len(cases)


def test_planning_the_dependents_equals_planning_everything():
    for case in recorded("fleet"):
        plain, whole = (
            plan_of(case["state"], case["apply"], case["delete"], exhaustive=each) for each in (False, True)
        )
        assert plain.effects == whole.effects, case["id"]
        assert [(each.manifest.identity, each.new, each.resolved) for each in plain.dependents] == [
            (each.manifest.identity, each.new, each.resolved) for each in whole.dependents
        ], case["id"]


def test_no_change_plans_nothing():
    for case in recorded("fleet")[::3]:
        planned = plan_of(case["state"], case["state"], exhaustive=True)
        assert (planned.effects, planned.dependents) == ((), ()), case["id"]
