"""One replica, from its start to its exit."""

import asyncio
import gc
import signal
from contextlib import AsyncExitStack

import structlog
from aiohttp import web

from policies.engine import State
from policies.engine.engine import Engine
from webhook import __version__
from webhook.cluster.api import Api
from webhook.cluster.cache import Cache
from webhook.server import metrics, probes
from webhook.server.admission import Admission
from webhook.server.cluster_work import ClusterWork
from webhook.server.options import ServerOptions
from webhook.server.reloading import Reloader
from webhook.server.tasks import BackgroundTasks
from webhook.tls.serving import ServingCertificate

log = structlog.get_logger()

# The API server drops idle connections after 90 s. Closing first would race with a call that it never retries.
_KEEPALIVE_SECONDS = 300
# No review takes longer than the longest webhook timeout that we register.
_DRAIN_SECONDS = 5


class ListenError(Exception):
    pass


class Replica:
    def __init__(self, options: ServerOptions, engine: Engine, state: State, reloader: Reloader | None) -> None:
        self._options = options
        self._state = state
        self._reloader = reloader
        self._admission = Admission(engine, state)
        self._certificate = ServingCertificate(options.cert_dir, options.client_ca)
        self._cluster: ClusterWork | None = None
        self._stop = asyncio.Event()
        self._tasks = BackgroundTasks(on_failure=self._stop.set)

    async def run(self) -> None:
        """Serve until a signal says to stop. If a background task fails, its error is raised."""
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGINT, self._stop.set)
        loop.add_signal_handler(signal.SIGTERM, self._drain)
        if not self._options.tls_secret:
            self._certificate.load()
        async with AsyncExitStack() as stack:
            if self._options.kubeconfig:
                await self._connect(stack)
            stack.push_async_callback(self._tasks.end)
            self._tasks.start(self._certificate.follow())
            if self._reloader:
                self._tasks.start(self._reloader.follow(self._admission))
            if self._cluster:
                self._cluster.start(self._tasks)
            self._tasks.start(self._freeze_once_synced())
            self._export_gauges()
            await self._listen(stack)
            await self._stop.wait()
        log.info("stopped")

    async def _connect(self, stack: AsyncExitStack) -> None:
        options = self._options
        api = await stack.enter_async_context(Api(options.kubeconfig))
        home = await stack.enter_async_context(Api(options.home_kubeconfig)) if options.home_kubeconfig else api
        cache = self._admission.cache = Cache(api, self._state, options.stale_after, options.deployment_namespaces)
        self._cluster = ClusterWork(options, api, home, cache, self._admission)

    async def _listen(self, stack: AsyncExitStack) -> None:
        options = self._options
        # The bare server skips the application's routing and middleware, a tenth of what a review costs.
        server = web.Server(
            self._admission.handle, access_log=None, keepalive_timeout=_KEEPALIVE_SECONDS, auto_decompress=False
        )
        runners = (
            (web.ServerRunner(server, shutdown_timeout=_DRAIN_SECONDS), options.port, self._certificate.context),
            (web.AppRunner(probes.application(self._why_not_ready), access_log=None), options.metrics_port, None),
        )
        for runner, port, tls in runners:
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            try:
                await web.TCPSite(runner, options.host or None, port, ssl_context=tls, backlog=1024).start()
            except OSError as error:
                raise ListenError(f"cannot listen on {options.host}:{port}: {error.strerror}") from None
        log.info(
            "listening", version=__version__, host=options.host, port=options.port, metricsPort=options.metrics_port
        )

    async def _freeze_once_synced(self) -> None:
        """Keep the garbage collector from walking the whole cache now and then, with every review waiting.

        Collecting first would itself be such a walk, and would free little.
        """
        gc.freeze()
        if self._admission.cache:
            await self._admission.cache.synced.wait()
            gc.freeze()

    def _why_not_ready(self) -> str | None:
        cache = self._admission.cache
        if self._admission.draining:
            return "shutting down"
        if not self._certificate.is_loaded:
            return "waiting for a certificate"
        if cache and not cache.synced.is_set():
            waiting = (kind.resource for kind in cache.awaited())
            return f"waiting for the first list of {', '.join(waiting)}"
        return None

    def _drain(self) -> None:
        """A Service keeps sending calls for a while after SIGTERM, so keep answering them."""
        if not self._admission.draining:
            self._admission.draining = True
            log.info("draining", seconds=self._options.shutdown_delay)
            if self._cluster:
                self._cluster.resign()
            asyncio.get_running_loop().call_later(self._options.shutdown_delay, self._stop.set)

    def _export_gauges(self) -> None:
        state = self._state
        metrics.gauge_by(
            "usher_cache_objects",
            "Objects in the cache.",
            "resource",
            lambda: {kind.resource: max(len(state.rows(t)) for t in tables) for kind, tables in state.tables.items()},
        )
        metrics.gauge_by(
            "usher_certificate_expiry_timestamp_seconds",
            "When the certificate in use, and its CA, end.",
            "certificate",
            lambda: self._certificate.expiry,
        )
