import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.kube import pflag
from tests.support import vectors


def controllers(arguments):
    """The list of a program whose only flag is `--controllers`, or None if it would exit."""
    flags = [word for word in pflag.words(arguments, ()) if word.dashes]
    if any((flag.dashes, flag.name) != ("--", "controllers") or flag.value is None for flag in flags):
        return None
    records = [pflag.string_slice(flag.value) for flag in flags]
    if None in records:
        return None
    return [item for record in records for item in record.items] if records else ["*"]


@pytest.mark.parametrize("row", vectors("string-slice-flag"), ids=lambda row: repr(row["args"]))
def test_agrees_with_pflag(row):
    assert controllers(row["args"]) == (row["items"] if row["valid"] else None)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        pytest.param(["--on", "--a=1"], [("--", "on", None), ("--", "a", "1")], id="switch"),
        pytest.param(["--on=false", "x"], [("--", "on", "false"), ("", "", "x")], id="switch with a value"),
        pytest.param(["--b", "--a=1"], [("--", "b", "--a=1")], id="flag as a value"),
        pytest.param(["--b", "--", "--a=1"], [("--", "b", "--"), ("--", "a", "1")], id="two dashes as a value"),
        pytest.param(["--a_b=c_d=e"], [("--", "a-b", "c_d=e")], id="underscores"),
        pytest.param(["-v", "--a=1"], [("-", "v", "--a=1")], id="letter"),
        pytest.param(["-v4", "--a=1"], [("-", "v4", None), ("--", "a", "1")], id="letter with its value"),
        pytest.param(["-", "--", "--a", "--"], [("", "", "-"), ("", "", "--a"), ("", "", "--")], id="positional"),
    ],
)
def test_only_a_flag_that_waits_for_a_value_takes_the_next_argument(arguments, expected):
    assert [word[:3] for word in pflag.words(arguments, ["on"])] == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        pytest.param("\n", None, id="newline"),
        pytest.param("\r\n", None, id="CRLF"),
        pytest.param('a, "b"', None, id="quote after a space"),
        pytest.param('"a"b', None, id="text after a quote"),
        pytest.param("\n\na,b\r\n", (["a", "b"], ""), id="blank lines first"),
        pytest.param("a\r", (["a"], ""), id="final CR"),
        pytest.param("a\rb", (["a\rb"], ""), id="inner CR"),
        pytest.param('"a\nb",c\nd"', (["a\nb", "c"], 'd"'), id="newline in quotes"),
    ],
)
def test_line_ends_and_quotes(value, expected):
    assert pflag.string_slice(value) == expected


@given(st.lists(st.text('ab ,"\n', max_size=4), min_size=1), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
def test_reads_what_a_csv_writer_wrote(items, quoting):
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerow(items)
    assert pflag.string_slice(text.getvalue()) == (items, "")
