import json
from pathlib import Path

import pytest

from webhook.cli.errors import CommandError
from webhook.cli.inputs import reading
from webhook.cli.inputs.reading import read_paths

TEXT = """\
# Größe: ☃☃☃☃☃☃☃☃☃☃☃☃☃☃☃☃☃☃☃☃
apiVersion: v1
kind: Node
metadata: {name: first}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: second
  annotations:
    a: short
    a.b/c: é
    odd]key: &shared {inner: 1}
spec:
  members:
  - type: Node
  - type: Node
    selector:
      name: x
  copy: *shared
  on: 1
data:
  app.conf: |
    text
"""


def node(name):
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}}


def names(*paths, **options):
    return [source.document["metadata"]["name"] for source in read_paths(paths, **options)]


SAVED = {
    "clean": TEXT.encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "powershell": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "joined files": TEXT.replace("---\n", "---\n\ufeff").encode("utf-8-sig"),
    "latin-1 comment": TEXT.encode().replace("öß".encode(), "öß".encode("latin-1")),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them_give_the_same_documents_and_lines(write, form):
    first, second = read_paths([write("a.yaml", SAVED[form])])
    assert first.document == node("first")
    assert second.document["metadata"]["annotations"]["a.b/c"] == "é"
    assert (first.line_of(), second.line_of(), second.line_of("spec.members[1].selector")) == (2, 6, 18)


@pytest.mark.parametrize(
    ("field", "line"),
    [
        ("metadata.annotations[a.b/c]", 12),
        ("metadata.annotations[odd]key]", 13),
        ("metadata.annotations[absent]", 10),
        ("spec.members[0]", 16),
        ("spec.members[1].selector.name", 19),
        ("spec.members[1].selector.absent.deeper", 18),
        ("spec.members[7].type", 15),
        ("spec.copy.inner", 20),
        ("spec.true", 21),
        ("data[app.conf]", 23),
        ("data.app.conf", 23),
        ("status", 6),
    ],
)
def test_a_field_is_found_or_else_its_nearest_ancestor(write, field, line):
    assert read_paths([write("a.yaml", TEXT)])[1].line_of(field) == line


def test_items_of_lists_in_a_json_stream_know_their_lines(write):
    stream = json.dumps(node("a")) + "\n" + json.dumps({"kind": "List", "items": [node("b")]}, indent="\t")
    assert [source.line_of("metadata.name") for source in read_paths([write("a.json", stream)])] == [1, 9]


def test_lists_are_unpacked(write):
    typed = {"apiVersion": "v1", "kind": "NodeList", "items": [{"metadata": {"name": "a"}}]}
    nested = {"apiVersion": "v1", "kind": "list", "items": [typed, node("b")]}
    empty = {"apiVersion": "v1", "kind": "List", "items": None}
    no_list = node("c") | {"kind": "AllowList"}
    sources = read_paths([write("a.yaml", nested, empty, no_list)])
    assert [source.document for source in sources] == [node("a"), node("b"), no_list]


def test_what_is_not_a_manifest_in_a_folder_is_passed_over(write):
    write("repo/b/deep.YML", node("b"))
    write("repo/a.yaml", node("a"))
    write("repo/README.md", "apiVersion: [")
    write("repo/.git/hidden.yaml", node("hidden"))
    write("repo/Chart.yaml", {"apiVersion": "v2", "name": "chart"})
    write("repo/patch.yaml", [{"op": "add", "path": "/kind"}])
    write("repo/tsconfig.json", '{"a": 1 /* comment */,\n"b": "c" "d"}')
    write("repo/values.yaml", {"kind": "small"})
    assert names("repo") == ["a", "b"]


def test_a_file_that_is_reached_twice_is_read_once(write):
    write("mount/..2027_01_15/a.yaml", node("a"))
    Path("mount/..data").symlink_to("..2027_01_15")
    Path("mount/a.yaml").symlink_to("..data/a.yaml")
    Path("mount/loop").symlink_to(".")
    assert names("mount", "mount/a.yaml", "mount") == ["a"]


@pytest.mark.parametrize(
    ("text", "path", "error"),
    [
        pytest.param("replicas: 3", "in/a.yaml", "in/a.yaml:1: .*no apiVersion and no kind", id="values"),
        pytest.param("- a", "in/a.yaml", "in/a.yaml:1: not a manifest", id="list"),
        pytest.param(
            "\napiversion: v1\nkind: Node\nmetadata: {}", "in", "in/a.yaml:2: .*no apiVersion", id="misspelt key"
        ),
        pytest.param("kind: List\nitems:\n- 3", "in", "in/a.yaml:3: not a manifest", id="item"),
        pytest.param("apiVersion: v1\nkind: {{ .kind }}", "in", "in/a.yaml:2: .*template", id="template"),
        pytest.param("", "absent.yaml", "absent.yaml: No such file", id="absent"),
    ],
)
def test_what_should_be_a_manifest_and_is_not_is_an_error(write, text, path, error):
    write("in/a.yaml", text)
    with pytest.raises(CommandError, match=error):
        read_paths([path])


def test_a_dangling_link_is_an_error(write):
    Path("gone.yaml").symlink_to("nowhere")
    with pytest.raises(CommandError, match=r"gone\.yaml"):
        read_paths(["."])


def test_a_huge_file_is_refused(write):
    with Path(write("huge.yaml")).open("wb") as file:
        file.truncate(reading.MOST_BYTES + 1)
    with pytest.raises(CommandError, match=r"huge\.yaml: larger than"):
        read_paths(["huge.yaml"])


def test_an_endless_stream_is_refused(usher, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 100)
    assert "<stdin>: larger than" in usher("check", "-", stdin="#" * 101).stderr
