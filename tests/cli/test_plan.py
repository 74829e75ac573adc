import json

import pytest

from policies.engine.manifest import Manifest
from tests.engine import deliveries
from tests.engine.deliveries import DEPOTS_TODAY, delivery, depot
from tests.support import ENGINE
from webhook.cli.inputs import loading
from webhook.cli.inputs.edits import apply_edits, parse_edits

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
STATE = [*DEPOTS_TODAY, delivery("north"), delivery("south", "parcels")]
NORTH = ["n1", "n2", "n3"]


@pytest.fixture
def plan(usher, write, monkeypatch):
    monkeypatch.setattr(loading, "FAMILIES", [*loading.FAMILIES, deliveries.FAMILY])
    return lambda *arguments, state=STATE: usher("plan", *arguments, "--state", write("state.yaml", *state))


def after(done):
    return {effect["name"]: effect["after"] for effect in json.loads(done.stdout)["effects"]}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        pytest.param("--label depot/n1 zone=south", {"mail": ["n2", "n3"], "parcels": ["n1", "s1"]}, id="a label"),
        pytest.param("--label depots/n[12] zone-", {"mail": ["n3"]}, id="a removed label, by glob"),
        pytest.param("--label depot/n1 zone=x --label depot/n1 zone=north", {}, id="the later edit wins"),
        pytest.param("--label depot/* other-", {}, id="a label that is not there"),
        pytest.param("--remove Depot.post.example/s1", {"parcels": []}, id="a removal"),
        pytest.param("--remove delivery/mail", {"mail": []}, id="the only namespace that has it"),
        pytest.param("--remove delivery/*/*", {"mail": [], "parcels": []}, id="every namespace"),
        pytest.param("--label depot/s1 zone=north --remove depot/s1", {"parcels": []}, id="a removal wins"),
    ],
)
def test_an_edit_needs_no_file(plan, arguments, expected):
    done = plan(*arguments.split(), "-o", "json")
    assert (done.exit_code, after(done)) == (0, expected)


def test_a_label_that_someone_else_set_is_removed_too(plan):
    stored = depot("s1", "south")
    last_applied = json.dumps(stored | {"metadata": {"name": "s1"}})
    stored["metadata"] |= {"uid": "u", "annotations": {LAST_APPLIED: last_applied}}
    assert after(plan("--label", "depot/s1", "zone-", "-o", "json", state=[*STATE, stored])) == {"parcels": []}


def test_an_edit_applies_on_top_of_the_manifests(plan, write):
    done = plan(write("in.yaml", depot("w1", "west")), "--label", "depot/w1", "zone=north", "-o", "json")
    assert after(done) == {"mail": [*NORTH, "w1"]}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        pytest.param("--remove depot/n11", 'did you mean "n1"', id="no such name"),
        pytest.param("--remove depot/x*", 'no Depot "x*"', id="a glob that matches nothing"),
        pytest.param("--remove depo/n1", 'no kind "depo"', id="no such kind"),
        pytest.param("--remove node/a", 'no Node "a"', id="a kind without objects"),
        pytest.param("--remove n1", "KIND/NAME", id="no kind"),
        pytest.param("--label depot/n1 zone", "KEY=VALUE", id="no value"),
        pytest.param("--label depot/n1 a/b/c=d", "not a valid key", id="a bad key"),
        pytest.param("--label depot/n1 a=b/c", "not a valid value", id="a bad value"),
        pytest.param("--taint depot/n1 a=b", ":EFFECT", id="no effect"),
        pytest.param("--taint depot/n1 a:NoShedule", 'did you mean "NoSchedule"', id="a misspelt effect"),
        pytest.param("--taint depot/n1 a:NoSchedule", "has no taints", id="a kind without taints"),
        pytest.param("", "give a change", id="no change is given"),
    ],
)
def test_a_bad_edit_is_an_error(plan, arguments, said):
    done = plan(*arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert said in done.stderr


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        pytest.param("b=1:NoExecute", ["a:NoSchedule", "a:NoExecute", "b=1:NoExecute"], id="added"),
        pytest.param("a=2:NoSchedule", ["a:NoExecute", "a=2:NoSchedule"], id="replaced"),
        pytest.param("a:NoExecute-", ["a:NoSchedule"], id="one effect removed"),
        pytest.param("a-", [], id="every effect removed"),
    ],
)
def test_taints_are_edited_as_kubectl_does(edit, expected):
    taints = [{"key": "a", "effect": "NoSchedule"}, {"key": "a", "effect": "NoExecute"}]
    node = Manifest({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"}, "spec": {"taints": taints}}, ENGINE)
    edits = apply_edits(parse_edits([], [("no/n", edit)], []), {node.identity: node}, ENGINE.kinds.values(), "default")
    written = edits.written[0].document["spec"]["taints"]
    assert [
        f"{each['key']}{'=' + each['value'] if 'value' in each else ''}:{each['effect']}" for each in written
    ] == expected


def test_text_leads_with_the_greatest_loss_and_says_what_it_leaves_out(plan, write):
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "namespace": "post"}}
    change = [delivery("north", "new"), depot("s1", "west"), delivery("west"), depot("x1", "x"), service]
    lines = plan(write("in.yaml", *change), "--remove", "depot/n1").stdout.splitlines()
    assert [line.split("   ")[0].strip() for line in lines[:3]] == [
        "! Delivery post/mail",
        "! Delivery post/parcels",
        "+ Delivery post/new",
    ]
    assert "new warn Delivery post/parcels [post.no-depot]" in lines
    assert "usher does not model the effect of 1 object (Service post/web)." in lines


