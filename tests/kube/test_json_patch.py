from copy import deepcopy

import pytest

from policies.kube.json_patch import PatchError, PatchFailure, patched, value_at

DOCUMENT = {"map": {"a/b": 1, "-": 2, "~x": 3}, "list": [1, 2], "text": "t", "null": None}

APPLIES = {
    "add overwrites a key": ("add", "/text", {"text": 9}),
    "add at a dash appends": ("add", "/list/-", {"list": [1, 2, 9]}),
    "add at minus one appends": ("add", "/list/-1", {"list": [1, 2, 9]}),
    "add at the length appends": ("add", "/list/2", {"list": [1, 2, 9]}),
    "add at the lowest index prepends": ("add", "/list/-3", {"list": [9, 1, 2]}),
    "replace at minus one is the last item": ("replace", "/list/-1", {"list": [1, 9]}),
    "an index may have a leading zero": ("remove", "/list/00", {"list": [2]}),
    "leading zeros do not count towards Go's limit": ("remove", f"/list/{1:025}", {"list": [1]}),
    "an escaped slash": ("remove", "/map/a~1b", {"map": {"-": 2, "~x": 3}}),
    "a stray tilde": ("remove", "/map/~x", {"map": {"a/b": 1, "-": 2}}),
    "a key named like the end of a list": ("replace", "/map/-", {"map": {"a/b": 1, "-": 9, "~x": 3}}),
    "text before the first slash is dropped": ("replace", "spec/text", {"text": 9}),
    "a null can be replaced": ("replace", "/null", {"null": 9}),
}

FAILS = {
    "no slash": ("add", "text", PatchFailure.NO_SLASH, "text"),
    "add without a parent": ("add", "/x/y/z", PatchFailure.NO_PARENT, "/x"),
    "add below null": ("add", "/null/y", PatchFailure.NO_PARENT, "/null"),
    "add below text": ("add", "/text/0", PatchFailure.NOT_A_CONTAINER, "/text"),
    "add past the end": ("add", "/list/3", PatchFailure.BAD_INDEX, "/list/3"),
    "replace without a target": ("replace", "/map/x", PatchFailure.NO_TARGET, "/map/x"),
    "remove at a dash": ("remove", "/list/-", PatchFailure.BAD_INDEX, "/list/-"),
    "remove before the start": ("remove", "/list/-3", PatchFailure.BAD_INDEX, "/list/-3"),
}


@pytest.mark.parametrize(("operator", "path", "differences"), APPLIES.values(), ids=APPLIES)
def test_a_patch_applies_to_a_copy(operator, path, differences):
    document = deepcopy(DOCUMENT)
    assert patched(document, operator, path, 9) == DOCUMENT | differences
    assert document == DOCUMENT


@pytest.mark.parametrize(("operator", "path", "failure", "where"), FAILS.values(), ids=FAILS)
def test_a_failure_says_where_the_path_ends(operator, path, failure, where):
    with pytest.raises(PatchError) as raised:
        patched(DOCUMENT, operator, path, 9)
    assert (raised.value.failure, raised.value.path) == (failure, where)


def test_a_missing_value_is_null():
    assert patched({}, "add", "/a") == {"a": None}


def test_values_are_read_by_the_same_paths():
    assert value_at(DOCUMENT, "/list/-1") == 2
    with pytest.raises(PatchError):
        value_at(DOCUMENT, "/list/2")
