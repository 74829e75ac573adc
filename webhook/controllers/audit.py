"""The periodic audit: judges what is stored, which catches races and what was admitted while usher was down."""

import asyncio
import time
from collections.abc import Callable, Collection

import structlog
from prometheus_client import Gauge

from policies.engine import Kind
from policies.engine.batch import judge_stored
from policies.engine.config import Config
from policies.engine.engine import Engine
from policies.engine.manifest import Manifest
from webhook.cluster.api import Api
from webhook.cluster.cache import Cache
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import BACKGROUND, Pacer, log_failure
from webhook.cluster.resources import Resource
from webhook.controllers.reports import Reports

log = structlog.get_logger()

_FINDINGS = Gauge("usher_audit_findings", "Findings on stored objects in the last audit.", ["rule", "severity"])
_FINISHED = Gauge("usher_audit_finished_timestamp_seconds", "When this replica last finished an audit.")
_UNREADABLE = Gauge("usher_audit_unreadable_kinds", "Kinds that the last audit could not list.")
_EXPIRED = Gauge("usher_audit_expired_exceptions", "Exceptions in the configuration whose time has passed.")

# Whole objects are large, and a ConfigMap may hold a megabyte.
_PAGE_SIZE = 50


class Audit:
    def __init__(
        self, api: Api, cache: Cache, engine: Callable[[], Engine], interval: float, skip: Collection[str]
    ) -> None:
        self._api = api
        self._cache = cache
        self._engine = engine
        self._interval = interval
        self._skip = skip
        self._by_kind: dict[Kind, Reports] = {}

    async def run(self) -> None:
        try:
            while True:
                await self._audit()
                await asyncio.sleep(self._interval)
        finally:
            # The next leader exports its own, and a sum over replicas must not count both.
            _FINDINGS.clear()
            _EXPIRED.set(0)

    async def _audit(self) -> None:
        engine = self._engine()
        earlier, self._by_kind = self._by_kind, {}
        unreadable = 0
        for kind in engine.judged_kinds:
            resource = self._cache.discovery.resource(kind)
            if resource and kind.resource not in self._skip:
                try:
                    self._by_kind[kind] = await self._judge_all(engine, resource)
                except ClusterError as error:
                    log_failure(f"list {kind.resource} for the audit", error)
                    unreadable += 1
                    # Without the earlier results, an outage would look like a clean cluster.
                    self._by_kind[kind] = earlier.get(kind, Reports())
        reports = Reports()
        for part in self._by_kind.values():
            reports.include(part)
        _FINDINGS.clear()
        for labels, count in reports.counts.items():
            _FINDINGS.labels(*labels).set(count)
        _UNREADABLE.set(unreadable)
        _report_expired_exceptions(engine.config)
        await reports.publish(self._api, self._cache.discovery)
        _FINISHED.set_to_current_time()
        log.info("audited", findings=reports.counts.total(), unreadable=unreadable)

    async def _judge_all(self, engine: Engine, resource: Resource) -> Reports:
        reports, pacer = Reports(), Pacer(BACKGROUND)
        async for page in resource.pages(self._api, _PAGE_SIZE):
            manifests = (Manifest(resource.whole(item), engine) for item in page.items or ())
            for judged in judge_stored(engine, manifests, self._cache.state, time.time(), details=(), in_server=True):
                for crash in judged.decision.crashes:
                    log.error("a policy failed", policy=crash.where, kind=resource.kind.name, exc_info=crash.error)
                if judged.decision.judged:
                    reports.add(judged.manifest, judged.decision.findings)
                await pacer.turn()
        return reports


def _report_expired_exceptions(config: Config) -> None:
    expired = config.expired_exceptions(time.time())
    _EXPIRED.set(len(expired))
    for exception in expired:
        log.warning(
            "an exception has expired; remove it, or extend `until`",
            rules=exception.rules,
            until=exception.until,
            reason=exception.reason,
        )
