"""Keeps the TLS Secret renewed, the certificate folder equal to it, and the webhook configurations trusting it.

Every replica does this. They agree because each write is conditional on the version that was read.
"""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

import structlog
from msgspec import Struct

from policies.engine import Kind
from policies.engine.views import Document
from webhook.cluster.api import Api
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import log_failure, now
from webhook.cluster.resources import Resource
from webhook.registration import CONFIGURATION_KINDS
from webhook.tls import files, issuing
from webhook.tls.renewal import CA_KEY, renewed

log = structlog.get_logger()

SECRET = Kind("", "Secret", "secrets", ("v1",), namespaced=True)
_POLL_SECONDS = 3
# Each API server learns of a new bundle from its own watch, normally within milliseconds.
_SETTLE_SECONDS = 10


class ManagedSecret(Struct, kw_only=True):
    home: Api
    namespace: str
    name: str
    hosts: Sequence[str]
    folder: Path
    # The API server that calls the webhooks, and the name of both configurations there.
    caller: Api
    configuration: str
    _held: dict[str, bytes] = {}
    _published: tuple[bytes, float] = (b"", 0)

    async def run(self) -> None:
        while True:
            try:
                await self._reconcile()
            except ClusterError as error:
                # Another replica wrote first; its version counts.
                if error.status == 409:
                    await asyncio.sleep(0.1)
                    continue
                log_failure(f"maintain the Secret {self.namespace}/{self.name} and the CA bundle", error)
            except OSError as error:
                log.error("cannot write the certificate folder", reason=str(error))
            await asyncio.sleep(_POLL_SECONDS)

    async def _reconcile(self) -> None:
        # In this order, a bundle that is older than another replica's cannot be written over it.
        paths = [Resource(kind, "v1").path(self.configuration) for kind in CONFIGURATION_KINDS]
        configurations = {path: await self.caller.get(path) for path in paths}
        held = await self._renew(_published_bundle(configurations.values()))
        if held != self._held:
            files.write(self.folder, held)
            self._held = held
        injected = False
        for path, configuration in configurations.items():
            if configuration and await self._inject(path, configuration, held[files.CA]):
                injected = True
        if injected or self._published[0] != held[files.CA]:
            self._published = held[files.CA], now()

    async def _renew(self, published: bytes) -> dict[str, bytes]:
        resource = Resource(SECRET, "v1", self.namespace)
        secret = await self.home.get(resource.path(self.name))
        stored = {key: b64decode(value) for key, value in (secret or {}).get("data", {}).items()}
        # A deleted Secret starts a rotation from the certificate that is in use, so that no call fails.
        held = stored if secret else {files.CA: published} | self._held | {CA_KEY: b""}
        bundle, since = self._published
        trusted = bundle == held.get(files.CA) and now() - since > _SETTLE_SECONDS
        wanted = stored | renewed(held, self.hosts, datetime.now(UTC), issuing.LEAF_LIFETIME, bundle_trusted=trusted)
        if wanted != stored:
            data = {key: b64encode(value).decode() for key, value in wanted.items()}
            if secret:
                await self.home.write("PUT", resource.path(self.name), secret | {"data": data})
            else:
                fresh = {"metadata": {"name": self.name}, "type": "kubernetes.io/tls", "data": data}
                await self.home.write("POST", resource.path(), fresh)
            changed = [key for key in (files.CA, files.CERTIFICATE) if wanted[key] != stored.get(key)]
            log.info("renewed the TLS Secret", secret=self.name, changed=changed)
        return wanted

    async def _inject(self, path: str, configuration: Document, bundle: bytes) -> bool:
        encoded = b64encode(bundle).decode()
        outdated = [
            {"name": webhook["name"], "clientConfig": {"caBundle": encoded}}
            for webhook in configuration.get("webhooks", ())
            if webhook["clientConfig"].get("caBundle") != encoded
        ]
        if outdated:
            patch = {
                "metadata": {"resourceVersion": configuration["metadata"]["resourceVersion"]},
                "webhooks": outdated,
            }
            await self.caller.write("PATCH", path, patch, "application/strategic-merge-patch+json")
            log.info("published the CA bundle", kind=configuration["kind"], name=self.configuration)
        return bool(outdated)


def _published_bundle(configurations: Iterable[Document | None]) -> bytes:
    webhooks = (webhook for configuration in configurations for webhook in (configuration or {}).get("webhooks", ()))
    return max((b64decode(webhook["clientConfig"].get("caBundle", "")) for webhook in webhooks), key=len, default=b"")
