"""Judges a set of manifests together, as the state that the cluster will end in."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import msgspec

from policies.engine.applying import over_stored, with_creation_defaults, with_foreign_metadata
from policies.engine.decision import Decision
from policies.engine.engine import Engine
from policies.engine.kinds import Kind
from policies.engine.manifest import Manifest
from policies.engine.request import Request
from policies.engine.state import State
from policies.engine.views import Document


class Judged(msgspec.Struct):
    # As it was given. The request holds the object after mutation.
    manifest: Manifest
    request: Request
    decision: Decision


def state_of(
    engine: Engine, manifests: Iterable[Manifest], complete: bool = True, unreadable: Collection[Kind] = ()
) -> State:
    state = engine.new_state()
    for manifest in manifests:
        manifest.store(state)
    if complete:
        state.complete.update(kind for kind in engine.kinds.values() if kind not in unreadable)
    return state


def judge_together(
    engine: Engine,
    written: Sequence[Manifest],
    deleted: Sequence[Manifest],
    stored: Iterable[Manifest],
    *,
    complete: bool,
    now: float,
    unreadable: Collection[Kind] = (),
) -> Iterator[Judged]:
    """One result for each written and then each deleted manifest, all judged in the state that they lead to.

    Their order does not change a verdict, but of two manifests for one object the others see the later.
    """
    before = {manifest.identity: manifest for manifest in stored if manifest.key[1]}
    applied = [over_stored(before.get(manifest.identity), manifest, engine) for manifest in written]
    after = before | {manifest.identity: manifest for manifest in applied}
    for manifest in deleted:
        after.pop(manifest.identity, None)

    def row_for(manifest: Manifest) -> Manifest:
        return with_foreign_metadata(before.get(manifest.identity), manifest, engine)

    def request_for(manifest: Manifest) -> Request:
        old = before.get(manifest.identity)
        return manifest.request("UPDATE" if old else "CREATE", "check", now, old)

    def replace(index: int, document: Document | None) -> None:
        if document:
            manifest = applied[index]
            applied[index] = Manifest(document, engine, manifest.key[0])
            if after.get(manifest.identity) is manifest:
                after[manifest.identity] = applied[index]
                row_for(applied[index]).store(state)

    state = state_of(engine, map(row_for, after.values()), complete, unreadable)
    kept = [with_creation_defaults(before.get(each.identity), each, engine, state, now) for each in applied]
    for index, document in enumerate(kept):
        replace(index, document)
    mutations = [engine.mutate(request_for(manifest), state) for manifest in applied]
    for index, mutated in enumerate(mutations):
        replace(index, mutated.document)
    for manifest, request, mutated in zip(written, map(request_for, applied), mutations, strict=True):
        decision = engine.validate(request, state)
        decision.crashes += mutated.crashes
        yield Judged(manifest, request, decision)
    for manifest in deleted:
        request = manifest.request("DELETE", "check", now, before.get(manifest.identity))
        yield Judged(manifest, request, engine.validate(request, state))


def judge_stored(engine: Engine, manifests: Iterable[Manifest], state: State, now: float) -> Iterator[Judged]:
    """Audit objects that the state already holds."""
    for manifest in manifests:
        request = manifest.request("CREATE", "audit", now)
        yield Judged(manifest, request, engine.validate(request, state))
