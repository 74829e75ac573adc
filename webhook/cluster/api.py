"""Raw calls to the API server. The client's generated models are slow, so bodies stay bytes."""

import asyncio
import copy
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import aiohttp
import msgspec
from kubernetes_asyncio import config
from kubernetes_asyncio.client import ApiClient, Configuration

from policies.engine.request import FIELD_MANAGER
from policies.engine.views import Document
from webhook import __version__
from webhook.cluster.errors import ClusterError
from webhook.nesting import read_document

# In place of a kubeconfig: the Pod's own ServiceAccount.
IN_CLUSTER = Path("in-cluster")
_POD_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
# A write that a leader starts just before it must stop has to end before another can take over.
CALL_SECONDS = 4.0
# Watches that are open on a replaced client have ended by then.
_RETIRE_CLIENT_SECONDS = 600

Query = Mapping[str, object]


class _Status(msgspec.Struct):
    message: str = ""


class _Session:
    """Credentials and the client that is built from them."""

    def __init__(self, kubeconfig: Path | None, context: str | None) -> None:
        self._kubeconfig = kubeconfig
        self._context = context
        self._clients: list[tuple[float, ApiClient]] = []
        self._lock = asyncio.Lock()
        self.namespace = "default"

    @property
    def client(self) -> ApiClient:
        return self._clients[-1][1]

    async def open(self) -> None:
        settings = Configuration()
        try:
            if self._kubeconfig == IN_CLUSTER:
                config.load_incluster_config(settings)
                self.namespace = await asyncio.to_thread(_POD_NAMESPACE.read_text)
            else:
                file = self._kubeconfig and str(self._kubeconfig)
                loader = await config.load_kube_config(file, self._context, settings, persist_config=False)
                self.namespace = (loader.current_context or {}).get("context", {}).get("namespace") or "default"
            client = ApiClient(settings)
        except Exception as error:  # The loader raises whatever a malformed file leads it to.
            # Only its own messages are safe to show: a YAML error quotes the file, credentials and all.
            reason = error if isinstance(error, config.ConfigException | OSError) else "it is malformed"
            raise ClusterError(
                f"cannot use the kubeconfig {self._kubeconfig or ''}: {reason}".replace(" :", ":")
            ) from None
        client.user_agent = f"usher/{__version__}"
        self._clients.append((time.monotonic(), client))

    async def renew(self, refused: ApiClient) -> None:
        """Read the credentials again: all but the Pod's own token expire without telling the client."""
        async with self._lock:
            if refused is self.client and time.monotonic() - self._clients[-1][0] > CALL_SECONDS:
                await self.open()
                while time.monotonic() - self._clients[1][0] > _RETIRE_CLIENT_SECONDS:
                    await self._clients.pop(0)[1].close()

    async def close(self) -> None:
        for _, client in self._clients:
            await client.close()


class Api:
    """With no kubeconfig, it uses the one that kubectl would."""

    def __init__(self, kubeconfig: Path | None, context: str | None = None) -> None:
        self._session = _Session(kubeconfig, context)
        self._may_write: Callable[[], bool] = lambda: True

    async def __aenter__(self) -> Self:
        await self._session.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    @property
    def namespace(self) -> str:
        return self._session.namespace

    def fenced(self, may_write: Callable[[], bool]) -> "Api":
        """The same connection, but it refuses to write once `may_write` is false."""
        fenced = copy.copy(self)
        fenced._may_write = may_write
        return fenced

    async def get(self, path: str) -> Document | None:
        """An object, or None if there is none."""
        try:
            async with self.call("GET", path) as response:
                return read_document(await response.read())
        except ClusterError as error:
            if error.status == 404:
                return None
            raise

    async def write(
        self, method: str, path: str, body: object = None, content_type: str = "application/json", **query: object
    ) -> Document:
        if not self._may_write():
            raise ClusterError("this replica no longer leads")
        query["fieldManager"] = FIELD_MANAGER
        async with self.call(method, path, query, {"Content-Type": content_type}, body) as response:
            return read_document(await response.read())

    @asynccontextmanager
    async def call(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        headers: Mapping[str, str] | None = None,
        body: object = None,
        seconds: float = CALL_SECONDS,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """The response, if it is a success. `seconds` covers reading it too; any failure is a ClusterError."""
        client: Any = self._session.client
        try:
            response = await client.call_api(
                path,
                method,
                query_params=list((query or {}).items()),
                # Inflating a page would hold up reviews for longer than reading it does.
                header_params={"Accept": "application/json", "Accept-Encoding": "identity", **(headers or {})},
                body=body,
                auth_settings=["BearerToken"],
                _preload_content=False,
                _request_timeout=aiohttp.ClientTimeout(total=seconds, ceil_threshold=float("inf")),
            )
            async with response:
                if response.status == 401:
                    await self._session.renew(client)
                if response.status >= 400:
                    raise await _refusal(response)
                yield response
        except TimeoutError:
            raise ClusterError(f"the API server did not finish its answer within {seconds:.3g} s") from None
        except (aiohttp.ClientError, OSError) as error:
            raise ClusterError(f"cannot reach the API server: {error}") from None
        except msgspec.DecodeError as error:
            raise ClusterError(f"the answer is not the API server's: {error}") from None


async def _refusal(response: aiohttp.ClientResponse) -> ClusterError:
    try:
        message = msgspec.json.decode(await response.read(), type=_Status).message
    except msgspec.DecodeError:
        message = ""
    delay = response.headers.get("Retry-After", "")
    return ClusterError(message or f"HTTP {response.status}", response.status, int(delay) if delay.isdecimal() else 0)
