import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.karmada.model.webster import tie_orders, webster


def one_at_a_time(total, weights, descending):
    given = dict.fromkeys(sorted(weights, reverse=descending), 0)
    for _ in range(total):
        given[min(given, key=lambda name: (-float(weights[name]) / (2 * given[name] + 1), given[name]))] += 1
    return given


weight = st.integers(1, 9) | st.integers(1, 1000) | st.integers(2**62, 2**62 + 2000)


@given(st.integers(0, 400), st.dictionaries(st.sampled_from("abcdefghijkl"), weight, min_size=1), st.booleans())
def test_equals_handing_out_one_replica_at_a_time(total, weights, descending):
    assert webster(total, weights, descending) == one_at_a_time(total, weights, descending)


def test_divides_billions():
    assert webster(2_000_000_000, {"a": 1, "b": 3, "c": 0}, False) == {"a": 500_000_000, "b": 1_500_000_000}


# The published FNV-1a hashes of "a" and "b" are e40c292c and e70c2de5.
@pytest.mark.parametrize(
    ("uid", "orders"), [("a", (False,)), ("b", (True,)), ("", (False, True))], ids=["even", "odd", "no UID"]
)
def test_an_odd_hash_reverses_the_last_tie(uid, orders):
    assert tie_orders(uid) == orders
