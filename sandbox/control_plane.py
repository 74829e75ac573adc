"""etcd and kube-apiserver on loopback, with kubectl and a small HTTP client for them."""

import http.client
import json
import secrets
import ssl
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from sandbox import tools
from sandbox.processes import Process, free_port, run
from webhook.tls import files


class ControlPlane:
    def __init__(self, folder: Path, *flags: str) -> None:
        self._etcd, self._apiserver, self._kubectl = tools.require(*tools.CONTROL_PLANE)
        self.folder = folder
        self.port, self.etcd_port = free_port(), free_port()
        self.token = secrets.token_hex(16)
        self._flags = flags
        self._pki = folder / "pki"
        files.write_new(self._pki, ["127.0.0.1"])
        self._tls = ssl.create_default_context(cafile=self._pki / files.CA)
        self.kubeconfig = self.write_kubeconfig("admin", self.token)
        self._running = ExitStack()
        # While it is set, calls share this connection and save a TLS handshake each.
        self._shared: http.client.HTTPSConnection | None = None

    def __enter__(self) -> Self:
        client, peer = f"http://127.0.0.1:{self.etcd_port}", f"http://127.0.0.1:{free_port()}"
        command = [
            self._etcd,
            f"--data-dir={self.folder / 'etcd'}",
            f"--listen-client-urls={client}",
            f"--advertise-client-urls={client}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
        ]
        with ExitStack() as starting:
            self._running = starting
            starting.callback(Process(command, self.folder / "etcd.log").kill)
            self.start_apiserver()
            self._running = starting.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def start_apiserver(self) -> None:
        tokens = self.folder / "tokens.csv"
        tokens.write_text(f"{self.token},admin,admin,system:masters\n")
        key = self._pki / files.KEY
        command = [
            self._apiserver,
            f"--etcd-servers=http://127.0.0.1:{self.etcd_port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            f"--tls-cert-file={self._pki / files.CERTIFICATE}",
            f"--tls-private-key-file={key}",
            f"--token-auth-file={tokens}",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={self._pki / files.CERTIFICATE}",
            f"--service-account-signing-key-file={key}",
            # Even a call to a Service stays on this machine.
            "--service-cluster-ip-range=127.96.0.0/24",
            "--endpoint-reconciler-type=none",
            *self._flags,
        ]
        self.apiserver = Process(command, self.folder / "kube-apiserver.log")
        self._running.callback(self.apiserver.kill)
        self.apiserver.wait_until(self._is_ready)

    def write_kubeconfig(self, name: str, token: str, port: int | None = None) -> Path:
        server = {
            "server": f"https://127.0.0.1:{port or self.port}",
            "certificate-authority": str(self._pki / files.CA),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "sandbox", "cluster": server}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": "sandbox", "context": {"cluster": "sandbox", "user": name}}],
            "current-context": "sandbox",
        }
        path = self.folder / f"{name}.kubeconfig"
        path.touch(mode=0o600)
        path.write_text(json.dumps(config))
        return path

    def kubectl(
        self, *arguments: object, stdin: str | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        command = [self._kubectl, f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'cache'}"]
        done = run([*command, *arguments], stdin or "")
        if check and done.returncode:
            raise RuntimeError(f"kubectl {' '.join(map(str, arguments))}: {done.stderr}")
        return done

    def install_crds(self, path: Path) -> None:
        self.kubectl("apply", "--server-side", "-f", path)
        self.kubectl("wait", "--for=condition=Established", "--timeout=60s", "-f", path)

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=self._tls, timeout=60)

    @contextmanager
    def one_connection(self) -> Iterator[None]:
        """For a block that makes many calls from one thread."""
        with closing(self.connect()) as self._shared:
            try:
                yield
            finally:
                self._shared = None

    def request(
        self, method: str, path: str, body: object = None, connection: http.client.HTTPSConnection | None = None
    ) -> "Reply":
        """One call as the administrator. A PATCH is a merge patch."""
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
        connection = connection or self._shared
        used = connection or self.connect()
        try:
            used.request(method, path, None if body is None else json.dumps(body), headers)
            return Reply(used.getresponse())
        finally:
            if connection is None:
                used.close()

    def _is_ready(self) -> bool:
        try:
            return all(self.request("GET", path).ok for path in ("/readyz", "/api/v1/namespaces/default"))
        except OSError:
            return False


class Reply:
    def __init__(self, response: http.client.HTTPResponse) -> None:
        self.status = response.status
        self.ok = response.status < 300
        self.text = response.read().decode()
        self.warnings = response.headers.get_all("Warning") or []

    @property
    def json(self) -> Any:
        return json.loads(self.text)

    def __repr__(self) -> str:
        return f"Reply({self.status}, {self.text[:600]}, {self.warnings})"
