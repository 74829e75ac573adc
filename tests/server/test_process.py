"""`usher serve` as a process: certificates, reloads, signals and bad starts."""

import http.client
import json
import shutil
import signal
import socket
import ssl
import stat

import pytest
import yaml

from sandbox.processes import free_port, wait_for
from sandbox.replica import Replica, admission_review, usher
from tests.objects import broken_rack, rack
from webhook.tls import files

REVIEW = admission_review(rack("a"))


def is_served_under(replica, ca_file):
    try:
        return replica.post("/validate", REVIEW, ssl.create_default_context(cafile=ca_file)).ok
    except ssl.SSLCertVerificationError:
        return False


def test_new_files_are_served_but_a_half_written_pair_is_not(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    assert usher("certs", "--out", new, "--host", "localhost", "127.0.0.1").returncode == 0
    assert stat.S_IMODE((new / files.KEY).stat().st_mode) == 0o600
    with Replica(tmp_path) as replica:
        shutil.copytree(replica.cert_dir, old)
        shutil.copy(new / files.CERTIFICATE, replica.cert_dir)
        wait_for(lambda: replica.logs("keeping the old certificate"))
        assert is_served_under(replica, old / files.CA)
        shutil.copytree(new, replica.cert_dir, dirs_exist_ok=True)
        wait_for(lambda: is_served_under(replica, new / files.CA))
        assert not is_served_under(replica, old / files.CA)
        wait_for(lambda: replica.metric("usher_certificate_expiry_timestamp_seconds", certificate="ca"))


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
@pytest.mark.parametrize(
    ("version", "served"), [(ssl.TLSVersion.TLSv1_1, False), (ssl.TLSVersion.TLSv1_2, True)], ids=["1.1", "1.2"]
)
def test_tls_1_2_is_the_least(server, version, served):
    tls = ssl.create_default_context(cafile=server.cert_dir / files.CA)
    tls.set_ciphers("ALL:@SECLEVEL=0")
    tls.minimum_version = tls.maximum_version = version
    try:
        assert server.post("/validate", REVIEW, tls).ok == served
    except OSError:
        assert not served


def test_an_edit_takes_effect_and_a_broken_one_changes_nothing(tmp_path):
    config, policies = tmp_path / "config.yaml", tmp_path / "policies"
    config.write_text("rules: {'hypernode.*': warn}")
    policies.mkdir()

    def write_policy(expression):
        rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["hypernodes"]}
        spec = {"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": expression}]}
        header = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy"}
        (policies / "mine.yaml").write_text(yaml.safe_dump(header | {"metadata": {"name": "mine"}, "spec": spec}))

    write_policy("true")
    with Replica(tmp_path, "--config", config, "--policy", policies) as replica:

        def allows(document):
            return replica.post("/validate", admission_review(document)).json["response"]["allowed"]

        assert allows(broken_rack("a"))
        config.write_text("")
        write_policy("object.metadata.name != 'b'")
        wait_for(lambda: not allows(broken_rack("a")) and not allows(rack("b")))
        write_policy("object.metadata.name !=")
        (failure,) = wait_for(lambda: replica.logs("keeping the last good"))
        assert "mine.yaml:" in failure["reason"]
        assert (allows(rack("a")), allows(rack("b"))) == (True, False)


def test_after_sigterm_it_serves_on_unready_and_then_exits_0(tmp_path):
    with Replica(tmp_path, "--shutdown-delay=3") as replica:
        tls = ssl.create_default_context(cafile=replica.cert_dir / files.CA)
        replica.process.popen.terminate()
        wait_for(lambda: replica.get("/readyz").status == 503)
        connection = http.client.HTTPSConnection("127.0.0.1", replica.port, context=tls)
        connection.request("POST", "/validate", json.dumps(REVIEW))
        with connection.getresponse() as response:
            assert (response.status, response.getheader("Connection")) == (200, "close")
        assert replica.process.popen.wait(60) == 0


def test_ctrl_c_does_not_wait(tmp_path):
    with Replica(tmp_path, "--shutdown-delay=3600") as replica:
        replica.process.popen.send_signal(signal.SIGINT)
        assert replica.process.popen.wait(60) == 0
        assert replica.logs()[-1]["event"] == "stopped"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        pytest.param(["--cert-dir=missing"], "missing", id="no certificate"),
        pytest.param(["--kubeconfig=absent.yaml"], "absent.yaml", id="no kubeconfig"),
        pytest.param(["--state=absent.yaml"], "absent.yaml", id="no state file"),
        pytest.param(["--state=a", "--kubeconfig=b"], "not both", id="two sources of state"),
        pytest.param(["--tls-secret=x"], "--kubeconfig", id="a Secret without a cluster"),
        pytest.param(["--audit-skip=configmap"], '"configmaps"', id="a misspelt resource"),
        pytest.param([], "cannot listen", id="a port in use"),
    ],
)
def test_a_bad_start_is_exit_2_with_the_cause(server, arguments, reason):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = [f"--port={taken.getsockname()[1]}", f"--metrics-port={free_port()}"]
        done = usher("serve", "--cert-dir", server.cert_dir, *ports, *arguments)
    assert (done.returncode, reason in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr


def test_a_malformed_kubeconfig_is_not_quoted(server, tmp_path):
    (tmp_path / "kubeconfig").write_text("users: [token: hunter2\n: }")
    done = usher("serve", "--cert-dir", server.cert_dir, "--kubeconfig", tmp_path / "kubeconfig")
    assert (done.returncode, "hunter2" in done.stderr) == (2, False)


def test_manifests_refuses_bad_input_and_never_prints_a_key(server, tmp_path):
    both = tmp_path / "both.pem"
    both.write_bytes((server.cert_dir / files.KEY).read_bytes() + (server.cert_dir / files.CA).read_bytes())
    printed = usher("manifests", "--url", "https://localhost:1/", "--ca-file", both).stdout
    assert printed == usher("manifests", "--url", "https://localhost:1", "--ca-file", server.cert_dir / files.CA).stdout
    assert [document["kind"][:5] for document in yaml.safe_load_all(printed)] == ["Mutat", "Valid"]
    assert usher("manifests", "--url", "http://localhost", "--ca-file", both).returncode == 2
    assert usher("manifests", "--url", "https://localhost", "--ca-file", server.cert_dir / files.KEY).returncode == 2
    assert usher("certs", "--out", tmp_path, "--host", "https://localhost").returncode == 2
