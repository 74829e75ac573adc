"""What lets a team start with usher on a cluster that is not clean, as the command line shows it."""

import json

import pytest

from tests.cli.shelves import shelf

LATER, EARLIER = "2999-01-01", "2001-01-01"
OVERRIDE = "kube-usher/override"


def excepting(write, **fields):
    return "--config", write("usher.yaml", {"exceptions": [{"rules": ["shelf.e*"], "reason": "moving", **fields}]})


EXCEPTIONS = {
    "every object": ({}, ["warn"]),
    "off": ({"mode": "off"}, []),
    "its namespace and name": ({"namespaces": ["team-*"], "names": ["a"], "until": LATER}, ["warn"]),
    "another namespace": ({"namespaces": ["shop"]}, ["deny"]),
    "another name": ({"names": ["b*"]}, ["deny"]),
    "expired": ({"until": EARLIER}, ["deny"]),
}


@pytest.mark.parametrize("name", EXCEPTIONS)
@pytest.mark.parametrize("command", [["check"], ["audit", "--state"]], ids=["check", "audit"])
def test_check_and_audit_honour_exceptions_alike(findings, write, name, command):
    fields, severities = EXCEPTIONS[name]
    found = findings(*command, write("in.yaml", shelf("a", namespace="team-1")), *excepting(write, **fields))
    assert found == {"a": [(severity, "shelf.empty") for severity in severities]}


@pytest.mark.parametrize(
    ("options", "unchecked"), [([], ["shelf.empty"]), (["-n", "lab"], [])], ids=["assumed", "given"]
)
def test_an_exception_for_a_namespace_that_is_only_assumed_hides_nothing(results, write, options, unchecked):
    exception = excepting(write, namespaces=["lab"], mode="off")
    [result] = results("check", write("in.yaml", shelf("a")), *exception, *options)
    assert result["findings"] == []
    assert [each["rule"] for each in result["unchecked"] if "assumed" in each["reason"]] == unchecked


def test_a_lowered_denial_says_so(usher, write):
    file = write("in.yaml", shelf("a"))
    assert 'would be denied, but an exception applies: "moving"' in usher("check", file, *excepting(write)).stdout
    assert "would be denied" in usher("check", file, "--config", write("usher.yaml", "rules: {'*': warn}")).stdout


@pytest.mark.parametrize("output", ["text", "json", "sarif", "junit", "github"])
def test_only_the_audit_reports_an_expired_exception(usher, write, output):
    file = write("in.yaml", shelf("a", "x"))
    expired = *excepting(write, until=EARLIER), "-o", output
    assert EARLIER not in usher("check", file, *expired).stdout
    done = usher("audit", "--state", file, *expired)
    assert (done.exit_code, EARLIER in done.stdout, "moving" in done.stdout) == (0, True, True)
    assert usher("audit", "--state", file, *expired, "--fail-on", "warn").exit_code == 1
    assert "moving" not in usher("audit", "--state", file, *excepting(write, until=LATER), "-o", output).stdout


def test_the_audit_reports_an_override_that_lowers_nothing(findings, write):
    annotations = {OVERRIDE: "shelf.empty"}
    file = write("in.yaml", shelf("needed", annotations=annotations), shelf("left", "x", annotations=annotations))
    assert findings("audit", "--state", file) == {
        "needed": [("warn", "shelf.empty")],
        "left": [("warn", "object.override")],
    }


@pytest.fixture
def crowd(write):
    floating = [shelf(f"floating-{i}", f"book-{i}", standsOn="gone") for i in range(40)]
    return write("state.yaml", *floating, *(shelf(f"empty-{i}") for i in range(30)), shelf("loud", "x", complaint="no"))


def test_text_puts_denials_first_and_groups_the_findings_of_a_rule(usher, crowd):
    lines = usher("audit", "--state", crowd).stdout.splitlines()
    headings = [line.split()[1:4:2] for line in lines if line.startswith("state.yaml")]
    assert headings == [
        *(["deny", f"default/empty-{i}"] for i in range(3)),
        ["deny", "default/loud"],
        *(["warn", f"default/floating-{i}"] for i in range(3)),
    ]
    assert lines[6] == "... and 27 more of shelf.empty: 30 findings on 30 objects in all; --verbose shows each"
    assert lines[-1] == "71 objects judged: 31 denied, 40 with warnings"


