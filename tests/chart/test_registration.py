"""Webhooks and RBAC follow the declarations and the values, and the chart assembles what `usher manifests` does."""

import json
import re
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from policies.builtin import FAMILIES
from policies.engine.settings import Config
from sandbox import chart_data
from tests.chart import plugin
from tests.live.release import CHART, NAMESPACE
from webhook import __version__
from webhook.cli.commands import manifests
from webhook.cli.inputs import loading
from webhook.tls import files

POLICIES = {"mine": Path(__file__).with_name("policies.yaml").read_text()}
GUARD = {"clustersLost": 0, "nodesReplaced": 5, "nodesLost": 5}
CONFIGURATIONS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
CLOSED = {
    "families": {family.name: {"failurePolicy": "Fail"} for family in FAMILIES if family.name != "volcano"},
    "policiesFailurePolicy": "Fail",
}


def printed(*options):
    result = CliRunner().invoke(manifests.command, list(map(str, options)))
    assert result.exit_code == 0, result.output
    return list(yaml.safe_load_all(result.stdout))


@pytest.fixture
def plugin_values(monkeypatch):
    """Installs the plugin, and gives the values that `usher manifests` prints for it."""
    for module in (manifests, loading):
        monkeypatch.setattr(module, "plugin_families", lambda: [plugin.FAMILY])
    return lambda *options: printed("--chart-values", *options)[0]


def off(*names):
    return {"families": {name: {"enabled": False} for name in names}}


def webhooks(rendered):
    return [webhook for kind in CONFIGURATIONS for webhook in rendered[kind]["webhooks"] or ()]


def resources_of(webhook):
    return {resource for rule in webhook["rules"] for resource in rule["resources"]}


def validated(rendered):
    """Each resource and operation that is sent for validation."""
    rules = (rule for webhook in rendered[CONFIGURATIONS[1]]["webhooks"] for rule in webhook["rules"])
    return {(resource, operation) for r in rules for resource in r["resources"] for operation in r["operations"]}


def permitted(rendered, verb):
    return {name for rule in rendered["ClusterRole"]["rules"] if verb in rule["verbs"] for name in rule["resources"]}


def watched(rendered):
    return permitted(rendered, "watch")


def assert_the_command_agrees(rendered, folder, *options):
    for name, text in rendered["ConfigMap"]["data"].items():
        (folder / name).write_text(text)
    files.write_new(folder, ["localhost"])
    if rendered["ConfigMap"]["data"]["policies.yaml"].strip():
        options += (f"--policy={folder}/policies.yaml",)
    options += (f"--ca-file={folder}/ca.crt", f"--config={folder}/config.yaml", f"--exempt-namespace={NAMESPACE}")
    command = {document["kind"]: document for document in printed("--url=https://localhost", *options)}
    for kind in CONFIGURATIONS:
        assert rendered[kind]["metadata"]["annotations"] == command[kind]["metadata"]["annotations"]
    assert [w | {"clientConfig": None} for w in webhooks(rendered)] == [
        w | {"clientConfig": None} for w in webhooks(command)
    ]


def test_the_generated_data_is_current():
    assert (CHART / "files" / "families.yaml").read_text() == chart_data.render(), "run `make generate`"
    assert list(yaml.safe_load((CHART / "values.yaml").read_text())["families"]) == [family.name for family in FAMILIES]


def test_the_chart_has_the_version_of_the_package():
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["version"] == chart["appVersion"] == __version__


@pytest.mark.parametrize(
    "values",
    [
        pytest.param({}, id="defaults"),
        pytest.param(off("volcano", "nodeclass"), id="one of two families of a kind"),
        pytest.param(off("kaito", "hypernode", "fleet", "karmada") | {"policies": POLICIES}, id="few families"),
        pytest.param({"policies": POLICIES, "config": {"guard": GUARD}}, id="policies and guard"),
        pytest.param(CLOSED | {"policies": POLICIES}, id="failing closed"),
        pytest.param({"config": {"families": {"hypernode": {"controllerAccounts": ["a.b:c-*"]}}}}, id="accounts"),
        pytest.param({"config": {"families": {"hypernode": {"controllerAccounts": []}}}}, id="no accounts"),
    ],
)
def test_the_chart_registers_what_the_command_does(template, tmp_path, values):
    failure_policy = values.get("policiesFailurePolicy", "Ignore")
    assert_the_command_agrees(template(values), tmp_path, f"--failure-policy={failure_policy}")


def test_usher_stays_off_the_path_of_everything_else(template):
    for webhook in webhooks(template(CLOSED | {"config": {"guard": GUARD}})):
        resources = resources_of(webhook)
        assert resources.isdisjoint({"*", "nodes", "leases", "pods", "statefulsets"})
        is_narrowed = "ours" in [condition["name"] for condition in webhook.get("matchConditions", ())]
        if resources & {"deployments", "configmaps", "jobs", "podgroups"} or webhook["name"].startswith("by-volcano"):
            assert (webhook["failurePolicy"], is_narrowed, webhook["timeoutSeconds"] <= 2) == ("Ignore", True, True)
        else:
            assert (webhook["failurePolicy"], is_narrowed) == ("Fail", False)
        assert webhook["namespaceSelector"]["matchExpressions"][0]["values"] == ["kube-system", NAMESPACE]


