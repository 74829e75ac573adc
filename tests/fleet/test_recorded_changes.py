"""Changes whose outcome was recorded from KubeFleet's own placement controller, scheduler and watchers."""

import pytest

from tests.changes import recorded_cases, replay


@pytest.mark.parametrize("case", recorded_cases("fleet"))
def test_change_is_predicted(case):
    is_uncertain = replay("fleet", case)
    assert not is_uncertain
