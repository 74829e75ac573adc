"""A change that usher sees only in part is neither denied nor called harmless."""

import json

import pytest
import yaml

from tests.custom.policy_cases import policy, rule
from tests.engine import deliveries
from tests.engine.deliveries import DEPOTS_TODAY, delivery
from webhook.cli.inputs import loading

MAIL = delivery("north")
TEMPLATE = "apiVersion: post.example/v1\nkind: {kind}\nmetadata:\n  name: {{{{ .Values.name }}}}\n"


@pytest.fixture
def plan(usher, write, monkeypatch):
    """Plans the step from one folder of files to another, under a guard that allows no loss."""
    monkeypatch.setattr(loading, "FAMILIES", [*loading.FAMILIES, deliveries.FAMILY])

    def plan(old, new, output="json"):
        for folder, files in (("old", old), ("new", new)):
            for name, content in ({"README.txt": ""} | files).items():
                write(f"{folder}/{name}", content)
        state = write("state.yaml", *DEPOTS_TODAY, MAIL)
        config = write("usher.yaml", {"guard": {"clustersLost": 0}})
        return usher("plan", "new", "--base", "old", "--state", state, "--config", config, "-o", output)

    return plan


def mail(zone="north", **metadata):
    return delivery(zone) | {"metadata": {"name": "mail"} | metadata}


@pytest.mark.parametrize(
    ("rewritten", "is_deleted"),
    [
        pytest.param(TEMPLATE.format(kind="Delivery"), False, id="a template"),
        pytest.param(mail(name="${NAME}", namespace="post"), False, id="a placeholder for the name"),
        pytest.param(mail(name="m${REST}", namespace="${TEAM}"), False, id="placeholders for both"),
        pytest.param(mail(), False, id="no namespace"),
        pytest.param(TEMPLATE.format(kind="Depot"), True, id="a template of another kind"),
        pytest.param(mail(name="web-${NAME}", namespace="post"), True, id="a placeholder that cannot give the name"),
        pytest.param(mail(namespace="other"), True, id="another namespace"),
        pytest.param(mail(name="other"), True, id="another name"),
    ],
)
def test_an_object_that_may_only_be_written_in_another_way_is_not_deleted(plan, rewritten, is_deleted):
    done = plan({"mail.yaml": MAIL}, {"other.yaml": rewritten})
    assert (done.exit_code, bool(json.loads(done.stdout)["notPlanned"])) == (int(is_deleted), not is_deleted)


def test_a_template_that_the_base_has_too_hides_no_deletion(plan):
    template = {"template.yaml": TEMPLATE.format(kind="Delivery")}
    assert plan(template | {"mail.yaml": MAIL}, template).exit_code == 1


@pytest.mark.parametrize(
    ("fields", "is_certain"),
    [
        pytest.param({"patches": [{"path": "patch.yaml"}]}, False, id="a file"),
        pytest.param({"patchesStrategicMerge": ["patch.yaml"]}, False, id="the older field"),
        pytest.param({"patches": [{"patch": yaml.safe_dump(MAIL)}]}, False, id="inline"),
        pytest.param({"patches": [{"patch": "[]", "target": {"kind": "Delivery"}}]}, False, id="by target"),
        pytest.param({"patches": [{"patch": "[]", "target": {"kind": "Depot"}}]}, True, id="for another kind"),
    ],
)
def test_the_loss_of_an_object_that_an_overlay_patches_is_uncertain(plan, fields, is_certain):
    files = {
        "base/mail.yaml": delivery("south"),
        "base/kustomization.yaml": {"resources": ["mail.yaml"]},
        "prod/kustomization.yaml": {"resources": ["../base"], **fields},
    }
    if "patch.yaml" in str(fields):
        files["prod/patch.yaml"] = MAIL
    done = plan(files, files)
    [effect] = json.loads(done.stdout)["effects"]
    assert (done.exit_code, effect["certain"]) == (int(is_certain), is_certain)


@pytest.mark.parametrize(("patched", "exit_code"), [("Delivery", 0), ("Depot", 1)])
def test_a_policy_does_not_deny_the_effects_of_an_object_that_an_overlay_patches(
    usher, write, monkeypatch, patched, exit_code
):
    monkeypatch.setattr(loading, "FAMILIES", [*loading.FAMILIES, deliveries.FAMILY])
    patch = {"patch": "[]", "target": {"kind": patched}}
    write("new/base/mail.yaml", delivery("south"))
    write("new/base/kustomization.yaml", {"resources": ["mail.yaml"]})
    write("new/prod/kustomization.yaml", {"resources": ["../base"], "patches": [patch]})
    loses_none = policy("effects.all(e, sets.contains(e.after, e.before))", rules=[rule("deliveries", group="*")])
    options = ["--state", write("state.yaml", *DEPOTS_TODAY, MAIL), "--policy", write("policy.yaml", loses_none)]
    assert usher("check", "new", *options).exit_code == exit_code


@pytest.mark.parametrize("output", ["text", "markdown", "json"])
def test_every_output_names_what_was_not_built(plan, output):
    files = {"mail.yaml": MAIL, "kustomization.yaml": {"resources": ["mail.yaml"], "patches": [{"path": "patch.yaml"}]}}
    stdout = plan(files | {"patch.yaml": MAIL}, files | {"patch.yaml": delivery("south")}, output).stdout
    assert "new/kustomization.yaml" in stdout
    assert "No object changes" not in stdout


def test_a_base_does_not_confirm_an_assumed_namespace(plan):
    old, new = (mail("north") | {"spec": {"zone": zone}} for zone in ("east", "west"))
    output = json.loads(plan({"mail.yaml": old}, {"mail.yaml": new}).stdout)
    assert output["withoutEffect"] == []
    assert [gap["objects"] for gap in output["unpredicted"]] == [["Delivery/default/mail"]]


@pytest.mark.parametrize(("nodes", "unmodelled"), [(1, 0), (2, 1)], ids=["unchanged", "changed"])
def test_a_document_without_a_name_is_compared_with_the_base(plan, nodes, unmodelled):
    config = {"apiVersion": "kind.x-k8s.io/v1alpha4", "kind": "Cluster", "nodes": [{}]}
    done = plan({"kind.yaml": config}, {"kind.yaml": config | {"nodes": [{} for _ in range(nodes)]}})
    assert len(json.loads(done.stdout)["unmodelled"]) == unmodelled
