import itertools

import pytest
import re2
from hypothesis import example, given, settings
from hypothesis import strategies as st

from policies.kube.regex import Pattern, PatternError, PatternTooLargeError
from policies.kube.regex_literals import marked, plain_prefix, required_literals
from tests.support import vectors

NAMES = sorted("".join(letters) for size in range(1, 5) for letters in itertools.product("ab1-", repeat=size))
ATOMS = [
    *("a", "b", "1", "-", "ab", "b-1", "A", ".", r"\-", r"\.", r"\d", r"\W", r"\s", r"\n", r"\x61", r"\x{62}", r"\141"),
    *(
        "[a-b1]",
        "[b]",
        "[ab]",
        "[^a]",
        "[]|a]",
        "[(]",
        "[[:digit:]]",
        "[+-[:alpha:]",
        r"[\]a]",
        r"\pL",
        r"\P{L}",
        r"\Qa|\E",
        r"\Q\E",
    ),
    *("^", "$", r"\A", r"\z", r"\b", r"\B", r"\$", r"\\", "(?i)", "(?s)", "(?m)", "(?-m)", "{", "{,1}", "|"),
]
_repeats = st.sampled_from(["", "", "", "", "*", "+", "?", "*?", "{0}", "{1}", "{2}", "{0,2}"])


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


def test_a_wide_octal_escape_is_valid_beside_a_unicode_class():
    assert Pattern(r"\pL\777?").matches("a")


def test_only_the_name_of_a_group_must_be_ascii():
    assert Pattern("(?P<name>é|a)").matches("a")
    with pytest.raises(PatternError):
        Pattern("(?P<é>a)")


def test_a_huge_program_is_not_called_invalid():
    with pytest.raises(PatternTooLargeError):
        Pattern("[a-z]{1000}" * 300)


LITERALS = {
    "optional parts are left out": (r"gpus?-(ab)*-rack\.7[0-9]+x*", [["-rack.7", "gpu", "-"]]),
    "case is ignored": ("(?i)^GPU-r0001-", [["^gpu-r0001-"]]),
    "groups are spelt out": ("^(gpu|cpu)-r(0001)-", [["^gpu-r0001-"], ["^cpu-r0001-"]]),
    "a small class is spelt out": ("^n[12]$", [["^n1$"], ["^n2$"]]),
    "one side could match anything": ("a|.", [[]]),
}


@pytest.mark.parametrize(("text", "branches"), LITERALS.values(), ids=LITERALS)
def test_the_text_that_a_match_must_contain(text, branches):
    assert required_literals(text) == branches


def test_a_unicode_class_may_have_any_of_the_names_that_go_knows():
    """The vectors hold the printable ASCII characters that each class took in Go 1.26.3."""
    characters = [chr(code) for code in range(32, 127)]
    for row in vectors("regex-classes"):
        if row["valid"]:
            assert "".join(Pattern(row["pattern"]).filter(characters)) == row["takes"], row["pattern"]
        else:
            with pytest.raises(PatternError):
                Pattern(row["pattern"])


def test_a_script_whose_name_has_two_words_is_valid_as_before_go_1_25():
    assert not Pattern(r"\p{Old_Italic}").matches("a")


@settings(max_examples=600)
@given(patterns)
@example("^a|b")
@example("^(?i)*a")
@example("^*a")
@example("^ab(?i)*")
@example("(^)^a$$")
@example("^(a|b)+1$")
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
    branches = required_literals(pattern.text)
    for name in expected:
        assert any(all(literal in marked(name) for literal in literals) for literals in branches)
        assert name.startswith(plain_prefix(pattern.text))