def test_aks_is_told_to_leave_both_configurations_alone(template):
    rendered = template()
    for kind in CONFIGURATIONS:
        assert rendered[kind]["metadata"]["annotations"] == {"admissions.enforcer/disabled": "true"}


def test_the_chart_carries_a_plugin(template, tmp_path, plugin_values):
    rendered = template(CLOSED | plugin_values("--failure-policy=Fail") | {"config": {"guard": GUARD}})
    assert_the_command_agrees(rendered, tmp_path, "--failure-policy=Fail")
    for kind in CONFIGURATIONS:
        names = [webhook["name"] for webhook in rendered[kind]["webhooks"]]
        assert len(names) == len(set(names))
        assert all(re.fullmatch(r"[a-z0-9.-]+", name) for name in names)
    for webhook in webhooks(rendered):
        assert all(rule["operations"] for rule in webhook["rules"])
        if "deployments" in resources_of(webhook):
            assert webhook["failurePolicy"] == "Ignore"
    by_name = {webhook["name"]: webhook for webhook in rendered[CONFIGURATIONS[1]]["webhooks"]}
    # The plugin judges every Deployment, so the other families' conditions must not hide any.
    assert "matchConditions" not in by_name["deployments.apps.kube-usher"]
    versions = {version for r in by_name["nodepools.karpenter.sh.kube-usher"]["rules"] for version in r["apiVersions"]}
    assert versions == {"v1", "v1beta1"}


def test_a_plugins_match_condition_does_not_open_a_kind_that_a_family_closes(template, plugin_values):
    def node_claims(values):
        return [webhook for webhook in webhooks(template(values)) if "nodeclaims" in resources_of(webhook)]

    assert node_claims(CLOSED | plugin_values()) == node_claims(CLOSED)


@pytest.mark.parametrize("families", [{}, off("hypernode")], ids=["with the family", "without it"])
def test_no_plugin_or_policy_closes_volcanos_writes(template, plugin_values, families):
    rendered = template(CLOSED | families | plugin_values("--failure-policy=Fail") | {"policies": POLICIES})
    for kind in CONFIGURATIONS:
        closed, left_open = set(), set()
        for webhook in rendered[kind]["webhooks"]:
            if webhook["failurePolicy"] == "Fail":
                closed |= resources_of(webhook)
            elif webhook["name"].startswith("by-volcano"):
                left_open |= resources_of(webhook)
        assert left_open == closed & {"hypernodes", "hypernodes/status"} != set()


@pytest.mark.parametrize(
    ("guard", "added"),
    [
        pytest.param({"clustersLost": 0}, {("widgets", "UPDATE"), ("widgets", "DELETE")}, id="its limit"),
        pytest.param({"nodesLost": 3}, set(), id="another limit"),
    ],
)
def test_the_guard_gets_its_kinds_but_never_nodes_or_workloads(template, plugin_values, guard, added):
    values = off(*(family.name for family in FAMILIES)) | plugin_values()
    assert validated(template(values | {"config": {"guard": guard}})) - validated(template(values)) == added


def test_every_guarded_kind_is_sent_once_the_guard_is_set(template):
    guarded = {kind for family in FAMILIES for predictor in family.predictors for kind in predictor.guarded}
    wanted = {(kind.plural, operation) for kind in guarded if "." in kind.group for operation in ("UPDATE", "DELETE")}
    assert wanted <= validated(template({"config": {"guard": GUARD}}))


@pytest.mark.parametrize(
    ("section", "resources"),
    [
        pytest.param({}, {"gadgets"}, id="defaults"),
        pytest.param({"watchGizmos": False}, {"gadgets"}, id="setting off"),
        pytest.param({"watchGizmos": True}, {"gadgets", "gizmos"}, id="setting on"),
        pytest.param({"enabled": False}, set(), id="family off"),
    ],
)
def test_rbac_follows_the_settings(template, plugin_values, section, resources):
    values = plugin_values() | {"config": {"families": {plugin.FAMILY.name: section}}}
    assert watched(template(values)) - watched(template()) == resources


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_rbac_gives_a_family_what_it_watches_and_no_more(template, family):
    others = off(*(other.name for other in FAMILIES if other is not family))
    rendered = template(others | {"audit": {"intervalSeconds": 0}})
    needed = {table.kind.plural for table in family.tables if table.is_watched(Config())}
    assert permitted(rendered, "list") == watched(rendered) == needed


def test_the_server_never_watches_configmaps_or_secrets(template):
    rendered = template({"config": {"guard": GUARD, "families": {"hypernode": {"capacity": True}}}})
    assert watched(rendered).isdisjoint({"configmaps", "secrets", "pods"})
    assert "configmaps" not in json.dumps(template({"audit": {"skip": ["configmaps"]}})["ClusterRole"])


def test_namespaces_are_watched_only_for_a_policy_that_reads_them(template):
    reading = POLICIES["mine"].replace("object.metadata.name != 'y'", "has(namespaceObject.metadata.labels)")
    parameters = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "limits"}, "spec": "not a policy's"}
    # That family watches Namespaces for its own rules.
    values = off("fleet")
    assert "namespaces" not in watched(template(values | {"policies": POLICIES | {"parameters": parameters}}))
    assert "namespaces" in watched(template(values | {"policies": {"mine": reading}}))