def test_an_object_that_would_be_denied_is_planned_and_marked(plan, write):
    path = write("in.yaml", delivery("south", parcels=-1))
    done = plan(path)
    assert (done.exit_code, done.stdout.splitlines()[0].endswith("[would be denied]")) == (1, True)
    output = json.loads(plan(path, "-o", "json").stdout)
    assert (output["effects"][0]["denied"], output["results"][0]["verdict"]) == (True, "deny")


def test_the_guard_sets_the_exit_status_of_a_plan_without_files(plan, write):
    config = write("usher.yaml", {"guard": {"clustersLost": 1}})
    assert plan("--remove", "depot/n[12]", "--config", config).exit_code == 1
    assert plan("--remove", "depot/n1", "--config", config).exit_code == 0


def test_dependents_as_json(plan):
    (dependent,) = json.loads(plan("--remove", "depot/s1", "-o", "json").stdout)["dependents"]
    assert (dependent["name"], [each["rule"] for each in dependent["new"]], dependent["resolved"]) == (
        "parcels",
        ["post.no-depot"],
        [],
    )


def test_applying_what_is_stored_changes_nothing(plan, write):
    assert plan(write("in.yaml", *STATE)).stdout.startswith("No object changes.")


MANY = [*(depot(f"n{i}", "north") for i in range(200)), *(delivery("north", f"d{i}") for i in range(60))]


def test_text_fits_a_screen_and_verbose_lists_every_name(plan):
    assert len(plan("--remove", "depot/*", state=MANY).stdout.splitlines()) <= 24
    first = plan("--remove", "depot/*", "--verbose", state=MANY).stdout.splitlines()[0]
    assert all(f"n{i}" in first for i in range(200))


def test_markdown_folds_long_lists_and_fits_a_comment(plan):
    markdown = plan("--remove", "depot/*", "-o", "markdown", state=MANY).stdout
    assert "<summary>200 lost</summary>" in markdown
    assert markdown.count("<details>") == markdown.count("</details>")
    assert len(markdown) < 65_536


def test_users_text_stays_text(plan, write):
    path = write("in.yaml", delivery("south", "a|<img src=x>[b](c)@team\x1b"))
    assert "\x1b" not in plan(path).stdout
    row = next(line for line in plan(path, "-o", "markdown").stdout.splitlines() if "team" in line)
    assert r"a\|&lt;img src=x&gt;\[b\](c)@&#8203;team\\x1b" in row


def test_a_bug_in_a_predictor_is_an_error_in_every_output(plan, write):
    path = write("in.yaml", delivery("bug"))
    assert [plan(path, "-o", output).exit_code for output in ("text", "json", "markdown")] == [2, 2, 2]


@pytest.mark.parametrize("output", ["text", "json", "markdown"])
def test_a_broken_file_leaves_the_plan_incomplete_and_says_so(plan, write, output):
    write("change/broken.yaml", "kind: Delivery\nspec: [")
    write("change/fine.yaml", delivery("south"))
    done = plan("change", "-o", output)
    assert (done.exit_code, "mail" in done.stdout) == (2, True)
    assert ("broken.yaml" if output == "json" else "incomplete") in done.stdout
