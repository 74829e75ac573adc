"""The reader against the real kubectl, and `check` at the end of real pipelines."""

import json
import random
import subprocess
import sys

import pytest

from webhook.cli.errors import CommandError
from webhook.cli.inputs.reading import read_paths

HEAD = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: thing, labels: {read: it}}\n"
AS_JSON = (
    '{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a", "labels": {"read": "it"}}, "spec": %s}'
)
SCALARS = """
    y n Y N yes No ON off oN yEs true True TRUE tRUE ~ null Null NULL nULL
    1e3 1E3 1.0 1. .5 -.5 +.5 1.5e3 1e-3 1e+3 1e21 1e999 0.1 -0 0.0 +1 -1 1_000 1__0 _1 1_ ._5 .5_0 1_0.5
    0o17 0O17 017 08 09.5 -017 0x1F 0X1f -0x1F 0x 0xG 0b11 -0b11 0b2 0_7 00 1:30 190:20:30 2026-01-02
    2026-01-02T03:04:05Z
    9223372036854775807 -9223372036854775808 1234567890123456789012345 = << 1.2.3 500m 1Gi 1e 1e3e . +. +inf NaN １２
"""  # noqa: RUF001
TAGGED = ["!!str 1", "!!int '1'", "!!float 1", "!!bool 'y'", "!!null ''", "!!binary aGk=", "!own 1", "! 1", "'y'", ""]


def thing(spec):
    return f"{HEAD}spec:\n{spec}\n"


def listing(scalars):
    return thing("\n".join(f"- {scalar}" for scalar in scalars))


def almost_numbers():
    generator = random.Random(1)
    texts = ("".join(generator.choices("001789_.+-exob", k=generator.randint(2, 6))) for _ in range(5000))
    return [text for text in texts if "--" not in text]


ACCEPTED = {
    "scalars": listing([*SCALARS.split(), *TAGGED]),
    "almost numbers": listing(almost_numbers()),
    "keys": thing("  {1: a, on: b, n: c, 0x10: d, 1.50: e, 3.14159265358979: f, 2026-01-02: g, 1e3: h, '<<': i}"),
    "repeated keys": thing("  a: {b: 1}\n  a: {c: 2}"),
    "anchors": thing("  [&x 1, *x, &x {a: 1}, *x, &k key, {*k : 1}]"),
    "merges": thing("- &x {a: 1, b: 1}\n- {a: 2, <<: *x, b: 2}\n- <<: [{a: 3}, *x]"),
    "block text": thing("  a: |\n    1\n    2\n  b: >-\n    y\n  c: one\n    two"),
    "empty documents": f"---\n# nothing\n---\n{HEAD}---\n--- # again\n{HEAD}...\n",
    "crlf": thing("  a: |\n    1\n    2").replace("\n", "\r\n"),
    "byte-order mark": thing("  a: é").encode("utf-8-sig"),
    "joined files": f"\ufeff{HEAD}---\n\ufeff# comment\n{HEAD}",
    "utf-16": thing("  a: é").replace("\n", "\r\n").encode("utf-16"),
    "latin-1": thing("  a: é # ü").encode("latin-1"),
    "json": AS_JSON % r'{"a": [1.0, 1e3, 0.5, "\ud83d\ude00", "\ud83d", "\/"], "b": 1, "b": 2}',
    "json stream": AS_JSON % 1 + AS_JSON % 2 + "\n" + AS_JSON % 3,
    "json documents": AS_JSON % 1 + "\n---\n" + AS_JSON % 2,
    "separator with a comment": f"{HEAD}---#two\n{HEAD}",
    "no final newline": thing("  a: >\n    text").rstrip(),
    "json with a trailing comma": AS_JSON % "[1,]",
    "items of any kind": '{"apiVersion": "v1", "kind": "list", "items": [' + AS_JSON % 1 + "]}",
    "list": '{"apiVersion": "v1", "kind": "List", "items": [' + AS_JSON % 1 + "]}",
}
REFUSED = {
    "infinity": listing([".inf"]),
    "null key": thing("  ~: 1"),
    "template": thing("  name: {{ .Values.name }}"),
    "tab": thing("\ta: 1"),
    "wrong tag": listing(["!!int a"]),
    "recursive alias": listing(["&x [*x]"]),
    "anchor of another document": listing(["&x 1"]) + "---\n" + listing(["*x"]),
    "no kind": HEAD.replace("kind", "Kind"),
    "array": f"[{AS_JSON % 1}]",
}


