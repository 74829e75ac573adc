import json
import shutil
from pathlib import Path

import pytest
import yaml

from policies.builtin import FAMILIES
from tests.live.release import CHART
from tests.support import ROOT, engine_with, judge

HERE = Path(__file__).parent


def pod_of(rendered):
    return rendered["Deployment"]["spec"]["template"]


def test_reusing_the_values_of_the_first_release_gives_todays_defaults(template, tmp_path):
    """`helm upgrade --reuse-values` renders the new templates with the old chart's values and no others."""
    chart = shutil.copytree(CHART, tmp_path / "chart")
    shutil.copy(HERE / "values-0.1.0.yaml", chart / "values.yaml")
    assert template(chart=chart) == template(None, "-f", HERE / "values-0.1.0.yaml") == template()


def test_values_written_for_the_first_release_keep_their_effect(template):
    rendered = template(None, "-f", HERE / "custom-0.1.0.yaml")
    container = pod_of(rendered)["spec"]["containers"][0]
    assert {
        "--restore-classes",
        "--audit-interval=600",
        "--audit-skip=configmaps",
        "--deployment-namespace=kaito-workspace",
        "--log-level=warning",
        "--client-ca=/etc/usher/client-ca/ca.crt",
        "--policy=/etc/usher/config/policies.yaml",
        "--port=8443",
    } <= set(container["args"])
    assert container["image"] == "example.com/usher:1"
    assert {"NetworkPolicy", "ServiceMonitor", "PrometheusRule"} <= rendered.keys()
    webhooks = {webhook["name"]: webhook for webhook in rendered["ValidatingWebhookConfiguration"]["webhooks"]}
    closed = {name for name, webhook in webhooks.items() if webhook["failurePolicy"] == "Fail"}
    assert closed == {"hypernodes.topology.volcano.sh.kube-usher", "policy.custom.kube-usher"}
    assert "karmada" not in json.dumps([list(webhooks), rendered["ClusterRole"]])
    config = engine_with(yaml.safe_load(rendered["ConfigMap"]["data"]["config.yaml"])).config
    assert (config.mode("fleet.no-match", "deny"), config.previews) == ("warn", False)


def test_the_configuration_reaches_the_server_whole(template):
    config = {
        "exceptions": [{"rules": ["hypernode.*"], "namespaces": ["a-*"], "until": "2030-01-31", "reason": "a move"}],
        "guard": {"clustersLost": 2, "nodesReplaced": 0, "nodesLost": 1_000_000},
        "families": {"hypernode": {"capacity": True, "controllerAccounts": ["volcano-system:volcano-controllers"]}},
    }
    rendered = yaml.safe_load(template({"config": config})["ConfigMap"]["data"]["config.yaml"])
    assert engine_with(rendered).config == engine_with(config).config


def test_values_for_managed_clusters(template):
    values = {
        "port": 9443,
        "metricsPort": 9090,
        "hostNetwork": True,
        "env": [{"name": "NO_PROXY", "value": "10.0.0.0/8"}],
        "podLabels": {"team": "gpu", "app.kubernetes.io/name": "other"},
        "podSecurityContext": {"runAsUser": None, "fsGroup": 1000},
        "securityContext": {"seLinuxOptions": {"level": "s0"}},
    }
    rendered = template(values)
    pod, selector = pod_of(rendered), rendered["Service"]["spec"]["selector"]
    (container,) = pod["spec"]["containers"]
    assert {"--port=9443", "--metrics-port=9090"} <= set(container["args"])
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    assert [ports[port["targetPort"]] for port in rendered["Service"]["spec"]["ports"]] == [9443, 9090]
    assert (pod["spec"]["hostNetwork"], pod["spec"]["dnsPolicy"]) == (True, "ClusterFirstWithHostNet")
    assert container["env"] == values["env"]
    assert pod["metadata"]["labels"].items() >= (selector | {"team": "gpu"}).items()
    security = pod["spec"]["securityContext"]
    assert (security.get("runAsUser"), security["fsGroup"], security["runAsNonRoot"]) == (None, 1000, True)
    assert container["securityContext"].keys() >= {"seLinuxOptions", "readOnlyRootFilesystem"}


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_each_family_denies_its_probe_in_the_notes(family):
    probe = json.loads((CHART / "probes" / f"{family.name}.json").read_text())
    assert judge(probe, engine=engine_with(families=[family])).denied


@pytest.mark.parametrize(
    ("option", "named"),
    [
        pytest.param("replica=3", "replica", id="unknown key"),
        pytest.param("families.fleet.failurePolicy=fail", "failurePolicy", id="lower case"),
        pytest.param("tls.existingSecret=mine", "tls.caBundle", id="a Secret without its CA"),
        pytest.param("remote.part=host", "remote.kubeconfigSecret", id="remote without a kubeconfig"),
        pytest.param("config.families.fleet.enabled=false", "families.fleet.enabled", id="switch in the config"),
        pytest.param("config.guard.clusterLost=2", "clusterLost", id="misspelt limit"),
        pytest.param("config.exceptions[0].rules={a}", "reason", id="exception without a reason"),
        pytest.param("port=8080", "metricsPort", id="one port for both"),
        pytest.param("port=10250,hostNetwork=true", "kubelet", id="the kubelet's port"),
    ],
)
def test_bad_values_are_refused_by_name(template, option, named):
    assert named in template(None, f"--set={option}", refused=True)


def test_the_cert_manager_manifests_fit_the_chart(template):
    leaf = list(yaml.safe_load_all((ROOT / "certs" / "cert-manager.yaml").read_text()))[-1]
    rendered = template({"tls": {"existingSecret": leaf["spec"]["secretName"], "certManagerCertificate": "usher"}})
    configuration = rendered["ValidatingWebhookConfiguration"]
    service = configuration["webhooks"][0]["clientConfig"]["service"]
    assert leaf["spec"]["dnsNames"] == [f"{service['name']}.{service['namespace']}.svc"]
    injected_from = configuration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"]
    assert injected_from == "{namespace}/{name}".format(**leaf["metadata"])
    assert "secrets" not in json.dumps(rendered["Role"])
