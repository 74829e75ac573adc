import json

import pytest

from tests.cli.shelves import shelf

NODE = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1"}}
TAKEN = ("deny", "shelf.taken")


@pytest.mark.parametrize(
    ("documents", "options", "status"),
    [
        pytest.param([shelf("a", "x")], [], 0, id="clean"),
        pytest.param([shelf("a", "x"), shelf("b")], [], 1, id="denial"),
        pytest.param([shelf("a", "x", standsOn="b")], [], 0, id="warning"),
        pytest.param([shelf("a", "x", standsOn="b")], ["--fail-on", "warn"], 1, id="warning that fails"),
        pytest.param([shelf("a", "x")], ["--fail-on", "warn"], 0, id="clean under fail-on"),
        pytest.param([shelf("a", "x", crash=True)], [], 2, id="crash"),
        pytest.param([shelf("a", crash=True)], [], 1, id="crash beside its denial"),
        pytest.param([shelf("a", "x", crash=True), shelf("b")], [], 2, id="crash beside another denial"),
    ],
)
@pytest.mark.parametrize("output", ["text", "json", "sarif", "junit", "github"])
def test_exit_status(usher, write, documents, options, status, output):
    done = usher("check", write("in.yaml", *documents), "--state", write("state.yaml"), "-o", output, *options)
    assert done.exit_code == status


def test_text_gives_the_place_the_rule_the_remedy_and_a_summary(usher, write):
    done = usher(
        "check", write("in.yaml", shelf("a"), shelf("b", "x"), NODE), "--state", write("state.yaml", shelf("c"))
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        "in.yaml:6: deny Shelf default/a [shelf.empty]",
        "    spec.books: add a book",
        "",
        "2 objects judged: 1 denied, 1 clean; no policy judges the other 1",
    ]


