"""The periodic audit: judges what is stored, which catches races and what was admitted while usher was down."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Collection

import structlog
from prometheus_client import Gauge

from policies.engine import Kind
from policies.engine.batch import Manifest
from policies.engine.engine import Engine
from webhook.cluster.api import Api
from webhook.cluster.cache import Cache
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import Pacer, log_failure
from webhook.cluster.resources import Resource
from webhook.controllers.reports import Reports

log = structlog.get_logger()

_FINDINGS = Gauge("usher_audit_findings", "Findings on stored objects in the last audit.", ["rule", "severity"])
_FINISHED = Gauge("usher_audit_finished_timestamp_seconds", "When this replica last finished an audit.")
_UNREADABLE = Gauge("usher_audit_unreadable_kinds", "Kinds that the last audit could not list.")

# Whole objects are large, and a ConfigMap may hold a megabyte.
_PAGE_SIZE = 50


def audited_kinds(engine: Engine) -> list[Kind]:
    return list(dict.fromkeys(kind for policy in engine.policies for kind in policy.kinds))


class Audit:
    def __init__(
        self, api: Api, cache: Cache, engine: Callable[[], Engine], interval: float, skip: Collection[str]
    ) -> None:
        self._api = api
        self._cache = cache
        self._engine = engine
        self._interval = interval
        self._skip = skip

    async def run(self) -> None:
        try:
            while True:
                await self._audit()
                await asyncio.sleep(self._interval)
        finally:
            # The next leader exports its own, and a sum over replicas must not count both.
            _FINDINGS.clear()

    async def _audit(self) -> None:
        engine = self._engine()
        counts: Counter[tuple[str, str]] = Counter()
        reports = Reports()
        unreadable = 0
        for kind in audited_kinds(engine):
            if kind.resource not in self._skip and (resource := self._cache.discovery.resource(kind)):
                try:
                    await self._judge_all(engine, resource, counts, reports)
                except ClusterError as error:
                    log_failure(f"list {kind.resource} for the audit", error)
                    unreadable += 1
        _FINDINGS.clear()
        for labels, count in counts.items():
            _FINDINGS.labels(*labels).set(count)
        _UNREADABLE.set(unreadable)
        await reports.publish(self._api, self._cache.discovery)
        _FINISHED.set_to_current_time()
        log.info("audited", findings=counts.total(), unreadable=unreadable)

    async def _judge_all(
        self, engine: Engine, resource: Resource, counts: Counter[tuple[str, str]], reports: Reports
    ) -> None:
        pacer = Pacer()
        async for page in resource.pages(self._api, _PAGE_SIZE):
            for item in page.items or ():
                try:
                    manifest = Manifest(resource.whole(item), engine)
                except RecursionError:
                    log.warning("the audit skips an object that is nested too deeply", resource=resource.kind.resource)
                    continue
                decision = engine.validate(manifest.request("CREATE", "audit", time.time()), self._cache.state)
                for crash in decision.crashes:
                    log.error("a policy failed", policy=crash.where, kind=resource.kind.name, exc_info=crash.error)
                if decision.reviews:
                    counts.update((finding.rule, finding.severity) for finding in decision.findings)
                    reports.add(manifest, decision.findings)
                await pacer.turn()