def test_verbose_and_json_shorten_nothing(usher, results, crowd):
    assert usher("audit", "--state", crowd, "--verbose").stdout.count("[shelf.") == 71
    assert sum(len(each["findings"]) for each in results("audit", "--state", crowd)) == 71


@pytest.mark.parametrize("command", [["check", "state.yaml"], ["audit"]], ids=["check", "audit"])
def test_rule_filters_the_findings_and_the_exit_status(usher, crowd, command):
    done = usher(*command, "--state", crowd, "--rule", "shelf.fl*", "-o", "json")
    rules = {finding["rule"] for result in json.loads(done.stdout)["results"] for finding in result["findings"]}
    assert (done.exit_code, rules) == (0, {"shelf.floating"})
    misspelt = usher(*command, "--state", crowd, "--rule", "shelf.emty")
    assert (misspelt.exit_code, 'did you mean "shelf.empty"' in misspelt.stderr) == (2, True)


def test_deletions_are_named_and_not_counted_as_clean(usher, write):
    kept = shelf("kept", "k")
    done = usher("check", write("in.yaml", kept), "--base", write("base.yaml", kept, shelf("a", "x"), shelf("b", "w")))
    assert done.stdout == "3 objects judged: 1 clean, 2 deleted (Shelf default/a, Shelf default/b)\n"


def node_class(**spec):
    terms = {key: [{"tags": {"team": "web"}}] for key in ("subnetSelectorTerms", "securityGroupSelectorTerms")}
    spec = {"role": "nodes", "amiSelectorTerms": [{"alias": "al2023@v20250101"}], **terms, **spec}
    return {"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": {"name": "main"}, "spec": spec}


@pytest.mark.parametrize("placeholder", ["${ALIAS}", "${ALIAS:=al2023@latest}", "al2023@${VERSION}"])
def test_a_placeholder_is_not_checked_and_the_rest_is(results, write, placeholder):
    terms = [{"alias": placeholder}]
    [result] = results("check", write("in.yaml", node_class(amiSelectorTerms=terms)))
    assert result["verdict"] != "deny"
    [result] = results("check", write("in.yaml", node_class(amiSelectorTerms=terms, subnetSelectorTerms=[{"id": "x"}])))
    denied = [finding["field"] for finding in result["findings"] if finding["severity"] == "deny"]
    assert denied == ["spec.subnetSelectorTerms[0].id"]


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        pytest.param([], "allow", id="assumed"),
        pytest.param(["-n", "shop"], "allow", id="right"),
        pytest.param(["--namespace", "default"], "deny", id="wrong"),
    ],
)
def test_only_a_namespace_that_was_given_can_lead_to_a_denial(results, write, options, verdict):
    selectors = [{"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "shop", "name": "web"}]
    policy = {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy", "metadata": {"name": "web"}}
    [result] = results("check", write("in.yaml", policy | {"spec": {"resourceSelectors": selectors}}), *options)
    assert result["verdict"] == verdict


def hypernode(name, tier, kind, *members):
    spec = {"tier": tier, "members": [{"type": kind, "selector": {"exactMatch": {"name": each}}} for each in members]}
    return {"apiVersion": "topology.volcano.sh/v1alpha1", "kind": "HyperNode", "metadata": {"name": name}, "spec": spec}


def test_moving_a_rack_in_one_commit_warns_and_the_two_commits_pass(findings, write):
    def commit(name, first, second):
        racks = [hypernode(f"rack-{each}", 1, "Node", f"gpu-{each}") for each in "abc"]
        spines = [
            hypernode(spine, 2, "HyperNode", *(f"rack-{each}" for each in held))
            for spine, held in (("spine-1", first), ("spine-2", second))
        ]
        return write(f"{name}.yaml", *racks, *spines)

    def warned(after, before):
        found = findings("check", after, "--base", before)
        assert not any(severity == "deny" for each in found.values() for severity, _ in each)
        return [name for name, each in found.items() if ("warn", "object.apply-order") in each]

    before, between, after = commit("before", "ab", "c"), commit("between", "a", "c"), commit("after", "a", "cb")
    assert (warned(after, before), warned(between, before), warned(after, between)) == (["spine-2"], [], [])
