import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cli.shelves import shelf

HOSTILE = "\x1b[2J\x9b\x00\n::error::100% <a>&]]> [red]r[0-9](x){1} \ufffe é"
SPELLED = r"\x1b[2J\x9b\x00\n::error::100% <a>&]]> [red]r[0-9](x){1} \ufffe é"


@pytest.fixture
def check(usher, write):
    documents = shelf("a", "x", complaint=HOSTILE), shelf("b", "w", standsOn="gone"), shelf("c", "z")
    file = write("my dir/a,b:c%#.yaml", *documents)
    return lambda *options: usher("check", str(Path(file).absolute()), "--state", write("state.yaml"), *options).stdout


@pytest.mark.parametrize("output", ["text", "json", "sarif", "junit", "github"])
def test_no_control_character_reaches_the_output(usher, write, output):
    document = shelf(HOSTILE, "x", namespace=HOSTILE, complaint=HOSTILE, wood=HOSTILE, crash=True)
    done = usher("check", write("a\x1b\n::b\udcff.yaml", document, document), "-o", output)
    assert done.exit_code == 1
    assert done.output.replace("\n", "").isprintable()
    assert "\n::error::" not in done.output


def test_sarif(check):
    log = json.loads(check("-o", "sarif"))
    [run] = log["runs"]
    denial, warning = run["results"]
    assert log["version"] == "2.1.0"
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [denial["ruleId"], warning["ruleId"]]
    assert (denial["level"], warning["level"]) == ("error", "warning")
    assert denial["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20dir/a%2Cb%3Ac%25%23.yaml"},
        "region": {"startLine": 8},
    }
    assert r"r\[0-9\](x){{1}}" in denial["message"]["text"]


@pytest.mark.parametrize(
    ("arguments", "uri"),
    [
        pytest.param(["check", "-"], "stdin", id="standard input"),
        pytest.param(["check", "-", "--stdin-filename", "prod/a.yaml"], "prod/a.yaml", id="named standard input"),
        pytest.param(["audit", "--state", "snapshot.json"], "snapshot.json", id="snapshot"),
    ],
)
def test_sarif_has_what_github_requires(usher, write, arguments, uri):
    write("snapshot.json", usher("snapshot", "--state", write("state.yaml", shelf("a"))).stdout)
    [run] = json.loads(usher(*arguments, "-o", "sarif", stdin=json.dumps(shelf("a"))).stdout)["runs"]
    [result], [rule] = run["results"], run["tool"]["driver"]["rules"]
    assert result["locations"][0]["physicalLocation"] == {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}
    assert all("no <books>" in rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))


def test_standard_input_is_annotated_only_under_a_name(usher):
    arguments, document = ["check", "-", "-o", "github"], json.dumps(shelf("a"))
    assert usher(*arguments, stdin=document).stdout.startswith("::error title=shelf.empty::Shelf default/a: ")
    assert usher(*arguments, "--stdin-filename", "a.yaml", stdin=document).stdout.startswith("::error file=a.yaml,")


@pytest.mark.parametrize(("fail_on", "warned", "failures"), [("deny", "system-out", "1"), ("warn", "failure", "2")])
def test_junit(check, fail_on, warned, failures):
    [suite] = ElementTree.fromstring(check("-o", "junit", "--fail-on", fail_on))
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("3", failures, "0")
    assert [[child.tag for child in case] for case in suite] == [["failure"], [warned], []]
    assert suite[0][0].get("message") == SPELLED


def test_a_missing_verdict_is_not_a_pass_in_junit_and_sarif(usher, write):
    file = write("in.yaml", shelf("a", "x", crash=True))
    assert ElementTree.fromstring(usher("check", file, "-o", "junit").stdout).find(".//error") is not None
    [invocation] = json.loads(usher("check", file, "-o", "sarif").stdout)["runs"][0]["invocations"]
    assert invocation["executionSuccessful"] is False


def test_github(check):
    denial, warning, _summary = check("-o", "github").splitlines()
    place = "file=my dir/a%2Cb%3Ac%25#.yaml,line=8,title=shelf.complaint"
    assert denial == f"::error {place}::Shelf default/a: spec.complaint: {SPELLED.replace('%', '%25')}"
    assert warning.startswith("::warning file=")
