"""The chart, installed with helm, with local processes in place of its Pods."""

import base64
import json
import subprocess
from contextlib import ExitStack

from sandbox.processes import isolated_environment
from sandbox.replica import Replica
from tests.live.relay import Relay
from tests.support import ROOT

NAMESPACE = "usher-system"
CHART = ROOT / "charts" / "usher"


class Release(ExitStack):
    def __init__(self, helm, plane):
        super().__init__()
        self._helm, self.plane = helm, plane
        self.service = self.enter_context(Relay())

    def helm(self, *arguments):
        homes = {f"HELM_{name}_HOME": str(self.plane.folder / "helm") for name in ("CACHE", "CONFIG", "DATA")}
        command = [
            self._helm,
            f"--kubeconfig={self.plane.kubeconfig}",
            f"--namespace={NAMESPACE}",
            *map(str, arguments),
        ]
        done = subprocess.run(command, capture_output=True, text=True, env=isolated_environment() | homes, check=False)
        assert done.returncode == 0, done.stderr
        return done

    def install(self, *options):
        """Install or upgrade, and then point the Service at this machine."""
        self.plane.kubectl("delete", "service", "usher", "-n", NAMESPACE, "--ignore-not-found")
        done = self.helm(
            "upgrade",
            "--install",
            "--create-namespace",
            "usher",
            CHART,
            f"--set=service.port={self.service.port}",
            *options,
        )
        self.plane.kubectl("delete", "service", "usher", "-n", NAMESPACE)
        self.plane.kubectl("create", "service", "externalname", "usher", "-n", NAMESPACE, "--external-name=localhost")
        return done

    def get(self, kind, name="usher"):
        return json.loads(self.plane.kubectl("get", kind, name, "-n", NAMESPACE, "-o", "json").stdout)

    def secret(self):
        return {key: base64.b64decode(value) for key, value in self.get("secret", "usher-tls")["data"].items()}

    def bundles(self):
        configurations = (self.get(f"{kind}webhookconfiguration") for kind in ("mutating", "validating"))
        webhooks = (webhook for configuration in configurations for webhook in configuration["webhooks"])
        return {base64.b64decode(webhook["clientConfig"].get("caBundle", "")) for webhook in webhooks}

    def kubeconfig(self, api_port=None):
        token = self.plane.kubectl("create", "token", "usher", "-n", NAMESPACE).stdout.strip()
        return self.plane.write_kubeconfig(f"pod-{token[-8:]}", token, api_port)

    def pod(self, *more, api_port=None):
        """A process with the Deployment's own arguments and ServiceAccount. It may not be ready yet."""
        mounted = self.plane.folder / "config"
        mounted.mkdir(exist_ok=True)
        for name, text in self.get("configmap")["data"].items():
            (mounted / name).write_text(text)
        command, *arguments = self.get("deployment")["spec"]["template"]["spec"]["containers"][0]["args"]
        assert command == "serve"
        arguments = [argument.replace("/etc/usher/config", str(mounted)) for argument in arguments]
        replica = Replica(self.plane.folder, *arguments, f"--kubeconfig={self.kubeconfig(api_port)}", *more)
        self.callback(replica.process.kill)
        return replica

    def put_in_service(self, replica):
        replica.process.wait_until(replica.is_ready)
        self.service.backends.append(replica.port)
        return replica
