"""Runs a kubeconfig's credential plugin. It follows client-go's plugin/pkg/client/auth/exec/exec.go.

The client library can run one too, but it keeps what the plugin prints, so a user never sees the request to log in.
"""

import asyncio
import base64
import os
import sys
from pathlib import Path

import msgspec

from policies.engine.decoding import decode
from policies.engine.text import printable, quoted
from policies.engine.views import Document, View
from webhook.cluster.errors import KubeconfigError

_CLUSTER_KEYS = ("server", "tls-server-name", "insecure-skip-tls-verify", "certificate-authority-data", "proxy-url")
_CLUSTER_EXTENSION = "client.authentication.k8s.io/exec"


class _Variable(View):
    name: str = ""
    value: str = ""


class _Plugin(View):
    api_version: str = ""
    command: str = ""
    args: tuple[str, ...] = ()
    env: tuple[_Variable, ...] = ()
    install_hint: str = ""
    interactive_mode: str = "IfAvailable"
    provide_cluster_info: bool = False


class _Status(View):
    token: str = ""
    client_certificate_data: str = ""
    client_key_data: str = ""


class _ExecCredential(View):
    api_version: str = ""
    status: _Status = msgspec.field(default_factory=_Status)


async def plugin_credentials(settings: Document, cluster: Document) -> Document:
    """Run the plugin of a user's `exec`, and return its answer as the keys of a kubeconfig's user."""
    plugin, mistyped = decode(msgspec.json.encode(settings), _Plugin)
    if mistyped:
        raise KubeconfigError(f"exec.{mistyped[0].field} must be {mistyped[0].expected}")
    if not (plugin.command and plugin.api_version):
        raise KubeconfigError("exec needs both a command and an apiVersion")
    try:
        answer = msgspec.json.decode(await _run(plugin, cluster), type=_ExecCredential)
    except msgspec.DecodeError:
        raise _failure(plugin, "did not print an ExecCredential") from None
    if answer.api_version != plugin.api_version:
        raise _failure(plugin, f"answered in {quoted(answer.api_version)}, not in {quoted(plugin.api_version)}")
    status = answer.status
    credentials = {"token": status.token} if status.token else {}
    if status.client_certificate_data and status.client_key_data:
        credentials["client-certificate-data"] = _base64(status.client_certificate_data.encode())
        credentials["client-key-data"] = _base64(status.client_key_data.encode())
    if not credentials:
        raise _failure(plugin, "gave neither a token nor a certificate with its key")
    return credentials


async def _run(plugin: _Plugin, cluster: Document) -> bytes:
    """The plugin shares our standard error, on which it prompts. It gets our standard input if that is a terminal."""
    interactive = plugin.interactive_mode != "Never" and sys.stdin is not None and sys.stdin.isatty()
    if plugin.interactive_mode == "Always" and not interactive:
        raise _failure(plugin, "has interactiveMode Always, but standard input is not a terminal")
    spec: Document = {"interactive": interactive}
    if plugin.provide_cluster_info:
        spec["cluster"] = _cluster_info(cluster)
    request = {"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec}
    environment = os.environ | {variable.name: variable.value for variable in plugin.env}
    environment["KUBERNETES_EXEC_INFO"] = msgspec.json.encode(request).decode()
    try:
        process = await asyncio.create_subprocess_exec(
            plugin.command,
            *plugin.args,
            env=environment,
            stdin=None if interactive else asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
        )
    except FileNotFoundError:
        hint = printable(" ".join(plugin.install_hint.split()))
        raise _failure(plugin, f"is not installed. {hint}" if hint else "is not installed") from None
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    if process.returncode:
        raise _failure(plugin, f"failed with exit status {process.returncode}")
    return output


def _cluster_info(cluster: Document) -> Document:
    info = {key: cluster[key] for key in _CLUSTER_KEYS if key in cluster}
    if "certificate-authority" in cluster:
        info.setdefault("certificate-authority-data", _base64(Path(cluster["certificate-authority"]).read_bytes()))
    for extension in cluster.get("extensions", ()):
        if extension.get("name") == _CLUSTER_EXTENSION:
            info["config"] = extension.get("extension")
    return info


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _failure(plugin: _Plugin, what: str) -> KubeconfigError:
    return KubeconfigError(f"the credential plugin {printable(plugin.command)} {what}")
