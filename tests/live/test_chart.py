import json
import re
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes

from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from sandbox.replica import Replica, admission_review
from tests.live.helpers import await_count, create, dry_run
from tests.live.release import CHART, NAMESPACE, Release
from tests.objects import broken_rack, node, rack
from tests.support import ROOT
from webhook.tls import files, issuing

POLICIES = ROOT / "tests" / "chart" / "policies.yaml"


@pytest.fixture
def release(new_plane, tool):
    with new_plane() as plane, Release(tool("helm"), plane) as release:
        plane.install_crds(STAND_IN_CRDS)
        yield release


def test_install_upgrade_and_uninstall(release):
    plane = release.plane
    plane.kubectl("create", "namespace", NAMESPACE)
    plane.kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")
    notes = release.install().stdout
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

    probe, command = re.search(r"echo '(.*)' \| kubectl (.*)", notes).groups()
    assert "denied the request" in plane.kubectl(*command.split(), stdin=probe, check=False).stderr

    alerts = release.helm("template", "usher", CHART, "--set=prometheusRule.enabled=true").stdout
    used = set(re.findall(r"usher_\w+", alerts))
    assert len(used) > 4
    assert used <= set(re.findall(r"# TYPE (\w+)", first.get("/metrics").text))

    first.process.kill()
    release.service.backends.clear()
    closed = "--set=families.hypernode.failurePolicy=Fail,networkPolicy.enabled=true"
    release.install(closed)
    assert release.bundles() == {release.secret()["ca.crt"]}
    wait_for(lambda: dry_run(plane, rack("b")).status == 500)

    release.install(closed, f"--set-file=policies.mine={POLICIES}")
    second = release.put_in_service(release.pod())
    wait_for(
        lambda: (
            "[policy.nothing-named-x]"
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


def test_with_the_permissions_of_the_first_release_it_becomes_ready(release):
    """RBAC that is kept by hand may lag behind the image."""
    plane = release.plane
    release.install()
    rules = yaml.safe_load(Path(__file__).with_name("rbac-0.1.0.yaml").read_text())
    assert plane.request("PATCH", "/apis/rbac.authorization.k8s.io/v1/clusterroles/usher", rules).ok
    pod = release.put_in_service(release.pod())
    wait_for(lambda: dry_run(plane, broken_rack("b")).status == 403)
    # Of the new kinds, the stand-in CRDs serve at least the placements.
    assert wait_for(lambda: pod.logs("rules that need it are not checked"))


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
