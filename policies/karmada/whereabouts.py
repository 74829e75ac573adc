"""Where objects run as things stand, for `usher explain` on a Cluster or on an object that is propagated."""

from collections.abc import Iterator

from msgspec import structs

from policies.engine import Block, ObjectId, Prediction, Target
from policies.engine.decoding import view_of
from policies.engine.predictions import CLUSTERS
from policies.engine.text import printable, quoted
from policies.karmada import explanation, reach, tables
from policies.karmada.control_plane import ControlPlane
from policies.karmada.forecast import UID_TIE, ObjectForecast
from policies.karmada.kinds import JOB, policy_id
from policies.karmada.model import overriding, resources
from policies.karmada.model.bindings import Binding
from policies.karmada.model.templates import Template, has_replicas
from policies.karmada.model.webster import webster
from policies.karmada.simulation import Standing, standing, ties_of
from policies.karmada.views.policy import DEFAULT_SCHEDULER
from policies.karmada.views.template import Workload


def prediction_of(binding: Binding, clusters: int) -> Prediction:
    """`clusters` is the size of the fleet."""
    held = binding.held
    has_amounts = any(held.values()) or (has_replicas(binding.subject) and binding.demand is not None)
    return Prediction(
        subject=binding.subject,
        api_version=binding.api_version,
        about=CLUSTERS,
        targets={name: Target(held.get(name) if has_amounts else None) for name in sorted(binding.clusters)},
        total=clusters,
    )


def on_cluster(plane: ControlPlane, name: str) -> Iterator[Prediction]:
    for subject in sorted(reach.every_subject(plane)):
        prediction = _as_it_stands(plane, subject)
        if prediction and name in prediction.targets:
            yield prediction


def of_object(plane: ControlPlane, identity: ObjectId) -> Iterator[Prediction]:
    prediction = _as_it_stands(plane, identity)
    if prediction:
        forecast = _forecast(plane, plane.template(identity), standing(plane, identity, descending=False))
        yield structs.replace(prediction, excluded=explanation.reasons(forecast) if forecast else {})


def explain(plane: ControlPlane, identity: ObjectId) -> Iterator[Block]:
    template = plane.template(identity)
    if template is None:
        return
    now = standing(plane, identity, descending=False)
    if now.binding is None and now.claim is None and not plane.bids(template):
        if identity[:2] in tables.WORKLOADS and plane.fleet.members and plane.knows_policies:
            yield "No Karmada policy selects it, so it runs on no member cluster."
        return
    yield printable(_claim(plane, template, now))
    forecast = _forecast(plane, template, now)
    if forecast:
        yield from explanation.of_object(forecast)
    if now.binding:
        yield from _completions(plane, template, now.binding)
        yield from _copies(plane, template, now.binding)


def _as_it_stands(plane: ControlPlane, subject: ObjectId) -> Prediction | None:
    first, *rest = (standing(plane, subject, tie) for tie in ties_of(plane, subject))
    if first.binding is None:
        return None
    doubt = first.doubt or (UID_TIE if any(other != first for other in rest) else "")
    note = f"scheduling fails with {quoted(first.binding.failure)}" if first.binding.failure else ""
    return structs.replace(prediction_of(first.binding, len(plane.fleet.members)), note=note, doubt=doubt)


def _forecast(plane: ControlPlane, template: Template | None, now: Standing) -> ObjectForecast | None:
    binding = now.binding
    if template is None or binding is None or binding.placement is None or binding.scheduler != DEFAULT_SCHEDULER:
        return None
    scheduler = plane.scheduler(binding.placement)
    if now.is_predicted:
        # It is explained from its first scheduling, so that the room does not count replicas that are not there yet.
        binding = structs.replace(binding, held={}, applied=None, term="")
    return ObjectForecast(scheduler, template, binding, as_is=not now.is_predicted)


def _claim(plane: ControlPlane, template: Template, now: Standing) -> str:
    # A dependency's edits reach the members through the workloads that it follows.
    follows = now.binding is not None and any(now.binding.required_by.values())
    if now.claim is None and now.binding and now.binding.placement:
        if follows:
            return "No policy holds it. It keeps its clusters, and follows the workloads that need it."
        return "No policy holds it. It keeps running, but its edits no longer reach the members."
    if now.claim is None:
        return "It only follows the workloads that need it." if now.binding else "No policy has claimed it yet."
    holder = plane.policy(now.claim)
    if holder and not follows and template.labels is not None and not plane.bid(holder, template).match:
        return f"{holder} holds it but no longer selects it, so its edits do not reach the members."
    waits = "" if now.binding else " It has no binding yet, so it runs nowhere."
    return f"{policy_id(now.claim)} holds it.{waits}"


def _completions(plane: ControlPlane, template: Template, binding: Binding) -> Iterator[str]:
    """A Job that is divided has its `completions` split too, with the shares as weights."""
    stored = plane.stored(template.id)
    is_divided = binding.placement is not None and binding.placement.strategy != "Duplicated"
    if stored is None or template.id[:2] != (JOB.group, JOB.name) or not is_divided:
        return
    completions = resources.as_replicas(view_of(stored.document, Workload).spec.completions or 0)
    first, *rest = (webster(completions, binding.held, tie) for tie in ties_of(plane, template.id))
    if any(first.values()):
        shares = ", ".join(f"{name}={count}" for name, count in sorted(first.items()))
        doubt = f" (uncertain: {UID_TIE})" if any(other != first for other in rest) else ""
        yield f"Its completions are split: {shares}{doubt}."


def _copies(plane: ControlPlane, template: Template, binding: Binding) -> Iterator[Block]:
    rules = overriding.rules_for(template, plane.overrides(template.id.namespace), plane.budget)
    clusters = binding.clusters
    members = [member for member in plane.fleet.in_order() if member.name in clusters]
    if not (rules and members):
        return
    stored = plane.stored(template.id)
    if stored is None or not stored.whole:
        yield "Overrides apply to it. To see what they change, give its whole manifest."
    else:
        copies = overriding.copies(template.id, stored.document, rules, members, plane.budget)
        yield explanation.copies_grid(template, copies)
