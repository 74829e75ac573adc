import json

import pytest

from policies.engine import Kind
from tests.cli.shelves import ShelfReview, shelf
from tests.engine import deliveries
from tests.engine.deliveries import DEPOTS_TODAY, delivery, depot
from tests.support import ROOT, UPSTREAM, documents_in, needs_upstream
from webhook.cli.inputs import loading
from webhook.cli.inputs.naming import ObjectName


def test_lines_grids_trees_facts_and_findings_are_shown(usher, write):
    done = usher("explain", write("in.yaml", shelf("a", "Emma", "Ulysses", complaint="too tall")))
    lines = [" ".join(line.split()) for line in done.stdout.splitlines() if "───" not in line]
    assert done.exit_code == 1
    assert lines == [
        "Shelf default/a: deny",
        "made of oak",
        *("Books", "Book Letters", "Emma 4", "Ulysses 7"),
        *("a", "├── Emma", "└── Ulysses"),
        'wood: "oak"',
        *("in.yaml:9: deny Shelf default/a [shelf.complaint]", "spec.complaint: too tall"),
    ]


def test_users_text_is_neither_markup_nor_control(usher, write):
    done = usher("explain", write("in.yaml", shelf("a", "[/red]:smile:\x1b", wood="[/red]:smile:\x1b")))
    assert done.stdout.count(r"[/red]:smile:\x1b") == 3


@pytest.fixture
def state(write):
    places = [("a", "default"), ("a", "east"), ("b", "east"), ("c", "east"), ("c", "west")]
    return write("state.yaml", *(shelf(name, name + place, namespace=place) for name, place in places))


@pytest.mark.parametrize(
    ("argument", "title"),
    [
        pytest.param("Shelf/a", "default/a", id="by kind"),
        pytest.param("shelves.example.com/a", "default/a", id="by resource"),
        pytest.param("shelf/east/a", "east/a", id="with a namespace"),
        pytest.param("shelves/b", "east/b", id="in its only namespace"),
    ],
)
def test_a_stored_object_is_found_by_name(usher, state, argument, title):
    done = usher("explain", argument, "--state", state)
    assert (done.exit_code, done.stdout.splitlines()[0]) == (0, f"Shelf {title}: allow")


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        pytest.param("shelf/c", "in each of east, west", id="several namespaces"),
        pytest.param("shelf/aa", 'did you mean "a"', id="a misspelt name"),
        pytest.param("shelf/west/a", 'no Shelf "a" in the namespace "west"', id="the wrong namespace"),
        pytest.param("shelv/a", 'no kind "shelv"; did you mean', id="a misspelt kind"),
        pytest.param("shelf/a.yaml", "No such file", id="a missing file"),
    ],
)
def test_a_name_that_fits_no_single_object_is_an_error(usher, state, argument, said):
    done = usher("explain", argument, "--state", state)
    assert done.exit_code == 2
    assert said in done.stderr


def test_a_name_needs_a_state_and_a_file_wins_over_it(usher, write):
    assert "give --state or --cluster" in usher("explain", "shelf/a").stderr
    assert usher("explain", write("shelf/a", shelf("b", "x"))).stdout.startswith("Shelf default/b")


def test_a_bug_in_an_explanation_is_an_error(usher, write, monkeypatch):
    monkeypatch.setattr(ShelfReview, "explain", lambda _: 1 / 0)
    done = usher("explain", write("in.yaml", shelf("a", "x")))
    assert done.exit_code == 2
    assert "ShelfReview.explain failed" in done.stderr


@pytest.fixture
def explain(usher, write, monkeypatch):
    monkeypatch.setattr(loading, "FAMILIES", [*loading.FAMILIES, deliveries.FAMILY])
    state = [*DEPOTS_TODAY, delivery("north"), *(depot(f"w{i}", "west") for i in range(30))]
    return lambda *arguments: usher("explain", *arguments, "--state", write("state.yaml", *state)).stdout


def test_a_subject_is_shown_with_its_targets_and_why_not_the_others(explain):
    (entry,) = json.loads(explain("delivery/mail", "-o", "json"))["results"]
    (prediction,) = entry["predictions"]
    assert [target["name"] for target in prediction["targets"]] == ["n1", "n2", "n3"]
    assert {"name": "s1", "reason": "in another zone"} in prediction["excluded"]


def test_a_manifest_is_explained_as_it_would_be_once_applied(explain, write):
    (entry,) = json.loads(explain(write("in.yaml", delivery("south")), "-o", "json"))["results"]
    assert [target["name"] for target in entry["predictions"][0]["targets"]] == ["s1"]


def test_a_target_that_no_policy_judges_is_explained_from_the_other_side(explain):
    (entry,) = json.loads(explain("depot/n1", "-o", "json"))["results"]
    assert [prediction["name"] for prediction in entry["targetOf"]] == ["mail"]
    assert "Delivery post/mail" in explain("depot/n1")
    assert "Nothing that usher predicts" in explain("depot/s1")


def test_a_long_table_is_whole_only_with_verbose(explain):
    assert "w9" not in explain("delivery/mail")
    assert "w9" in explain("delivery/mail", "--verbose")


def test_kubectls_short_names_work(usher):
    demo = ROOT / "examples" / "demo"
    done = usher("explain", "hn/rack-a", "--state", str(demo / "rack.yaml"), "--state", str(demo / "cluster.yaml"))
    assert done.stdout.startswith("HyperNode rack-a: allow")


@needs_upstream
def test_every_short_name_of_a_real_crd_is_known():
    definitions = [each for path in (UPSTREAM / "crds").rglob("*.yaml") for each in documents_in(path)]
    specs = [each["spec"] for each in definitions if each["kind"] == "CustomResourceDefinition"]
    for spec in specs:
        kind = Kind(spec["group"], spec["names"]["kind"], spec["names"]["plural"], ("v1",))
        for name in spec["names"].get("shortNames", ()):
            assert ObjectName(name, "", "a").kinds_among([kind]), name


def test_a_policy_with_the_name_of_a_cluster_is_not_taken_for_that_cluster(usher, write):
    example = ROOT / "examples" / "plan"
    (policy,) = documents_in(example / "change" / "policy.yaml")
    policy["metadata"]["name"] = "us-1"
    policy["spec"]["resourceSelectors"][0]["name"] = "new"
    workload = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "new", "namespace": "shop"}}
    done = usher("explain", write("in.yaml", policy, workload), "--state", example / "cluster.yaml", "-o", "json")
    entry = json.loads(done.stdout)["results"][0]
    assert ([each["name"] for each in entry["predictions"]], entry["targetOf"]) == (["new"], [])
