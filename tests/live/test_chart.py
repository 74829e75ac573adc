import json
import re
import ssl
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes

from policies.builtin import FAMILIES
from sandbox import STAND_IN_CRDS, chart_data
from sandbox.processes import wait_for
from sandbox.replica import Replica, admission_review, usher
from tests.live.helpers import await_count, create, dry_run
from tests.live.release import CHART, NAMESPACE, Release
from tests.objects import broken_rack, node, rack
from tests.support import ROOT
from webhook import __version__
from webhook.tls import files, issuing

POLICY = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-secrets-named-x}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
  validations: [{expression: "object.metadata.name != 'x'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: nothing-named-y}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}]
  validations: [{expression: "object.metadata.name != 'y'"}]
"""


@pytest.fixture
def template(tool):
    def render(*options, refused=False):
        command = [tool("helm"), "template", "usher", CHART, "-n", NAMESPACE, *map(str, options)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert bool(done.returncode) == refused, done.stderr
        return done.stderr if refused else {d["kind"]: d for d in yaml.safe_load_all(done.stdout) if d}

    return render


@pytest.fixture
def release(new_plane, tool):
    with new_plane() as plane, Release(tool("helm"), plane) as release:
        plane.install_crds(STAND_IN_CRDS)
        yield release


def webhooks(rendered):
    return [
        *rendered["MutatingWebhookConfiguration"]["webhooks"],
        *rendered["ValidatingWebhookConfiguration"]["webhooks"],
    ]


def test_the_generated_data_is_current():
    assert (CHART / "files" / "families.yaml").read_text() == chart_data.render(), "run `make generate`"
    assert list(yaml.safe_load((CHART / "values.yaml").read_text())["families"]) == [family.name for family in FAMILIES]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == __version__


@pytest.mark.parametrize("off", [[], ["volcano", "nodeclass"], ["kaito", "hypernode", "fleet", "karmada"]])
def test_the_chart_registers_what_the_command_does(template, tmp_path, off):
    (tmp_path / "policy.yaml").write_text(POLICY)
    rendered = template(
        f"--set-file=policies.mine={tmp_path}/policy.yaml", *(f"--set=families.{name}.enabled=false" for name in off)
    )
    for name, text in rendered["ConfigMap"]["data"].items():
        (tmp_path / name).write_text(text)
    files.write_new(tmp_path, ["localhost"])
    options = [
        f"--config={tmp_path}/config.yaml",
        f"--policy={tmp_path}/policies.yaml",
        f"--exempt-namespace={NAMESPACE}",
    ]
    printed = usher("manifests", "--url=https://localhost", f"--ca-file={tmp_path}/ca.crt", *options).stdout

    def comparable(configurations):
        return {
            (webhook["name"], "reinvocationPolicy" in webhook): webhook
            | {
                "clientConfig": None,
                "matchConditions": [sorted(c["expression"]) for c in webhook.get("matchConditions", ())],
            }
            for webhook in webhooks(configurations)
        }

    assert comparable(rendered) == comparable({d["kind"]: d for d in yaml.safe_load_all(printed)})


def test_usher_stays_off_the_path_of_everything_else(template):
    closed = [f"--set=families.{family.name}.failurePolicy=Fail" for family in FAMILIES if family.name != "volcano"]
    for webhook in webhooks(template(*closed)):
        resources = {resource for rule in webhook["rules"] for resource in rule["resources"]}
        assert resources.isdisjoint({"*", "nodes", "leases", "pods", "jobs", "podgroups", "clusters"})
        shared = bool(resources & {"deployments", "configmaps"})
        assert (webhook["failurePolicy"], "matchConditions" in webhook) == (
            ("Ignore", True) if shared else ("Fail", False)
        )
        assert webhook["namespaceSelector"]["matchExpressions"][0]["values"] == ["kube-system", NAMESPACE]


def test_rbac_follows_the_families(template):
    others = [f"--set=families.{family.name}.enabled=false" for family in FAMILIES if family.name != "hypernode"]
    rules = template(*others, "--set=audit.intervalSeconds=0")["ClusterRole"]["rules"]
    assert {
        resource: rule["verbs"] for rule in rules if "resourceNames" not in rule for resource in rule["resources"]
    } == {
        "nodes": ["list", "watch"],
        "hypernodes": ["list", "watch"],
        "hypernodes/status": ["patch"],
    }
    assert "configmaps" not in json.dumps(template("--set=audit.skip={configmaps}")["ClusterRole"])


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("replica=3", "replica"),
        ("families.fleet.failurePolicy=fail", "failurePolicy"),
        ("tls.existingSecret=mine", "tls.caBundle"),
        ("remote.part=host", "remote.kubeconfigSecret"),
        ("config.families.fleet.enabled=false", "families.fleet.enabled"),
    ],
)
def test_bad_values_are_refused_by_name(template, option, named):
    assert named in template(f"--set={option}", refused=True)


def test_the_cert_manager_manifests_fit_the_chart(template):
    leaf = list(yaml.safe_load_all((ROOT / "certs" / "cert-manager.yaml").read_text()))[-1]
    rendered = template(
        f"--set=tls.existingSecret={leaf['spec']['secretName']}", "--set=tls.certManagerCertificate=usher"
    )
    configuration = rendered["ValidatingWebhookConfiguration"]
    service = configuration["webhooks"][0]["clientConfig"]["service"]
    assert leaf["spec"]["dnsNames"] == [f"{service['name']}.{service['namespace']}.svc"]
    assert list(configuration["metadata"]["annotations"].values()) == ["{namespace}/{name}".format(**leaf["metadata"])]
    assert "secrets" not in json.dumps(rendered["Role"])


def test_the_alerts_use_metrics_that_exist(template, release):

    release.install()
    pod = release.put_in_service(release.pod())
    rendered = template("--set=prometheusRule.enabled=true,serviceMonitor.enabled=true,prometheusRule.labels.a=b")
    used = set(re.findall(r"usher_\w+", json.dumps(rendered["PrometheusRule"]["spec"])))
    assert len(used) > 4
    assert used <= set(re.findall(r"# TYPE (\w+)", pod.get("/metrics").text))
    assert rendered["ServiceMonitor"]["spec"]["endpoints"][0]["port"] == rendered["Service"]["spec"]["ports"][1]["name"]


def test_install_upgrade_and_uninstall(release, tmp_path):
    plane = release.plane
    plane.kubectl("create", "namespace", NAMESPACE)
    plane.kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")
    release.install()
    template = release.get("deployment")["spec"]["template"]
    pod = {"metadata": {"name": "p"}, "spec": template["spec"]}
    assert plane.request("POST", f"/api/v1/namespaces/{NAMESPACE}/pods?dryRun=All", pod).ok

    first = release.put_in_service(release.pod())
    first.await_calls(plane)
    create(plane, node("a1", "a"), rack("a"))
    await_count(plane, "a", 1)
    assert dry_run(plane, broken_rack("b")).status == 403
    wait_for(lambda: first.logs("audited"))
    assert first.logs("missing permission") == []

    first.process.kill()
    release.service.backends.clear()
    (tmp_path / "policy.yaml").write_text(POLICY)
    closed = "--set=families.hypernode.failurePolicy=Fail,networkPolicy.enabled=true"
    release.install(closed)
    assert release.bundles() == {release.secret()["ca.crt"]}
    wait_for(lambda: dry_run(plane, rack("b")).status == 500)

    release.install(closed, f"--set-file=policies.mine={tmp_path}/policy.yaml")
    second = release.put_in_service(release.pod())
    wait_for(
        lambda: (
            "[policy.no-secrets-named-x]"
            in plane.kubectl("create", "secret", "generic", "x", "--dry-run=server", check=False).stderr
        )
    )

    assert plane.kubectl("create", "configmap", "y", check=False).returncode == 1
    create(plane, node("y", "a"))

    second.process.kill()
    release.helm("uninstall", "usher")
    assert (
        plane.kubectl("get", "validatingwebhookconfigurations,mutatingwebhookconfigurations", "-o", "name").stdout == ""
    )
    wait_for(lambda: dry_run(plane, broken_rack("b")).ok)


def test_the_two_halves_for_karmada(release, new_plane, tool):
    values = [f"--values={CHART}/values-karmada.yaml", f"--set=remote.url=https://127.0.0.1:{release.service.port}"]
    karmada = release.plane
    karmada.kubectl("create", "serviceaccount", "usher")
    release.helm(
        "install",
        "--create-namespace",
        "usher",
        CHART,
        *values,
        "--set=remote.part=api,remote.user=system:serviceaccount:default:usher",
    )
    kubeconfig = karmada.write_kubeconfig("usher", karmada.kubectl("create", "token", "usher").stdout.strip())
    with new_plane() as host_plane, Release(tool("helm"), host_plane) as host:
        host.install(*values, "--set=remote.part=host")
        pod = release.put_in_service(host.pod(f"--kubeconfig={kubeconfig}", f"--home-kubeconfig={host.kubeconfig()}"))
        header = {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy", "metadata": {"name": "p"}}
        wait_for(lambda: dry_run(karmada, header | {"spec": {"resourceSelectors": []}}).status == 403)
        assert release.bundles() == {host.secret()["ca.crt"]}
        wait_for(lambda: pod.logs("audited"))
        assert pod.logs("missing permission") == []
        assert host.get("lease")["spec"]["holderIdentity"]


def test_with_a_client_ca_only_the_api_server_is_served(new_plane, tmp_path):

    now = datetime.now(UTC)
    ca = issuing.issue_ca(now, timedelta(days=1))
    key = issuing.issue_ca(now, timedelta(days=1)).key
    subject = x509.Name.from_rfc4514_string("CN=kube-apiserver")
    builder = x509.CertificateBuilder(
        ca.certificate.subject, subject, key.public_key(), 2, now - timedelta(hours=1), now + timedelta(days=1)
    )
    client = issuing.Pair(builder.sign(ca.key, hashes.SHA256()), key)
    files.write(
        tmp_path,
        {"ca.crt": issuing.pem(ca.certificate), "tls.crt": issuing.pem(client.certificate), "tls.key": client.key_pem},
    )
    user = {"client-certificate": str(tmp_path / "tls.crt"), "client-key": str(tmp_path / "tls.key")}
    (tmp_path / "users.json").write_text(
        json.dumps({"apiVersion": "v1", "kind": "Config", "users": [{"name": "*", "user": user}]})
    )
    version = "apiserver.config.k8s.io/v1"
    setting = {
        "apiVersion": version,
        "kind": "WebhookAdmissionConfiguration",
        "kubeConfigFile": str(tmp_path / "users.json"),
    }
    plugins = [{"name": f"{kind}AdmissionWebhook", "configuration": setting} for kind in ("Mutating", "Validating")]
    (tmp_path / "admission.json").write_text(
        json.dumps({"apiVersion": version, "kind": "AdmissionConfiguration", "plugins": plugins})
    )

    with (
        new_plane(f"--admission-control-config-file={tmp_path}/admission.json") as plane,
        Replica(plane.folder, f"--client-ca={tmp_path}/ca.crt") as replica,
    ):
        replica.register(plane)
        with pytest.raises((ssl.SSLError, ConnectionError)):
            replica.post("/validate", admission_review(rack("a")))
