"""All that a replica does against the API server: the cache, its certificate, and the controllers if it leads."""

import asyncio
from collections.abc import Callable

import structlog
from prometheus_client import Gauge

from policies.engine.engine import Engine
from policies.volcano.hypernode.kinds import HYPERNODE
from policies.volcano.hypernode.rules.tree import NODE_COUNT_MUTATION
from webhook.cluster.api import Api
from webhook.cluster.cache import Cache
from webhook.cluster.errors import ClusterError
from webhook.cluster.lease import Election
from webhook.cluster.pacing import Backoff, log_failure
from webhook.controllers.audit import Audit
from webhook.controllers.node_count import NodeCounts
from webhook.controllers.restore import Restorer
from webhook.server import metrics
from webhook.server.admission import Admission
from webhook.server.options import ServerOptions
from webhook.server.tasks import BackgroundTasks
from webhook.tls.secret import ManagedSecret

log = structlog.get_logger()

_RESTART_SECONDS = 10

Controller = NodeCounts | Restorer | Audit


class ClusterWork:
    """`api` is the API server that usher judges for. `home` is the one with its Secret and Lease, often the same."""

    def __init__(self, options: ServerOptions, api: Api, home: Api, cache: Cache, admission: Admission) -> None:
        self._api = api
        self._cache = cache
        self._admission = admission
        self._restores = options.restore_classes
        namespace = options.namespace or home.namespace
        self._election = Election(home, namespace, options.name)
        self._controllers = _controllers(options, api.fenced(self._election.is_leader), cache, lambda: admission.engine)
        self._secret = None
        if options.tls_secret:
            self._secret = ManagedSecret(
                home=home,
                namespace=namespace,
                name=options.tls_secret,
                hosts=options.tls_hosts,
                folder=options.cert_dir,
                caller=api,
                configuration=options.name,
            )
        self._campaign: asyncio.Task[None] | None = None
        Gauge("usher_leader", "1 on the replica that runs the controllers.").set_function(self._election.is_leader)
        metrics.gauge_by(
            "usher_cache_age_seconds",
            "Time since the cache of a resource was last known to be true.",
            "resource",
            lambda: {kind.resource: age for kind, age in cache.ages().items()},
        )
        metrics.gauge_by(
            "usher_cache_stale",
            "1 while denials that need a resource are only warnings.",
            "resource",
            lambda: {kind.resource: not cache.state.is_current(kind) for kind in cache.state.tables},
        )

    def start(self, tasks: BackgroundTasks) -> None:
        tasks.start(self._cache.run())
        if self._secret:
            tasks.start(self._secret.run())
        if self._restores:
            tasks.start(self._learn_own_name())
        self._campaign = tasks.start(self._lead_once_synced())

    def resign(self) -> None:
        """Hand the controllers to another replica."""
        if self._campaign:
            self._campaign.cancel()

    async def _learn_own_name(self) -> None:
        backoff = Backoff()
        while not self._admission.own_user:
            try:
                review = await self._api.write(
                    "POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {"status": {}}
                )
                self._admission.own_user = review["status"]["userInfo"]["username"]
            except ClusterError as error:
                log_failure("ask for usher's own user name", error)
                await backoff.wait(error.retry_after)

    async def _lead_once_synced(self) -> None:
        await self._cache.synced.wait()
        log.info("synced")
        await self._election.run(self._lead)

    async def _lead(self) -> None:
        await asyncio.gather(*map(_keep_running, self._controllers))


def _controllers(options: ServerOptions, api: Api, cache: Cache, engine: Callable[[], Engine]) -> list[Controller]:
    controllers: list[Controller] = []
    if HYPERNODE in cache.state.tables:
        controllers.append(NodeCounts(api, cache.state, lambda: engine().config.mutates(NODE_COUNT_MUTATION)))
    if options.restore_classes:
        controllers.append(Restorer(api, cache, lambda: engine().config))
    if options.audit_interval:
        controllers.append(Audit(api, cache, engine, options.audit_interval, options.audit_skip))
    return controllers


async def _keep_running(controller: Controller) -> None:
    """A bug in a controller must not stop the reviews."""
    while True:
        try:
            await controller.run()
        except Exception:
            log.exception("a controller failed, and starts again", controller=type(controller).__name__)
            await asyncio.sleep(_RESTART_SECONDS)
