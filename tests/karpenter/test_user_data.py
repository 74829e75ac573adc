"""MIME and Bottlerocket user data. The MIME verdicts are those of Go's `net/mail` and `mime/multipart`."""

import sys

import pytest

from tests.karpenter.builders import deny, ec2, warn
from tests.support import ENGINE, found, judge, request_for, state_with

HEAD = 'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="b"\n\n'
PART = "--b\nContent-Type: text/x-shellscript\n\nhunter2\n"
FATAL, LOST = deny("ec2-mime", "spec.userData"), warn("ec2-mime-lost", "spec.userData")
WRONG_TYPE, IGNORED = deny("bottlerocket-type", "spec.userData"), warn("bottlerocket-ignored", "spec.userData")

MIME = {
    "blanks after the delimiters": (HEAD + PART.replace("--b", "--b \t") + "--b-- ", []),
    "an epilogue": (HEAD + PART + "--b--\nthe end\n", []),
    "a part without headers": (HEAD + "--b\n\nhunter2\n--b--\n", []),
    "no text at all": (HEAD + "\n", []),
    "only the closing delimiter": (HEAD + "--b--\n", []),
    "a quoted boundary with a slash": ((HEAD + PART + "--b--").replace('"b"', '"//"').replace("--b", "--//"), []),
    "an unquoted boundary with =": (HEAD.replace('"b"', "==b") + "--==b--\n", FATAL),
    "a line of blanks for the empty line": (HEAD.replace("\n\n", "\n \n") + PART + "--b--\n", FATAL),
    "an indented delimiter that continues the header": (HEAD.rstrip() + "\n  --b\n", FATAL),
    "indented headers in a part": (HEAD + "--b\n Content-Type: a/b\n\nhunter2\n--b--\n", FATAL),
    "a script for a header": (HEAD + "--b\nhunter2\n\n--b--\n", FATAL),
    "a longer delimiter": (HEAD + PART + "--bb--\n", FATAL),
    "a space first": (" " + HEAD + PART + "--b--\n", FATAL),
    "a script and no delimiter": (HEAD + "hunter2\n", LOST),
    "a part after the end": (HEAD + PART + "--b--\n" + PART + "--b--\n", LOST),
    "YAML for headers": (HEAD + "--b\nContent-Type: a/b\nkind: hunter2\n\n--b--\n", LOST),
}


@pytest.mark.parametrize("alias", ["al2@latest", "al2023@latest"])
@pytest.mark.parametrize(("text", "expected"), MIME.values(), ids=MIME)
def test_mime(alias, text, expected):
    decision = judge(ec2(alias=alias, userData=text))
    assert found(decision) == expected
    assert "hunter2" not in str(decision.findings)


def bottlerocket(text, **spec):
    return ec2(alias="bottlerocket@latest", userData=f"[settings.kubernetes]\n{text}", **spec)


def disks(**sizes):
    return [{"deviceName": f"/dev/{name}", "ebs": ebs} for name, ebs in sizes.items()]


BOTTLEROCKET = {
    "a boolean for an integer": (bottlerocket("event-qps = true"), WRONG_TYPE),
    "a float for an integer": (bottlerocket("event-qps = 5.0"), WRONG_TYPE),
    "a key in another case": (bottlerocket('Event-QPS = "hunter2"'), WRONG_TYPE),
    "a mistyped key that is also overwritten, once": (bottlerocket('max-pods = "hunter2"'), WRONG_TYPE),
    "a taint that is a string": (bottlerocket('node-taints.a = "hunter2"'), WRONG_TYPE),
    "a quoted key with a dot": (bottlerocket('eviction-hard."memory.available" = "5%"'), []),
    "a key whose type is not judged": (bottlerocket("log-level = []"), []),
    "a key with an underscore": (bottlerocket('max_pods = "hunter2"'), IGNORED),
    "the address of spec.kubelet": (bottlerocket('cluster-dns-ip = "a"', kubelet={"clusterDNS": ["a"]}), []),
    "settings in another case": (ec2(alias="bottlerocket@latest", userData="[Settings.motd]"), []),
    "a data volume from a snapshot": (
        bottlerocket("", blockDeviceMappings=disks(xvda={"volumeSize": "50Gi"}, xvdb={"snapshotID": "snap-1"})),
        [],
    ),
    "an OS volume of 20Gi": (
        bottlerocket("", blockDeviceMappings=disks(xvda={"volumeSize": "20Gi"}, xvdb={"volumeSize": "10Gi"})),
        [],
    ),
}


@pytest.mark.parametrize(("node_class", "expected"), BOTTLEROCKET.values(), ids=BOTTLEROCKET)
def test_bottlerocket(node_class, expected):
    decision = judge(node_class)
    assert found(decision) == expected
    assert "hunter2" not in str(decision.findings)


NEWER_TOML = {
    "an inline table over several lines": ('node-labels = {\n  a = "b"\n}', "warn"),
    "a last value on its own line": ('node-labels = { a = "b"\r\n}', "warn"),
    "a comment in an inline table": ('node-labels = { # ours\n a = "b" }', "warn"),
    "a comma at the end of an inline table": ('node-labels = { a = "b", }', "warn"),
    "the escape for escape": ('motd = "\\e[1m"', "warn"),
    "a two-digit escape": ('motd = "\\x41"', "warn"),
    "an inline table that never closes": ('node-labels = { a = "b"\nc = 1\n', "deny"),
    "a template": ("node-labels = {{ labels }}", "deny"),
    "an escape of no version": ('motd = "\\xyz"', "deny"),
}


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="tomllib reads TOML 1.1 itself")
@pytest.mark.parametrize(("text", "severity"), NEWER_TOML.values(), ids=NEWER_TOML)
def test_toml_that_only_newer_providers_read_is_not_denied(text, severity):
    assert found(judge(bottlerocket(text))) == [(severity, "nodeclass.ec2-user-data", "spec.userData")]


VARIABLES = {
    "a placeholder for a whole part is not denied": (ec2(userData=HEAD + "--b\n${PART}\n--b--\n"), []),
    "nor is one for a line of settings": (bottlerocket("event-qps = 5\n${MORE}\n"), []),
    "a script with a shell variable is still judged": (ec2(userData=HEAD + PART + "echo ${HOME}\n"), FATAL),
    "so are the settings beside a placeholder": (bottlerocket('a = "${A}"\nevent-qps = "5"'), WRONG_TYPE),
    "a placeholder for a number is not denied": (bottlerocket("event-qps = ${QPS}"), []),
    "nor is one for the whole text": (ec2(alias="bottlerocket@latest", userData="${SETTINGS}"), []),
}


@pytest.mark.parametrize(("node_class", "expected"), VARIABLES.values(), ids=VARIABLES)
def test_variables(node_class, expected):
    assert found(judge(node_class)) == expected


def test_only_admission_gives_up_on_a_huge_text():
    huge = bottlerocket('event-qps = "5"\n' + "#" * 200_000)
    assert found(judge(huge)) == WRONG_TYPE
    assert "nodeclass.bottlerocket-type" in dict(ENGINE.validate(request_for(huge), state_with([])).unchecked)


@pytest.mark.parametrize("content", ["apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n", "spec:\n  a: b\n"])
def test_the_empty_line_is_advised_before_the_content(content):
    headers = HEAD + "--b\nContent-Type: application/node.eks.aws\n"
    (finding,) = judge(ec2(userData=f"{headers}{content}--b--\n")).findings
    assert "put an empty line before line 6" in finding.message
    assert found(judge(ec2(userData=f"{headers}\n{content}--b--\n"))) == []