def saved(folder, content):
    path = folder / "input.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def go_number(text):
    """Go writes a float below 1e21 without an exponent."""
    return int(text) if -(2**63) <= int(text) < 2**63 else float(text)


def as_text(documents):
    """Python holds 1, 1.0 and True to be equal, but their texts differ."""
    return json.dumps(documents, indent=0, sort_keys=True).splitlines()


def read_by_kubectl(plane, path):
    return plane.kubectl(
        "label", "--local", "--overwrite", "-f", path, "-o", "jsonpath={@}{'\\n'}", "read=it", check=False
    )


@pytest.mark.parametrize("name", ACCEPTED)
def test_documents_are_those_that_kubectl_would_send(bare_plane, tmp_path, name):
    path = saved(tmp_path, ACCEPTED[name])
    ours = [source.document for source in read_paths([path])]
    minor = json.loads(bare_plane.kubectl("version", "--client", "-o", "json").stdout)["clientVersion"]["minor"]
    if name in ("json documents", "json with a trailing comma") and int(minor.rstrip("+")) < 33:
        # Earlier ones do not fall back on YAML by themselves when what starts as JSON is not JSON.
        path = saved(tmp_path, f"---\n{ACCEPTED[name]}")
    done = read_by_kubectl(bare_plane, path)
    assert done.returncode == 0, done.stderr
    theirs = [json.loads(line, parse_int=go_number) for line in done.stdout.splitlines()]
    assert as_text(ours) == as_text(theirs)


@pytest.mark.parametrize("name", REFUSED)
def test_what_kubectl_refuses_is_refused(bare_plane, tmp_path, name):
    path = saved(tmp_path, REFUSED[name])
    assert read_by_kubectl(bare_plane, path).returncode != 0
    with pytest.raises(CommandError):
        read_paths([path])


SPINE = """\
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: %s}
spec: {tier: 2, members: [{type: HyperNode, selector: {exactMatch: {name: prod-spine}}}]}
"""


def denials_of(rendered):
    command = [sys.executable, "-m", "webhook", "check", "-", "-o", "json"]
    [result] = json.loads(subprocess.run(command, input=rendered, text=True, capture_output=True).stdout)["results"]
    return [finding["rule"] for finding in result["findings"] if finding["severity"] == "deny"]


def test_kustomize_build_into_check(bare_plane, tmp_path):
    (tmp_path / "kustomization.yaml").write_text("namePrefix: prod-\nresources: [input.yaml]\n")
    assert denials_of(saved(tmp_path, SPINE % "spine").read_text()) == []
    assert denials_of(bare_plane.kubectl("kustomize", tmp_path).stdout) == ["hypernode.cycle"]


def test_helm_template_into_check(tool, bare_plane, tmp_path):
    (tmp_path / "Chart.yaml").write_text("apiVersion: v2\nname: spine\nversion: 1.0.0\n")
    (tmp_path / "templates").mkdir()
    saved(tmp_path / "templates", SPINE % "{{ .Release.Name }}-spine")
    command = [tool("helm"), "template", "prod", tmp_path, "--kubeconfig", bare_plane.kubeconfig]
    assert denials_of(subprocess.run(command, text=True, capture_output=True, check=True).stdout) == ["hypernode.cycle"]
    with pytest.raises(CommandError, match=r"input\.yaml:3: .*unrendered template"):
        read_paths([tmp_path])
