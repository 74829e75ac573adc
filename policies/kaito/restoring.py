"""Whether a deleted NodeClass should come back, and as what. Both the NodeClass and the KAITO family must be on."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from policies.engine import Ref, State
from policies.engine.config import Config
from policies.engine.overrides import OverrideAnnotation
from policies.engine.rules import Rule
from policies.engine.views import Document
from policies.kaito import class_rules
from policies.kaito.class_list import class_document
from policies.kaito.running import dependants, running
from policies.karpenter import deletion
from policies.karpenter.classes import CLASS_TABLES, ClassRow, stored_class
from policies.karpenter.holders import Holders
from policies.karpenter.kinds import CLASS_KINDS, HOLDER_KINDS
from policies.kube.deployments import DEPLOYMENT

__all__ = ["CLASS_TABLES", "NEEDED_KINDS", "missing_classes", "restoration", "users_of"]

# The kinds that must be current before anything is restored.
NEEDED_KINDS = (*CLASS_KINDS, *HOLDER_KINDS, DEPLOYMENT)

_RULES = {rule.id: rule for rule in (*deletion.RULES.rules, *class_rules.CLASS_RULES.rules)}


def restoration(ref: Ref, last_row: ClassRow | None, state: State, config: Config, now: float) -> Document | None:
    """The object to create for a class that is gone, if a rule would refuse its deletion now.

    Its content is the last version seen, or else KAITO's declaration. Anything else could make nodes drift.
    """
    if ref.kind not in CLASS_KINDS or stored_class(ref, state):
        return None
    overridden = _overridden(last_row, config, now) if last_row else ()
    protecting = _protecting_rules(ref, last_row.labels if last_row else {}, state)
    if not any(config.mode(rule.id, rule.default) == "deny" and rule.id not in overridden for rule in protecting):
        return None
    if last_row is None:
        return _as_declared(ref, state)
    kept = {"labels": last_row.labels, "annotations": last_row.annotations}
    metadata = {"name": ref.key[1], **{name: dict(values) for name, values in kept.items() if values}}
    return class_document(ref.kind, metadata, last_row.spec)


def users_of(ref: Ref, state: State) -> list[Ref]:
    """The KAITO Deployments, live NodePools and live NodeClaims that use a class, in that order."""
    row = stored_class(ref, state) if ref.kind in CLASS_KINDS else None
    holders = state.index(Holders)
    return [
        *dependants(ref, row.labels if row else {}, state),
        *(Ref(kind, ("", name)) for kind in HOLDER_KINDS for name in sorted(holders.live(kind, ref))),
    ]


def missing_classes(state: State) -> list[Ref]:
    """The classes that are referred to or declared, and do not exist."""
    declared = {
        Ref(controller.class_kind, ("", name))
        for _, controller in running(state)
        if controller.class_kind
        for name in controller.classes or ()
    }
    wanted = state.index(Holders).targets() | declared
    return sorted((ref for ref in wanted if state.is_complete(ref.kind) and not stored_class(ref, state)), key=str)


def _protecting_rules(ref: Ref, labels: Mapping[str, str], state: State) -> Iterator[Rule]:
    for kind, rule_id in deletion.PROTECTING_RULE.items():
        if state.index(Holders).live(kind, ref):
            yield _RULES[rule_id]
    if dependants(ref, labels, state):
        yield _RULES[class_rules.PROTECTING_RULE]


def _overridden(row: ClassRow, config: Config, now: float) -> tuple[str, ...]:
    """A finalizer can hold a class past the end of its override, so the time of the deletion counts."""
    override = OverrideAnnotation(row.annotations)
    deleted_at = min(now, _seconds(row.deletion_timestamp) or now)
    return tuple(override.rule_ids) if config.override_groups != () and override.in_force(deleted_at) else ()


def _seconds(timestamp: str | None) -> float | None:
    try:
        return datetime.fromisoformat(timestamp).timestamp() if timestamp else None
    except ValueError:
        return None


def _as_declared(ref: Ref, state: State) -> Document | None:
    """Where controllers disagree, there is no telling which of them created the class."""
    declarations = [declared for _, controller in running(state) if (declared := controller.declaration(ref))]
    if declarations and all(declared == declarations[0] for declared in declarations):
        return declarations[0].document(ref.kind)
    return None
