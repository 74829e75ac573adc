import copy

import jsonpatch
from hypothesis import given
from hypothesis import strategies as st

from policies.engine import Edit, patch
from tests.engine.toy import cart, shop
from tests.support import engine_with, request_for, state_with

KEYS = st.sampled_from(["a", "b/c", "~1"])
VALUES = st.recursive(
    st.none() | st.integers(0, 2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)
EDITS = st.builds(Edit, st.lists(KEYS | st.integers(0, 1), min_size=1, max_size=3).map(tuple), VALUES)


@given(st.dictionaries(KEYS, VALUES), st.lists(EDITS, max_size=3))
def test_the_patch_applies_and_gives_the_edited_document(document, edits):
    edited = copy.deepcopy(document)
    operations = []
    for edit in edits:
        operations.append(patch.apply(edited, edit))
        assert patch.apply(edited, edit) is None
    assert jsonpatch.apply_patch(document, list(filter(None, operations))) == edited


def test_missing_mappings_are_created_and_a_second_call_changes_nothing():
    engine = engine_with(None, [shop()])
    state = state_with([], engine)
    first = engine.mutate(request_for(cart(), engine=engine), state)
    assert first.patch == [{"op": "add", "path": "/metadata/annotations", "value": {"shop.example/stamp": "yes"}}]
    assert engine.mutate(request_for(first.document, engine=engine), state).patch == []


def test_a_mistyped_object_gets_no_patch():
    engine = engine_with(None, [shop()])
    assert engine.mutate(request_for(cart(size="big"), engine=engine), state_with([], engine)).patch == []
