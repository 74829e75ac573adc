import json

from policies.engine import Ref, State
from tests.engine.toy import CART, CARTS, cart

A, B = Ref(CART, ("", "a")), Ref(CART, ("", "b"))


def text(*items, **spec):
    return json.dumps(cart(*items, **spec)).encode()


def followed():
    state, changes = State([CARTS]), []
    state.follow(CARTS, lambda key, old, new: changes.append((key[1], old, new)))
    return state, changes


def test_followers_hear_only_of_changes_to_what_is_kept():
    state, changes = followed()
    for version in (text("x"), text("x", size=3), text("y"), text(), None):
        state.put(A, version)
    assert changes == [("a", None, ("x",)), ("a", ("x",), ("y",)), ("a", ("y",), None)]


def test_an_assumption_is_undone_for_rows_and_followers_alike():
    state, changes = followed()
    state.put(A, text("x"))
    with state.assuming({A: None, B: text("y")}):
        assert dict(state.rows(CARTS)) == {B.key: ("y",)}
    assert dict(state.rows(CARTS)) == {A.key: ("x",)}
    assert changes[-2:] == [("a", None, ("x",)), ("b", ("y",), None)]


def test_a_malformed_object_is_kept_as_far_as_it_reads():
    state, _ = followed()
    state.put(A, text("x", size="big"))
    assert state.holds(A)
