"""Finds, merges and reads kubeconfig files as kubectl does. It follows client-go's tools/clientcmd/loader.go.

The client library has a merger of its own, but there the last `current-context` wins, which is another cluster.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import yaml

from policies.engine.decoding import decode
from policies.engine.text import did_you_mean, quoted
from policies.engine.views import Document, View
from webhook.cluster.errors import KubeconfigError

# The keys of a cluster or a user that name a file. A relative name starts at the kubeconfig that holds it.
_FILE_KEYS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")


class _ContextFields(View):
    cluster: str = ""
    user: str = ""
    namespace: str = ""


class _NamedEntry(View):
    name: str = ""
    context: _ContextFields = msgspec.field(default_factory=_ContextFields)
    cluster: dict[str, Any] = {}
    user: dict[str, Any] = {}


class _File(View, rename="kebab"):
    current_context: str = ""
    contexts: tuple[_NamedEntry, ...] = ()
    clusters: tuple[_NamedEntry, ...] = ()
    users: tuple[_NamedEntry, ...] = ()


class KubeContext(NamedTuple):
    """One context with its cluster and user. Their file names are absolute, and no value is empty."""

    name: str
    namespace: str
    cluster: Document
    user: Document


def kubeconfig_paths(given: Path | None) -> list[Path]:
    """A file that the user names must exist. Of those in KUBECONFIG, one is enough."""
    listed = [str(given)] if given else os.environ.get("KUBECONFIG", "").split(os.pathsep)
    names = [name for name in listed if name] or ["~/.kube/config"]
    # Unlike those of Path, these two functions do not raise for a missing home or a folder that may not be read.
    candidates = [os.path.expanduser(name) for name in names]  # noqa: PTH111
    existing = [name for name in candidates if os.path.exists(name)]  # noqa: PTH110
    return [Path(name) for name in existing or candidates[:1]]


def read_context(paths: Sequence[Path], name: str | None) -> KubeContext:
    """The named context, or else the current one. Whatever several files define, the first one wins."""
    contexts: dict[str, _ContextFields] = {}
    clusters: dict[str, Document] = {}
    users: dict[str, Document] = {}
    for path in paths:
        file, folder = _read(path), path.absolute().parent
        name = name or file.current_context
        contexts = {entry.name: entry.context for entry in file.contexts} | contexts
        clusters = {entry.name: _resolved(entry.cluster, folder) for entry in file.clusters} | clusters
        users = {entry.name: _resolved(entry.user, folder) for entry in file.users} | users
    if not name:
        raise KubeconfigError("it has no current-context; set one, or name one with --context")
    if name not in contexts:
        raise KubeconfigError(f"it has no context {quoted(name)}{did_you_mean(name, contexts)}")
    context = contexts[name]
    if not clusters.get(context.cluster, {}).get("server"):
        raise KubeconfigError(f"it has no server for the cluster {quoted(context.cluster)} of {quoted(name)}")
    return KubeContext(name, context.namespace or "default", clusters[context.cluster], users.get(context.user, {}))


def _read(path: Path) -> _File:
    try:
        document = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError:
        # The parser's own message quotes the file, credentials and all.
        raise KubeconfigError(f"{path} is malformed: it is not valid YAML") from None
    if not isinstance(document, dict):
        raise KubeconfigError(f"{path} is malformed: it is not a mapping")
    file, mistyped = decode(msgspec.json.encode(document), _File)
    if mistyped:
        raise KubeconfigError(f"{path} is malformed: {mistyped[0].field} must be {mistyped[0].expected}")
    return file


def _resolved(entry: Document, folder: Path) -> Document:
    resolved = {key: value for key, value in entry.items() if value}
    for key in resolved.keys() & _FILE_KEYS:
        resolved[key] = str(folder / str(resolved[key]))
    plugin = resolved.get("exec")
    # A command without a folder is looked up on PATH.
    if isinstance(plugin, dict) and os.sep in str(plugin.get("command")):
        resolved["exec"] = plugin | {"command": str(folder / str(plugin["command"]))}
    return resolved
