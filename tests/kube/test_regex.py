import itertools

import pytest
import re2
from hypothesis import example, given, settings
from hypothesis import strategies as st

from policies.kube.regex import Pattern, PatternError, PatternTooLargeError
from tests.support import vectors

NAMES = sorted("".join(letters) for size in range(1, 5) for letters in itertools.product("ab1-", repeat=size))
ATOMS = [
    *("a", "b", "1", "-", "ab", "b-1", "A", ".", r"\-", r"\.", r"\d", r"\W", r"\s", r"\n", r"\x61", r"\x{62}", r"\141"),
    *("[ab]", "[^a]", "[]|a]", "[(]", "[[:digit:]]", "[+-[:alpha:]", r"[\]a]", r"\pL", r"\P{L}", r"\Qa|\E", r"\Q\E"),
    *("^", "$", r"\A", r"\z", r"\b", r"\B", r"\$", r"\\", "(?i)", "(?s)", "(?m)", "(?-m)", "{", "{,1}", "|"),
]
_repeats = st.sampled_from(["", "", "", "", "*", "+", "?", "*?", "{0}", "{2}", "{0,2}"])


def _sequences(atoms):
    return st.lists(st.tuples(atoms, _repeats).map("".join), max_size=4).map("".join)


_groups = st.builds("({}{})".format, st.sampled_from(["", "?:", "?i:", "?P<n>"]), _sequences(st.sampled_from(ATOMS)))
patterns = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "^", "^", r"\A"]),
    _sequences(st.sampled_from(ATOMS[:6]) | st.sampled_from(ATOMS) | _groups),
    st.sampled_from(["", "$"]),
)


@pytest.mark.parametrize("row", vectors("regex"), ids=lambda row: repr(row["pattern"]))
def test_agrees_with_go(row):
    if not row["valid"]:
        with pytest.raises(PatternError):
            Pattern(row["pattern"])
        return
    pattern = Pattern(row["pattern"])
    assert [name for name in row["subjects"] if pattern.matches(name)] == row["matches"]
    assert pattern.filter(row["subjects"] * 10) == row["matches"] * 10


@pytest.mark.parametrize("text", [r"\\C", r"\Q\C\E"])
def test_a_backslash_before_c_is_not_always_the_escape_that_go_lacks(text):
    assert Pattern(text).matches(r"\C")


def test_a_huge_program_is_not_called_invalid():
    with pytest.raises(PatternTooLargeError):
        Pattern("[a-z]{1000}" * 300)


@pytest.mark.parametrize(
    ("text", "candidates"),
    [("^ab1[ab]$", ["ab1a", "ab1b"]), ("^ab-", ["ab-", "ab--", "ab-1", "ab-a", "ab-b"]), ("^(aaab|aab)$", None)],
)
def test_an_anchored_pattern_has_narrow_bounds(text, candidates):
    low, high = Pattern(text).bounds
    assert [name for name in NAMES if low <= name <= high] == (candidates or ["aaab", "aab"])


def test_literals_leave_out_what_is_optional():
    assert Pattern(r"gpus?-(a|b)-rack\.7[0-9]+x*").literals == ["-rack.7", "gpu", "-"]


@settings(max_examples=600)
@given(patterns)
@example("^a|b")
@example("^(?i)*a")
@example("^*a")
@example(r"^a\Bb$")
@example(r"^b\b.$")
@example(r"^a\$")
@example("a[^a]b")
@example(r"1\z")
@example("(?-m)^a")
def test_no_short_cut_changes_what_matches(text):
    options = re2.Options()
    options.log_errors = False
    try:
        plain = re2.compile(text, options)
    except re2.error:
        with pytest.raises(PatternError):
            Pattern(text)
        return
    expected = [name for name in NAMES if plain.search(name)]
    pattern = Pattern(text)
    assert pattern.filter(NAMES) == expected
    assert sorted({name for part in pattern.alternatives() for name in part.filter(NAMES)}) == expected
    assert all(literal in name for literal in pattern.literals for name in expected)
    if pattern.bounds:
        assert all(pattern.bounds[0] <= name <= pattern.bounds[1] for name in expected)
    assert all(name.startswith(pattern.prefix) for name in expected)
