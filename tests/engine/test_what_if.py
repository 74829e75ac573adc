import json

import pytest

from policies.engine import Ref
from tests.engine.deliveries import DEPOT, DEPOTS, DEPOTS_TODAY, FAMILY, delivery, depot
from tests.support import EVERY_DETAIL, engine_with, request_for, state_with

ENGINE = engine_with(families=[FAMILY])
N1 = Ref(DEPOT, ("", "n1"))


def test_indexes_follow_an_assumption_and_subscribers_hear_only_of_real_changes():
    state, followed, heard = state_with(DEPOTS_TODAY, ENGINE), [], []
    state.follow(DEPOTS, lambda key, old, new: followed.append(new))
    state.subscribe(DEPOTS, lambda key, old, new: heard.append(new))
    with pytest.raises(KeyError), state.assuming({N1: None}):
        raise KeyError
    state.put(N1, json.dumps(depot("n1", "west")).encode())
    assert (followed, heard) == ([None, "north", "west"], ["west"])


def test_a_decision_stays_what_it_was_when_the_state_changes():
    state = state_with(DEPOTS_TODAY, ENGINE)
    with state.assuming({N1: None}):
        decision = ENGINE.validate(request_for(delivery("north"), engine=ENGINE), state, details=EVERY_DETAIL)
    assert [sorted(prediction.targets) for prediction in decision.predictions] == [["n2", "n3"]]
    assert decision.preview == "2 clusters: n2, n3"
