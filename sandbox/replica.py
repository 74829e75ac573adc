"""One `usher serve` process on loopback."""

import http.client
import json
import ssl
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from prometheus_client.parser import text_string_to_metric_families

from sandbox.control_plane import ControlPlane, Reply
from sandbox.processes import Process, free_port, run, wait_for
from webhook.tls import files

USHER = (sys.executable, "-m", "webhook")


def usher(*arguments: object) -> subprocess.CompletedProcess[str]:
    return run([*USHER, *arguments])


class Replica:
    """`arguments` follow `usher serve`. Unless they ask for `--tls-secret`, a certificate is made for it."""

    def __init__(self, folder: Path, *arguments: object) -> None:
        self.port, self.metrics_port = free_port(), free_port()
        self.cert_dir = folder / f"certs-{self.port}"
        if not any(str(argument).startswith("--tls-secret") for argument in arguments):
            files.write_new(self.cert_dir, ["127.0.0.1"])
        local = ["--host=127.0.0.1", f"--port={self.port}", f"--metrics-port={self.metrics_port}"]
        command = [*USHER, "serve", *arguments, *local, f"--cert-dir={self.cert_dir}"]
        self.process = Process(command, folder / f"usher-{self.port}.log")

    def __enter__(self) -> Self:
        try:
            self.process.wait_until(self.is_ready)
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()

    def register(self, plane: ControlPlane, *options: object) -> None:
        """Apply what `usher manifests` prints, and wait until the API server calls the webhooks."""
        printed = usher(
            "manifests", "--url", f"https://127.0.0.1:{self.port}", "--ca-file", self.cert_dir / files.CA, *options
        )
        if printed.returncode:
            raise RuntimeError(printed.stderr)
        plane.kubectl("apply", "-f", "-", stdin=printed.stdout)
        self.await_calls(plane)

    def await_calls(self, plane: ControlPlane) -> None:
        container = {"name": "probe", "image": "vc-controller-manager"}
        template = {"metadata": {"labels": {"app": "probe"}}, "spec": {"containers": [container]}}
        probe = {
            "metadata": {"name": "probe"},
            "spec": {"selector": {"matchLabels": {"app": "probe"}}, "template": template},
        }
        before = {route: self.metric("usher_reviews_total", route=route) for route in ("mutate", "validate")}

        def is_called() -> bool:
            plane.request("POST", "/apis/apps/v1/namespaces/default/deployments?dryRun=All", probe)
            return all(self.metric("usher_reviews_total", route=route) > count for route, count in before.items())

        wait_for(is_called, "the API server to call usher")

    def is_ready(self) -> bool:
        try:
            return self.get("/readyz").ok
        except OSError:
            return False

    def get(self, path: str) -> Reply:
        with closing(http.client.HTTPConnection("127.0.0.1", self.metrics_port, timeout=30)) as connection:
            connection.request("GET", path)
            return Reply(connection.getresponse())

    def post(self, path: str, body: object, tls: ssl.SSLContext | None = None) -> Reply:
        tls = tls or ssl.create_default_context(cafile=self.cert_dir / files.CA)
        with closing(http.client.HTTPSConnection("127.0.0.1", self.port, context=tls, timeout=30)) as connection:
            payload = body if isinstance(body, bytes) else json.dumps(body)
            connection.request("POST", path, payload, {"Content-Type": "application/json"})
            return Reply(connection.getresponse())

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples that have these labels."""
        samples = (
            sample for family in text_string_to_metric_families(self.get("/metrics").text) for sample in family.samples
        )
        return sum(
            sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()
        )

    def logs(self, event: str = "") -> list[dict[str, Any]]:
        lines = map(json.loads, self.process.log_file.read_text().split("\n")[:-1])
        return [line for line in lines if event in line["event"]]


def admission_review(document: dict[str, Any], **request: object) -> dict[str, Any]:
    """What the API server would send for a CREATE of `document`. `request` replaces fields of it."""
    group, _, version = document["apiVersion"].rpartition("/")
    defaults = {
        "uid": "00000000-0000-4000-8000-000000000000",
        "kind": {"group": group, "version": version, "kind": document["kind"]},
        "name": document["metadata"].get("name", ""),
        "namespace": document["metadata"].get("namespace", ""),
        "operation": "CREATE",
        "userInfo": {"username": "admin", "groups": ["system:masters"]},
        "object": document,
    }
    return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": defaults | request}
