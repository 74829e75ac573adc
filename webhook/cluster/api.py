"""Raw calls to the API server. The client library's generated models are slow, so bodies stay bytes."""

import asyncio
import copy
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

import aiohttp
import msgspec

from policies.engine.request import FIELD_MANAGER
from policies.engine.views import Document
from webhook.cluster.client import IN_CLUSTER, Client
from webhook.cluster.errors import ClusterError
from webhook.nesting import read_document

__all__ = ["CALL_SECONDS", "IN_CLUSTER", "Api", "Query"]

# A write that a leader starts just before it must stop has to end before another can take over.
CALL_SECONDS = 4.0
# Watches that are open on a replaced client have ended by then.
_RETIRE_CLIENT_SECONDS = 600
# As in client-go.
_MOST_RETRIES = 10
# A longer wait is left to the caller, which can say why nothing happens.
_LONGEST_RETRY_SECONDS = 30

Query = Mapping[str, object]


class _Status(msgspec.Struct):
    message: str = ""


class _Session:
    """The current client, and the earlier ones that may still have watches open."""

    def __init__(self, kubeconfig: Path | None, context: str | None) -> None:
        self._kubeconfig = kubeconfig
        self._context = context
        self._clients: list[Client] = []
        self._lock = asyncio.Lock()

    @property
    def client(self) -> Client:
        return self._clients[-1]

    async def open(self) -> None:
        self._clients.append(await Client.open(self._kubeconfig, self._context))
        # A later `kubectl config use-context` must not move a running process to another cluster.
        self._context = self.client.context_name

    async def renew(self, refused: Client) -> None:
        """Read the credentials again: all but the Pod's own token expire without telling the client."""
        async with self._lock:
            if refused is self.client and time.monotonic() - refused.opened > CALL_SECONDS:
                await self.open()
                while time.monotonic() - self._clients[1].opened > _RETIRE_CLIENT_SECONDS:
                    await self._clients.pop(0).close()

    async def close(self) -> None:
        for client in self._clients:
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
        return self._session.client.namespace

    @property
    def context_name(self) -> str:
        """The kubeconfig's context that is in use. It is empty for a Pod's own ServiceAccount."""
        return self._session.client.context_name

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
        """The response, if it is a success. `seconds` covers reading it too; any failure is a ClusterError.

        After a 429 the call is made again. Each try of a read has `seconds` anew, and those of a write share them.
        """
        try:
            async with await self._accepted(method, path, query or {}, headers or {}, body, seconds) as response:
                yield response
        except TimeoutError:
            raise ClusterError(f"the API server did not finish its answer within {seconds:.3g} s") from None
        except aiohttp.ClientHttpProxyError as error:
            # Its own text holds the proxy's URL, which may hold a password.
            raise ClusterError(f"cannot reach the API server: the proxy answered HTTP {error.status}") from None
        except (aiohttp.ClientError, OSError) as error:
            raise ClusterError(f"cannot reach the API server: {error}") from None
        except msgspec.DecodeError as error:
            raise ClusterError(f"the answer is not the API server's: {error}") from None

    async def _accepted(
        self, method: str, path: str, query: Query, headers: Mapping[str, str], body: object, seconds: float
    ) -> aiohttp.ClientResponse:
        deadline = time.monotonic() + seconds
        retries = 0
        while True:
            client = self._session.client
            response = await client.send(method, path, query, headers, body, seconds)
            if response.status < 400:
                return response
            async with response:
                refusal = await _refusal(response)
            if refusal.status == 401:
                await self._session.renew(client)
            wait = refusal.retry_after if "Retry-After" in response.headers else 1
            if method != "GET":
                seconds = deadline - time.monotonic() - wait
            if refusal.status != 429 or retries == _MOST_RETRIES or wait > _LONGEST_RETRY_SECONDS or seconds <= 0:
                raise refusal
            retries += 1
            await asyncio.sleep(wait)


async def _refusal(response: aiohttp.ClientResponse) -> ClusterError:
    try:
        message = msgspec.json.decode(await response.read(), type=_Status).message
    except msgspec.DecodeError:
        message = ""
    delay = response.headers.get("Retry-After", "")
    return ClusterError(message or f"HTTP {response.status}", response.status, int(delay) if delay.isdecimal() else 0)
