import pytest

from policies.kube import goflag
from policies.kube.deployments import Argument


def parse(*texts):
    arguments = [Argument(text, "$(" not in text, str(i)) for i, text in enumerate(texts)]
    return goflag.parse(arguments, {"name": True, "on": False})


def values(parsed):
    return [(flag.name, flag.value) for flag in parsed.flags]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        pytest.param(
            ["--name=a=b", "-name=", "--name", "c", "-name", "--on"], ["a=b", "", "c", "--on"], id="every form"
        ),
        pytest.param(["--on", "--on=false"], ["true", "false"], id="switches"),
        pytest.param(["--name", "--", "--on"], ["--", "true"], id="two dashes as a value"),
        pytest.param(["--other", "a", "--other", "--on", "--other"], ["a", "true", "true", "true"], id="unknown flags"),
        pytest.param(["--name=$(X)", "--name", "$(X)", "--on"], [None, None, "true"], id="variables"),
    ],
)
def test_values(texts, expected):
    parsed = parse(*texts)
    assert [flag.value for flag in parsed.flags] == expected
    assert parsed == goflag.ParsedFlags(parsed.flags, [])


@pytest.mark.parametrize("stop", ["true", "--", "-", ""])
def test_parsing_stops_at_what_is_no_flag(stop):
    parsed = parse("--on", stop, "--name=a")
    assert values(parsed) == [("on", "true")]
    assert [argument.text for argument in parsed.rest] == [stop, "--name=a"]


@pytest.mark.parametrize("text", ["---name", "-=a", "--=a"])
def test_malformed_flag(text):
    parsed = parse(text, "--on")
    assert [argument.text for argument in parsed.malformed] == [text]
    assert values(parsed) == [("on", "true")]


def test_value_missing_at_the_end():
    assert parse("--on", "--name").valueless.name == "name"


@pytest.mark.parametrize("text", ["$(EXTRA)", "--$(NAME)=a"])
def test_hidden_argument_could_be_any_flag(text):
    parsed = parse("--on", text, "--name=a")
    assert parsed.is_open
    assert values(parsed) == [("on", "true")]


def test_integers_are_go_literals():
    assert all(map(goflag.is_integer, ["0", "-5", "+1_000", "0x1F", "0o17", "017", "0b1"]))
    assert not any(map(goflag.is_integer, ["", "1.5", "1e3", "08", "1_", " 1", "0x"]))
