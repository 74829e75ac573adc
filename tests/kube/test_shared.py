import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.kube import golang, names, quantity
from policies.kube.deployments import Container, command_line


@pytest.mark.parametrize(
    ("text", "nanoseconds"),
    [
        ("0", 0),
        ("-1.5s", -1_500_000_000),
        ("1h1m", 3660 * 10**9),
        (".5ms", 500_000),
        ("5.ns", 5),
        ("", None),
        ("600", None),
        ("1d", None),
        (".s", None),
        ("1s\n", None),
        ("2562048h", None),
    ],
)
def test_duration(text, nanoseconds):
    assert golang.parse_duration(text) == nanoseconds


@pytest.mark.parametrize("text", ["1e999999999", "1e-999999999", "9" * 5000])
def test_a_quantity_past_the_limits_is_refused_as_such(text):
    assert quantity.parse(text) is None
    assert quantity.fault(text) != quantity.fault("8GB")


@pytest.mark.parametrize(
    ("value", "shown"), [("1024Mi", "1Gi"), ("-1500m", "-1.5"), (3, "3"), (0.5, "0.5"), ("0", "0")]
)
def test_a_quantity_is_shown_short(value, shown):
    assert quantity.show(quantity.parse(value)) == shown


ENV = [
    {"name": "A", "value": "first"},
    {"name": "B", "value": "$(A)-$(LATER)"},
    {"name": "LATER", "value": "x"},
    {"name": "SECRET", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}},
    {"name": "DERIVED", "value": "$(SECRET)"},
]


@pytest.mark.parametrize(
    ("argument", "text", "known"),
    [
        ("$(B)", "first-$(LATER)", True),
        ("$$(A) $$ $A $(", "$(A) $ $A $(", True),
        ("$(UNDEFINED)", "$(UNDEFINED)", True),
        ("$(DERIVED)", "$(DERIVED)", False),
        ("$(APP_X)", "$(APP_X)", False),
    ],
)
def test_arguments_are_expanded_as_the_kubelet_does(argument, text, known):
    written = {"command": ["/bin", "-v"], "args": [argument], "env": ENV, "envFrom": [{"prefix": "APP_"}]}
    arguments = command_line(msgspec.convert(written, Container), "c").arguments
    assert [each[:3] for each in arguments] == [("-v", True, "c.command[1]"), (text, known, "c.args[0]")]


def test_variables_that_double_each_other_end_as_unknown():
    env = [{"name": "V0", "value": "x"}, *({"name": f"V{i + 1}", "value": f"$(V{i})$(V{i})"} for i in range(80))]
    assert command_line(msgspec.convert({"env": env}, Container), "c").environment["V80"] is None


@pytest.mark.parametrize(
    ("image", "repository", "tag"),
    [
        ("host:5000/a/b", "host:5000/a/b", ""),
        ("host:5000/b:v1@sha256:00", "host:5000/b", "v1"),
        ("b@sha256:00", "b", ""),
    ],
)
def test_image_parts(image, repository, tag):
    container = Container(image=image)
    assert (container.repository, container.tag) == (repository, tag)


@given(st.text("aZ0-_./ é\n", max_size=4), st.sampled_from([0, 1, 60]))
def test_a_label_value_is_what_the_pattern_of_kubernetes_takes(ends, padding):
    text = ends[:2] + "a" * padding + ends[2:]
    plain = len(text) <= 63 and re.fullmatch("(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?", text) is not None
    assert names.is_label_value(text) == plain
