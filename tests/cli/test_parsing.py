import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from policies.engine.object_rules import MOST_NESTING
from webhook.cli.inputs.parsing import ParseError, parse


def values(text):
    return [parsed.value for parsed in parse(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "[y, n, Y, N, on, off, Yes, NO, yEs, 'y']",
            [True, False, True, False, True, False, True, False, "yEs", "y"],
            id="booleans",
        ),
        pytest.param(
            "[1e3, 1.0, 0o17, 08, 017, 0x1F, 1_000, .5, -0b11]", [1000, 1, 15, 8, 15, 31, 1000, 0.5, -3], id="numbers"
        ),
        pytest.param(
            "[1:30, 2026-01-02, =, 1e999, 1.2.3, 500m, -, .]",
            ["1:30", "2026-01-02", "=", "1e999", "1.2.3", "500m", "-", "."],
            id="strings",
        ),
        pytest.param(
            "[~, null, !!str 1, !!int '2', !!binary aGk=, !custom 3]", [None, None, "1", 2, "hi", "3"], id="tags"
        ),
        pytest.param("{1: a, on: b, 1.50: c}", {"1": "a", "true": "b", "1.5": "c"}, id="keys"),
        pytest.param("a: 1\na: 2", {"a": 2}, id="repeated key"),
        pytest.param("[&x 1, *x, &x [2], *x]", [1, 1, [2], [2]], id="repeated anchor"),
        pytest.param("- &x {a: 1, b: 1}\n- {a: 2, <<: *x, b: 2}", [{"a": 1, "b": 1}, {"a": 1, "b": 2}], id="merge"),
        pytest.param("{<<: [{a: 1}, {a: 2, b: 2}], '<<': 3}", {"a": 1, "b": 2, "<<": 3}, id="merge of a list"),
        pytest.param('{"a": 1.0, "b": "\\ud83d\\ude00\\ud83d"}', {"a": 1, "b": "\U0001f600\ufffd"}, id="json"),
    ],
)
def test_values_are_kubectls(text, expected):
    assert json.dumps(values(text)) == json.dumps([expected])


@pytest.mark.parametrize(
    "text",
    [
        pytest.param('{"a": 1}{"a": 2}', id="json"),
        pytest.param('{"a": 1}\n\n{\n\t"a": 2\n}\n', id="json on lines"),
        pytest.param('{"a": 1}\n---\n{"a": 2}', id="json with a separator"),
        pytest.param("---\n# nothing\n---\na: 1\n---\n---\nnull\n--- # two\na: 2\n...\n", id="empty documents"),
    ],
)
def test_a_stream_gives_each_document_that_holds_something(text):
    assert values(text) == [{"a": 1}, {"a": 2}]


def test_uses_of_an_alias_share_nothing():
    [(first, second)] = values("[&x {a: []}, *x]")
    assert first["a"] is not second["a"]


def bomb(leaf, levels):
    return f"a0: &a0 {leaf}\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(levels))


REFUSED = {
    "indentation": ("a:\n  b: 1\n c: 2\n", 3, "not valid YAML"),
    "tab": ("a:\n\tb: 1\n", 2, "tabs"),
    "later document": ("a: 1\n---\nb: 1\nc: d: e\n", 4, "not valid YAML"),
    "control character": ("é: é\nb: \x01\n", 2, "control characters"),
    "json": ('{\n"a": 1\n"b": 2}', 3, "not valid JSON"),
    "yaml after json": ('{"a": 1}\n---\nb: 1\nc: d: e\n', 4, "not valid YAML"),
    "template value": ("a: 1\nname: {{ .Values.name }}\n", 2, "unrendered template"),
    "template action": ("{{- if .Values.on }}\na: 1\n", 1, "unrendered template"),
    "template block": ("a:\n  b: 1\n  {{ toYaml . }}\n\nc: 1\n", 3, "unrendered template"),
    "template with a suffix": ('a: {{ include "name" . }}-x\n', 1, "unrendered template"),
    "braces in a string": ("a: '{{ b }}'\nc: d: e\n", 2, "not valid YAML"),
    "infinity": ("a: 1\nb: .inf\n", 2, "quotes"),
    "infinity in json": ('{"a": 1e999}', 1, "cannot hold"),
    "markdown fence": ("```yaml\na: 1\n```\n", 1, "Markdown"),
    "no-break space": ("a:\xa01\nb: 2\n", 1, "no-break space"),
    "comment in json": ('{\n// why\n"a": 1, "b": 2 "c"}', 2, "comments"),
    "merge conflict": ("a: 1\n<<<<<<< HEAD\nb: 2\n", 2, "merge conflict"),
    "null key": ("~: 1", 1, "key"),
    "wrong tag": ("a: !!int b", 1, "tag"),
    "merge of a scalar": ("<<: 1", 1, "mapping"),
    "anchor of another document": ("&x a\n---\n*x", 3, "anchor"),
    "recursive alias": ("- &x 1\n- &x [*x]", 2, "anchor"),
    "alias bomb": (bomb("lol", 30), 7, "aliases"),
    "alias bomb of long strings": (bomb("x" * 100_000, 3), 3, "aliases"),
    "deep flow": ("[" * 1_000_000, 1, "nest"),
    "deep block": ("- " * 1_000_000, 1, "nested"),
    "deep json": ('{"a":' * 1_000_000, 1, "nested"),
    "json past the limit": ('{"a":' * (MOST_NESTING + 1) + "1" + "}" * (MOST_NESTING + 1), 1, "nested"),
    "deep through aliases": (f"- &x {'[' * 150}{']' * 150}\n- {'[' * 150}*x{']' * 150}", 1, "nested"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_line(name):
    text, line, reason = REFUSED[name]
    with pytest.raises(ParseError, match=reason) as caught:
        parse(text)
    assert caught.value.line == line


@pytest.mark.parametrize("key", ['"a"', "a"])
def test_nesting_up_to_the_limit_is_read(key):
    assert len(values(f"{{{key}: " * MOST_NESTING + "1" + "}" * MOST_NESTING)) == 1


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)


@given(JSON, st.booleans())
def test_quoted_yaml_and_json_are_read_back_unchanged(value, flow):
    document = {"value": value}
    assert values(yaml.safe_dump(document, default_style='"', default_flow_style=flow)) == [document]
    assert values(json.dumps(document)) == [document]


@given(st.lists(st.sampled_from([*"-:?[]{},\n \t'\"|>#.0a", ": ", "&a ", "*a", "<<", "---", "!!int ", "! ", "1e9"])))
def test_any_text_gives_json_or_a_parse_error(pieces):
    try:
        read = values("".join(pieces))
    except ParseError:
        return
    assert json.loads(json.dumps(read, allow_nan=False)) == read
