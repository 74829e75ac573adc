"""The routes that the API server calls."""

import asyncio
import time
from collections.abc import Collection, Sequence

import structlog
from aiohttp import web

from policies.engine import Ref, State
from policies.engine.decision import Crash, Decision, Detail
from policies.engine.engine import Engine
from policies.engine.kinds import display_name
from policies.engine.request import Request
from policies.engine.text import printable
from policies.engine.views import Json
from webhook.cluster.cache import Cache
from webhook.server import metrics, wire
from webhook.server.bodies import Bodies, BodyError

log = structlog.get_logger()

# A second judgement may rest on objects that the first did not name.
_CONFIRMING_ROUNDS = 3
_MOST_LIVE_READS = 32


class Admission:
    """`engine` may be replaced between reviews. Without a `cache` behind it, the state is taken at its word."""

    def __init__(self, engine: Engine, state: State) -> None:
        self.engine = engine
        self.state = state
        self._bodies = Bodies()
        self.cache: Cache | None = None
        # Whom the API server knows this replica as, if it restores classes.
        self.own_user: str | None = None
        # While set, each answer closes its connection, so that callers move to another replica.
        self.draining = False

    async def handle(self, http: web.BaseRequest) -> web.StreamResponse:
        route = http.path[1:]
        if route not in ("validate", "mutate"):
            return _refusal(404, "the routes are POST /validate and POST /mutate")
        if http.method != "POST":
            return web.Response(status=405, text="send an AdmissionReview with POST\n", headers={"Allow": "POST"})
        try:
            request = wire.read_request(await self._bodies.read(http))
        except BodyError as error:
            response = _refusal(error.status, str(error))
            # The rest of the body may still come, and must not be taken for the next request.
            response.force_close()
            return response
        except wire.BadReviewError as error:
            return _refusal(400, str(error))

        started = time.perf_counter()
        kind = self.engine.kinds.get((request.group, request.kind))
        if kind and self.cache:
            self.cache.notice(kind)
        if route == "mutate":
            result, answer = self._mutate(request)
        else:
            decision = self._validate(request)
            if decision.denied and request.by_usher and request.user.username == self.own_user:
                # A restored class is what was stored before, faults and all.
                decision = Decision()
            if decision.rests_on and self.cache:
                decision = await self._confirmed(request, decision, self.cache)
            result, answer = self._conclude(request, decision)
        metrics.REVIEWS.record(route, kind.name if kind else "other", result, time.perf_counter() - started)

        if answer is None:
            # A denial would be binding. With an error, the cluster's failurePolicy decides.
            return web.Response(status=500, text="a policy failed; usher's log names it\n")
        # Let the other waiting reviews be judged before this answer is sent. Judging several in a row costs less CPU
        # than alternating between judging and writing to a socket.
        await asyncio.sleep(0)
        response = web.Response(body=answer, content_type="application/json")
        if self.draining:
            response.force_close()
        return response

    def _validate(self, request: Request, confirmed: Collection[Ref] | None = None) -> Decision:
        details: tuple[Detail, ...] = ("preview",) if request.dry_run and self.engine.config.previews else ()
        return self.engine.validate(request, self.state, confirmed, details=details)

    def _mutate(self, request: Request) -> tuple[str, bytes | None]:
        result = self.engine.mutate(request, self.state)
        if result.crashes:
            _report(request, result.crashes)
            return "error", None
        for mutation in result.applied:
            metrics.MUTATIONS.labels(mutation).inc()
        return "patch" if result.patch else "allow", wire.mutated(request, result)

    async def _confirmed(self, request: Request, decision: Decision, cache: Cache) -> Decision:
        """A cache lags, so judge again with the objects behind the denials as they are now."""
        live: dict[Ref, Json | None] = {}
        asked: set[Ref] = set()
        for _ in range(_CONFIRMING_ROUNDS):
            unread = [ref for ref in dict.fromkeys(decision.rests_on) if ref not in asked][:_MOST_LIVE_READS]
            if not unread:
                break
            asked.update(unread)
            live |= await cache.read_live(unread)
            with self.state.assuming(live):
                decision = self._validate(request)
        if live.keys() >= set(decision.rests_on):
            return decision
        with self.state.assuming(live):
            return self._validate(request, confirmed=live)

    def _conclude(self, request: Request, decision: Decision) -> tuple[str, bytes | None]:
        if decision.crashes:
            _report(request, decision.crashes)
        if decision.undecided:
            return "error", None
        if decision.findings:
            _record_findings(request, decision)
        return decision.verdict, wire.validated(request, decision)


def _refusal(status: int, reason: str) -> web.Response:
    metrics.BAD_REQUESTS.inc()
    # The API server repeats a call only if the answer has this header.
    headers = {"Retry-After": "1"} if status == 503 else None
    return web.Response(status=status, text=f"{printable(reason[:500])}\n", headers=headers)


def _record_findings(request: Request, decision: Decision) -> None:
    for finding in decision.findings:
        metrics.FINDINGS.labels(finding.rule, finding.severity).inc()
    if decision.would_deny:
        log.warning("would-deny", **_about(request, decision), rules=decision.would_deny)
        for rule in decision.would_deny:
            metrics.WOULD_DENY.labels(rule).inc()
    if decision.denied:
        rules = sorted({finding.rule for finding in decision.findings if finding.severity == "deny"})
        log.info("denied", **_about(request, decision), rules=rules)
    elif decision.overridden and not request.dry_run:
        log.warning("overridden", **_about(request, decision), rules=decision.overridden)
        for rule in decision.overridden:
            metrics.OVERRIDES.labels(rule).inc()


def _report(request: Request, crashes: Sequence[Crash]) -> None:
    for crash in crashes:
        metrics.POLICY_ERRORS.inc()
        log.error("a policy failed", **_about(request), policy=crash.where, exc_info=crash.error)


def _about(request: Request, decision: Decision | None = None) -> dict[str, object]:
    # The request of a collection delete has no name.
    name = decision.name if decision else request.name
    return {
        "uid": request.uid[:100],
        "user": request.user.username[:300],
        "operation": request.operation,
        "kind": request.kind[:100],
        "object": display_name((request.namespace, name))[:400],
        "dryRun": request.dry_run,
    }
