"""The client library's HTTP client, set up for one kubeconfig context or for the Pod's own ServiceAccount."""

import asyncio
import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlsplit

import aiohttp
from kubernetes_asyncio import config
from kubernetes_asyncio.client import Configuration
from kubernetes_asyncio.client.rest import RESTClientObject
from multidict import CIMultiDict

from policies.engine.text import quoted
from policies.engine.views import Document
from webhook import __version__
from webhook.cluster.errors import ClusterError, KubeconfigError
from webhook.cluster.exec_plugin import plugin_credentials
from webhook.cluster.kubeconfig import KubeContext, kubeconfig_paths, read_context
from webhook.cluster.proxies import proxy_for

# In place of a kubeconfig: the Pod's own ServiceAccount.
IN_CLUSTER = Path("in-cluster")
_POD_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
# The values of `auth-provider` that the library knows.
_AUTH_PROVIDERS = ("oidc", "gcp")
# kubectl runs no credential plugin for a user who has one of these.
_STATIC_CREDENTIALS = ("token", "username", "client-certificate", "client-certificate-data")


class Client:
    """The credentials as they were read at one time, and the connections that use them."""

    def __init__(self, settings: Configuration, context: KubeContext) -> None:
        self.context_name = context.name
        self.namespace = context.namespace
        self.opened = time.monotonic()
        # Left to itself, aiohttp would read ~/.netrc, and NO_PROXY in another way than kubectl.
        settings.trust_env = False
        settings.proxy = _usable(settings.proxy or proxy_for(settings.host or "", os.environ))
        # Python 3.13 asks more of a certificate than Go does, such as an Authority Key Identifier.
        settings.disable_strict_ssl_verification = True
        self._settings: Any = settings
        self._headers = [
            ("User-Agent", f"usher/{__version__}"),
            ("Accept", "application/json"),
            # Inflating a page would hold up reviews for longer than reading it does.
            ("Accept-Encoding", "identity"),
            *_impersonation(context.user),
        ]
        # The library's ApiClient cannot send a header twice, as each impersonated group needs.
        self._http: Any = RESTClientObject(settings)

    @classmethod
    async def open(cls, kubeconfig: Path | None, context_name: str | None) -> Self:
        """With no kubeconfig, it uses the ones that kubectl would. Raises ClusterError."""
        settings = Configuration()
        paths = kubeconfig_paths(kubeconfig)
        try:
            if kubeconfig == IN_CLUSTER:
                config.load_incluster_config(settings)
                context = KubeContext("", await asyncio.to_thread(_POD_NAMESPACE.read_text), {}, {})
            else:
                context = await asyncio.to_thread(read_context, paths, context_name)
                await _configure(settings, context)
            return cls(settings, context)
        except Exception as error:  # The library raises whatever a malformed value leads it to, and may quote it.
            is_safe_to_show = isinstance(error, KubeconfigError | config.ConfigException | OSError)
            reason = error if is_safe_to_show else "it is malformed"
            raise ClusterError(f"cannot use the kubeconfig {os.pathsep.join(map(str, paths))}: {reason}") from None

    async def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, object],
        headers: Mapping[str, str],
        body: object,
        seconds: float,
    ) -> aiohttp.ClientResponse:
        every_header = CIMultiDict(self._headers)
        every_header.update(headers)
        if authorization := await self._settings.get_api_key_with_prefix("BearerToken"):
            every_header["Authorization"] = authorization.strip()
        response: aiohttp.ClientResponse = await self._http.request(
            method,
            self._settings.host + path,
            query_params=list(query.items()),
            headers=every_header,
            body=body,
            _preload_content=False,
            _request_timeout=aiohttp.ClientTimeout(total=seconds, ceil_threshold=float("inf")),
        )
        return response

    async def close(self) -> None:
        await self._http.close()


async def _configure(settings: Configuration, context: KubeContext) -> None:
    document = {
        "contexts": [{"name": "chosen", "context": {"cluster": "chosen", "user": "chosen"}}],
        "clusters": [{"name": "chosen", "cluster": context.cluster}],
        "users": [{"name": "chosen", "user": await _credentials(context)}],
    }
    if urlsplit(context.cluster["server"]).scheme not in ("http", "https"):
        raise KubeconfigError(f"the server of the context {quoted(context.name)} must start with https://")
    await config.load_kube_config_from_dict(document, "chosen", settings)


async def _credentials(context: KubeContext) -> Document:
    """The context's user, with the token file read and the credential plugin run."""
    user = dict(context.user)
    provider = user.get("auth-provider", {}).get("name")
    if provider and provider not in _AUTH_PROVIDERS:
        raise KubeconfigError(f"the auth-provider {quoted(provider)} is not supported; use an exec plugin")
    if token_file := user.pop("tokenFile", None):
        try:
            user["token"] = (await asyncio.to_thread(Path(token_file).read_text)).strip()
        except OSError:
            if "token" not in user:
                raise
    plugin = user.pop("exec", None)
    if plugin and user.keys().isdisjoint(_STATIC_CREDENTIALS):
        user |= await plugin_credentials(plugin, context.cluster)
    if not str(user.get("token", "")).strip().isprintable():
        raise KubeconfigError("the token holds a line break or another control character; write it on one line")
    return user


def _impersonation(user: Document) -> Iterator[tuple[str, str]]:
    """The headers for `as` and its relatives, as in client-go's transport/round_trippers.go."""
    if "as" not in user:
        if needing := sorted(user.keys() & {"as-uid", "as-groups", "as-user-extra"}):
            raise KubeconfigError(f"{needing[0]} needs a user to act as; add `as`")
        return
    yield "Impersonate-User", str(user["as"])
    if "as-uid" in user:
        yield "Impersonate-Uid", str(user["as-uid"])
    for group in user.get("as-groups", ()):
        yield "Impersonate-Group", str(group)
    for key, values in user.get("as-user-extra", {}).items():
        for value in values:
            yield f"Impersonate-Extra-{quote(key, safe='')}", str(value)


def _usable(proxy: str | None) -> str | None:
    scheme = urlsplit(proxy).scheme if proxy else "http"
    if scheme not in ("http", "https"):
        raise KubeconfigError(f"a {quoted(scheme)} proxy is not supported; use an http or https one")
    return proxy
