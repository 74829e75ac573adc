"""Judges a set of manifests together, as the state that the cluster will end in."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import msgspec

from policies.engine import applying
from policies.engine.assumptions import with_stored_values
from policies.engine.budget import AUDIT_STEPS, Budget
from policies.engine.change import Change, Write
from policies.engine.decision import Crash, Decision, Detail
from policies.engine.engine import Engine
from policies.engine.forecasting import Forecast
from policies.engine.kinds import Kind, ObjectId
from policies.engine.manifest import Manifest
from policies.engine.request import Request
from policies.engine.rules import Found
from policies.engine.state import State
from policies.engine.views import Document

_FACTS: tuple[Detail, ...] = ("facts",)


class Judged(msgspec.Struct):
    # As it was given. The request holds the object after mutation.
    manifest: Manifest
    request: Request
    decision: Decision


class Stored(msgspec.Struct, kw_only=True):
    """What is known of the cluster before a change."""

    manifests: Iterable[Manifest]
    # Whether they are all the objects of the declared kinds, but for the `unreadable` ones.
    complete: bool = True
    unreadable: Collection[Kind] = ()
    # Whether they are all the objects of every other kind too, as with a plain `--state`.
    every_object: bool = False

    def state(self, engine: Engine) -> State:
        state = engine.new_state()
        for manifest in self.manifests:
            manifest.store(state)
        if self.complete:
            state.complete.update(kind for kind in engine.kinds.values() if kind not in self.unreadable)
        state.has_every_object = self.every_object
        return state


def state_of(
    engine: Engine, manifests: Iterable[Manifest], complete: bool = True, unreadable: Collection[Kind] = ()
) -> State:
    return _stored(manifests, complete, unreadable).state(engine)


def _stored(manifests: Iterable[Manifest], complete: bool, unreadable: Collection[Kind]) -> Stored:
    """A complete state from which no kind is left out holds every object of the cluster."""
    every_object = complete and not unreadable
    return Stored(manifests=manifests, complete=complete, unreadable=unreadable, every_object=every_object)


class Batch:
    """Manifests that are applied and deleted together. `state` is what they lead to.

    Their order does not change a verdict, but of two manifests for one object the others see the later.
    `base` are the manifests that were applied before, which show whether a missing field is being removed.
    `doubts` says of some written objects why the cluster may get another version, which makes their effects uncertain.
    """

    def __init__(
        self,
        engine: Engine,
        written: Sequence[Manifest],
        deleted: Sequence[Manifest],
        stored: Stored,
        now: float,
        *,
        base: Collection[Manifest] = (),
        doubts: Mapping[ObjectId, str] | None = None,
        verbose: bool = False,
        exhaustive: bool = False,
    ) -> None:
        self.engine = engine
        self.now = now
        self._verbose = verbose
        self._written, self._deleted = written, deleted
        self.before = {manifest.identity: manifest for manifest in stored.manifests if manifest.key[1]}
        self._applied = [applying.over_stored(self.before.get(manifest.identity), manifest) for manifest in written]
        self._after = self.before | {manifest.identity: manifest for manifest in self._applied}
        for manifest in deleted:
            self._after.pop(manifest.identity, None)
        self._given = {manifest.identity: manifest for manifest in (*written, *deleted)}
        self._base = {manifest.identity: manifest for manifest in base}
        self.state = msgspec.structs.replace(stored, manifests=map(self._as_seen, self._after.values())).state(engine)
        self.state.absent_before = self.state.tables.keys() - {manifest.kind for manifest in self.before.values()}
        self._mutation_crashes = self._mutate()
        # The written objects that count as unchanged, though a snapshot let only some of their fields be compared.
        self.partly_compared: list[ObjectId] = []
        # The changed objects that no predictor is shown: they have no name yet, or a version that usher does not know.
        applied_before = {manifest.text for manifest in base}
        unnamed = (each for each in (*written, *deleted) if not each.key[1] and each.text not in applied_before)
        self.passed_over = [manifest.identity for manifest in unnamed]
        self.change = Change(
            self._writes(), self.state, engine.config, now, Budget(), exhaustive=exhaustive, verbose=verbose
        )
        self.forecast = Forecast(engine.families, self.change, doubts)
        self.state.written = set(self.forecast.writes)

    def __len__(self) -> int:
        return len(self._written) + len(self._deleted)

    def judge(self, details: Collection[Detail] = _FACTS) -> Iterator[Judged]:
        """One result for each written and then each deleted manifest."""
        for manifest, applied, crashes in zip(self._written, self._applied, self._mutation_crashes, strict=True):
            request = self._request(applied)
            decision = self.engine.validate_among(request, self.forecast, details)
            if crashes:
                every_crash = (*decision.crashes, *crashes)
                decision = msgspec.structs.replace(decision, crashes=every_crash, undecided=not decision.denied)
            yield Judged(manifest, request, decision)
        for manifest in self._deleted:
            request = self._deletion(manifest)
            yield Judged(manifest, request, self.engine.validate_among(request, self.forecast, details))

    def judge_again(self, result: Judged, extra: Found, details: Collection[Detail] = _FACTS) -> Judged:
        """The result with problems added that only the change as a whole shows."""
        return Judged(
            result.manifest, result.request, self.engine.validate_among(result.request, self.forecast, details, extra)
        )

    def _as_seen(self, manifest: Manifest) -> Manifest:
        identity = manifest.identity
        stored = self.before.get(identity)
        if stored is None or stored is manifest:
            return manifest
        given, base = self._given[identity], self._base.get(identity)
        if base and b"${" in base.text:
            manifest = manifest.with_document(with_stored_values(manifest.document, base.document, stored.document))
            base = base.with_document(with_stored_values(base.document, base.document, stored.document))
        return applying.with_foreign_fields(stored, manifest, given, base, self.engine)

    def _request(self, manifest: Manifest) -> Request:
        old = self.before.get(manifest.identity)
        request = manifest.request("UPDATE" if old else "CREATE", "check", self.now, old)
        request.verbose = self._verbose
        return request

    def _deletion(self, manifest: Manifest) -> Request:
        request = manifest.request("DELETE", "check", self.now, self.before.get(manifest.identity))
        request.verbose = self._verbose
        return request

    def _mutate(self) -> list[list[Crash]]:
        """Give each written object what admission would, and return the bugs met on the way."""
        engine, state = self.engine, self.state
        kept = [
            applying.with_creation_defaults(self.before.get(manifest.identity), manifest, engine, state, self.now)
            for manifest in self._applied
        ]
        self._replace(kept)
        mutations = [engine.mutate(self._request(manifest), state) for manifest in self._applied]
        self._replace([mutated.document for mutated in mutations])
        return [mutated.crashes for mutated in mutations]

    def _replace(self, documents: Sequence[Document | None]) -> None:
        for index, document in enumerate(documents):
            if document:
                manifest = self._applied[index]
                replacement = self._applied[index] = manifest.with_document(document)
                if self._after.get(manifest.identity) is manifest:
                    self._after[manifest.identity] = replacement
                    self._as_seen(replacement).store(self.state)

    def _writes(self) -> Iterator[Write]:
        """The objects that end up other than they were."""
        for identity, manifest in self._given.items():
            if not identity.name:
                continue
            old, new = self.before.get(identity), self._after.get(identity)
            seen = new and self._as_seen(new)
            if old and seen and self._is_unchanged(old, seen, manifest):
                # The stored version has the API server's defaults, which the manifest lacks.
                old.store(self.state)
            elif manifest.kind and manifest.version not in manifest.kind.versions:
                self.passed_over.append(identity)
            elif seen:
                yield Write(self._request(seen), seen.kind, identity.name)
            elif old:
                yield Write(self._deletion(manifest), old.kind, identity.name)

    def _is_unchanged(self, stored: Manifest, seen: Manifest, given: Manifest) -> bool:
        base = self._base.get(given.identity)
        if applying.changes_nothing(stored, seen, given, base):
            return True
        if given.whole and not (stored.whole or base) and applying.reads_alike(stored, seen, self.engine):
            self.partly_compared.append(given.identity)
            return True
        return False


def judge_together(
    engine: Engine,
    written: Sequence[Manifest],
    deleted: Sequence[Manifest],
    stored: Iterable[Manifest],
    *,
    complete: bool,
    now: float,
    unreadable: Collection[Kind] = (),
    details: Collection[Detail] = _FACTS,
) -> Iterator[Judged]:
    """A short way to judge a `Batch` against a state that is given in full or not at all."""
    return Batch(engine, written, deleted, _stored(stored, complete, unreadable), now).judge(details)


def judge_stored(
    engine: Engine,
    manifests: Iterable[Manifest],
    state: State,
    now: float,
    *,
    details: Collection[Detail] = _FACTS,
    verbose: bool = False,
    in_server: bool = False,
) -> Iterator[Judged]:
    """Audit objects that the state already holds.

    The server's audit shares a loop with admission, and its findings are stored where tenants read them.
    """
    for manifest in manifests:
        request = manifest.request("CREATE", "audit", now)
        request.verbose = verbose
        if in_server:
            request.published, request.budget = True, Budget(AUDIT_STEPS)
        yield Judged(manifest, request, engine.validate(request, state, details=details))