def test_json_has_an_entry_for_each_judged_input(results):
    assert results("check", "-", stdin=json.dumps(shelf("a")) + json.dumps(NODE)) == [
        {
            "apiVersion": "example.com/v1",
            "kind": "Shelf",
            "namespace": "default",
            "name": "a",
            "operation": "CREATE",
            "file": "<stdin>",
            "verdict": "deny",
            "findings": [
                {"rule": "shelf.empty", "severity": "deny", "field": "spec.books", "message": "add a book", "line": 1}
            ],
            "facts": {"wood": "oak"},
            "unchecked": [{"rule": "shelf.floating", "reason": "needs the cluster's Shelf objects"}],
            "errors": [],
        }
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_inputs_are_judged_as_the_end_state_in_any_order(findings, write, step):
    inputs = [shelf("top", "x", standsOn="low"), shelf("low", "w"), shelf("old", "z"), shelf("rival", "z")]
    state = write("state.yaml", shelf("old", "x"))
    found = findings("check", write("in.yaml", *inputs[::step]), "--state", state)
    assert found == {"top": [], "low": [], "old": [TAKEN], "rival": [TAKEN]}


def test_an_input_that_the_state_holds_is_an_update_even_without_its_namespace(results, write):
    state = write("state.yaml", shelf("a", namespace="default"), shelf("b", namespace="other"))
    entries = results("check", write("in.yaml", shelf("a"), shelf("b")), "--state", state)
    assert [(entry["operation"], entry["verdict"]) for entry in entries] == [("UPDATE", "warn"), ("CREATE", "deny")]


@pytest.mark.parametrize(
    "metadata", [pytest.param("a", id="text"), pytest.param({"name": "a", "namespace": 2024}, id="numeric namespace")]
)
def test_metadata_of_the_wrong_type_is_not_papered_over(results, write, metadata):
    [entry] = results("check", write("in.yaml", shelf("a", "x") | {"metadata": metadata}))
    assert [finding["rule"] for finding in entry["findings"]] == ["object.field-type"]


def test_deletions_are_judged_in_the_end_state(findings, write):
    low, top = shelf("low", "x"), shelf("top", "w", standsOn="low")
    options = ["--delete", "--state", write("state.yaml", low, top)]
    assert findings("check", write("in.yaml", low), *options) == {"low": [("deny", "shelf.in-use")]}
    assert findings("check", write("in.yaml", low, top), *options) == {"low": [], "top": []}


def test_what_the_inputs_lack_of_the_base_is_deleted(usher, write):
    top = shelf("top", "w", standsOn="low")
    done = usher("check", write("in.yaml", top), "--base", write("base.yaml", shelf("low", "x"), top))
    assert done.stdout.startswith("base.yaml:4: deny deletion of Shelf default/low [shelf.in-use]")


def test_a_base_is_not_complete_state_and_yields_to_the_state(findings, write):
    arguments = ["check", write("in.yaml", shelf("a", standsOn="b")), "--base", write("base.yaml", shelf("a"))]
    assert findings(*arguments) == {"a": [("warn", "shelf.empty")]}
    with_state = findings(*arguments, "--state", write("state.yaml", shelf("a", "x")))
    assert with_state == {"a": [("deny", "shelf.empty"), ("warn", "shelf.floating")]}


def test_each_copy_of_an_object_is_judged_and_the_others_see_the_last(usher, results, write):
    paths = write("1.yaml", shelf("a", "x", complaint="no")), write("2.yaml", shelf("a", "w"), shelf("b", "x"))
    assert [entry["verdict"] for entry in results("check", *paths)] == ["deny", "allow", "allow"]
    assert "Shelf default/a is given 2 times, first at 1.yaml:1" in usher("check", *paths).stderr


def test_what_was_not_checked_is_said_once(usher, write):
    done = usher("check", write("in.yaml", *(shelf(f"s{i}", f"b{i}") for i in range(20))))
    assert done.stderr.count("shelf.floating") == 1
    assert "not checked on 20 objects" in done.stderr


@pytest.mark.parametrize(
    ("documents", "said"),
    [
        pytest.param([shelf("a") | {"kind": "shelf"}], 'did you mean "Shelf"', id="misspelt kind"),
        pytest.param([shelf("a") | {"apiVersion": "exampl.com/v1"}], 'did you mean "example.com"', id="misspelt group"),
        pytest.param([], "no manifests", id="empty"),
        pytest.param([NODE], "(Node)", id="unjudged kind"),
        pytest.param([shelf("a") | {"apiVersion": "example.com/v9"}], "version v9", id="unknown version"),
    ],
)
def test_finding_nothing_to_judge_is_said_aloud(usher, write, documents, said):
    done = usher("check", write("in.yaml", *documents), "-o", "json")
    assert (done.exit_code, json.loads(done.stdout)) == (0, {"results": []})
    assert "nothing to judge" in done.stderr
    assert said in done.stderr


def test_a_bug_in_a_policy_is_named(usher, write):
    done = usher("check", write("in.yaml", shelf("a", "x", crash=True)))
    assert "error: Shelf default/a: shelf.buggy failed with KeyError('oops')" in done.stderr
    assert done.stdout == "1 object judged: 1 without a verdict\n"


def test_the_configuration_sets_modes(findings, write):
    config = write("usher.yaml", "rules: {'*': warn, shelf.complaint: off}")
    found = findings("check", write("in.yaml", shelf("a", complaint="no")), "--config", config)
    assert found == {"a": [("warn", "shelf.empty")]}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        pytest.param(["check", "absent.yaml"], "absent.yaml: No such file", id="absent file"),
        pytest.param(
            ["check", "in.yaml", "--state", "broken.yaml"], "broken.yaml:2: not valid YAML", id="broken state"
        ),
        pytest.param(
            ["check", "in.yaml", "--config", "typo.yaml"],
            'typo.yaml: rules: there is no rule "shelf.emty"; did you',
            id="misspelt rule",
        ),
        pytest.param(
            ["check", "in.yaml", "--config", "two.yaml"],
            "two.yaml:3: the configuration must be one document",
            id="two configurations",
        ),
        pytest.param(["check", "-", "--state", "-"], "only once", id="stdin twice"),
        pytest.param(
            ["check", "in.yaml", "--delete", "--base", "in.yaml"], "exclude each other", id="delete with base"
        ),
        pytest.param(
            ["check", "in.yaml", "--context", "prod"], "only when the cluster is read", id="context without cluster"
        ),
        pytest.param(["check"], "PATH", id="no path"),
        pytest.param(["chek"], 'did you mean "check"', id="misspelt command"),
    ],
)
def test_a_command_that_cannot_do_its_job_says_why(usher, write, arguments, said):
    write("in.yaml", shelf("a", "x"))
    write("broken.yaml", "a: 1\nb: c: d\n")
    write("typo.yaml", "rules: {shelf.emty: warn}")
    write("two.yaml", "previews: true\n---\npreviews: false")
    done = usher(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert said in done.stderr


def test_the_audit_judges_what_is_stored_as_it_is(usher, findings, results, write):
    state = write("state.yaml", shelf("a", "x"), shelf("b", "x"), shelf("c", "w", standsOn="gone"), NODE)
    assert findings("audit", "--state", state) == {"a": [TAKEN], "b": [TAKEN], "c": [("warn", "shelf.floating")]}
    assert results("audit", "--state", state)[0]["facts"] == {"wood": ""}
    assert usher("audit", "--state", state).exit_code == 1
