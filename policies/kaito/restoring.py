"""Whether a deleted NodeClass should come back, and as what. Both the NodeClass and the KAITO family must be on."""

from collections.abc import Iterator, Mapping

from policies.engine import Ref, State
from policies.engine.config import Config
from policies.engine.overrides import OverrideAnnotation
from policies.engine.rules import Rule
from policies.engine.times import timestamp
from policies.engine.views import Document
from policies.kaito.model.class_list import class_document
from policies.kaito.rules import node_classes
from policies.kaito.tables import deployments_needing, running
from policies.karpenter.kinds import CLASS_KINDS, CLASS_USER_KINDS, NODE_CLAIM, NODE_POOL
from policies.karpenter.model.usage import class_users
from policies.karpenter.rules import deletion
from policies.karpenter.tables import CLASS_TABLES, ClassRow, NodeLinks, stored_class
from policies.kube.deployments import DEPLOYMENT

__all__ = ["CLASS_TABLES", "NEEDED_KINDS", "missing_classes", "restoration", "users_of"]

# The kinds that must be current before anything is restored.
NEEDED_KINDS = (*CLASS_KINDS, *CLASS_USER_KINDS, DEPLOYMENT)

_DEFAULT_CONFIG = Config()
_RULES = {rule.id: rule for rule in (*deletion.CLASS_RULES.rules, *node_classes.CLASS_RULES.rules)}


def restoration(ref: Ref, last_row: ClassRow | None, state: State, config: Config, now: float) -> Document | None:
    """The object to create for a class that is gone, if a rule would refuse its deletion now.

    Its content is the last version seen, or else KAITO's declaration. Anything else could make nodes drift.
    """
    if ref.kind not in CLASS_KINDS or stored_class(ref, state):
        return None
    overridden = _overridden(last_row, config, now) if last_row else ()
    protecting = _protecting_rules(ref, last_row.labels if last_row else {}, state, config)
    if not any(_denies(rule, ref, config, now) and rule.id not in overridden for rule in protecting):
        return None
    if last_row is None:
        return _as_declared(ref, state, config)
    kept = {"labels": last_row.labels, "annotations": last_row.annotations}
    metadata = {"name": ref.key[1], **{name: dict(values) for name, values in kept.items() if values}}
    return class_document(ref.kind, metadata, last_row.spec)


def users_of(ref: Ref, state: State, config: Config = _DEFAULT_CONFIG) -> list[Ref]:
    """The KAITO Deployments, NodePools and NodeClaims that protect a class, in that order."""
    row, users = stored_class(ref, state), class_users(ref, state)
    return [
        *deployments_needing(ref, row.labels if row else {}, state, config),
        *(Ref(NODE_POOL, ("", name)) for name in sorted(users.pools)),
        *(Ref(NODE_CLAIM, ("", name)) for name in sorted(users.claims)),
    ]


def missing_classes(state: State, config: Config = _DEFAULT_CONFIG) -> list[Ref]:
    """The classes that are needed or declared, and do not exist."""
    declared = {
        Ref(controller.class_kind, ("", name))
        for _, controller in running(state, config)
        if controller.class_kind
        for name in controller.classes or ()
    }
    absent = (
        ref
        for ref in state.index(NodeLinks).named_classes() | declared
        if ref.kind in CLASS_KINDS and state.is_complete(ref.kind) and not stored_class(ref, state)
    )
    return sorted((ref for ref in absent if users_of(ref, state, config)), key=str)


def _protecting_rules(ref: Ref, labels: Mapping[str, str], state: State, config: Config) -> Iterator[Rule]:
    users = class_users(ref, state)
    if users.pools:
        yield _RULES[deletion.USED_BY_POOL]
    if users.claims:
        yield _RULES[deletion.USED_BY_CLAIM]
    if deployments_needing(ref, labels, state, config):
        yield _RULES[node_classes.DELETE_DECLARED]


def _denies(rule: Rule, ref: Ref, config: Config, now: float) -> bool:
    """A deletion that the configuration lets through must stand."""
    is_excepted = any(each.covers(rule.id, *ref.key) and not each.has_expired(now) for each in config.exceptions)
    return config.mode(rule.id, rule.default) == "deny" and not is_excepted


def _overridden(row: ClassRow, config: Config, now: float) -> tuple[str, ...]:
    """A finalizer can hold a class past the end of its override, so the time of the deletion counts."""
    override = OverrideAnnotation(row.annotations)
    deleted_at = min(now, timestamp(row.deletion_timestamp or "") or now)
    return tuple(override.rule_ids) if config.override_groups != () and override.in_force(deleted_at) else ()


def _as_declared(ref: Ref, state: State, config: Config) -> Document | None:
    """Where controllers disagree, there is no telling which of them created the class."""
    declarations = list(filter(None, (controller.declaration(ref) for _, controller in running(state, config))))
    if declarations and all(declared == declarations[0] for declared in declarations):
        return declarations[0].document(ref.kind)
    return None
