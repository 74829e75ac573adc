"""The rules on the NodeClasses that a KAITO Deployment declares in its flags."""

from collections.abc import Iterator
from itertools import islice

import msgspec

from policies.engine import Kind, Problem, Problems, Ref, Rules, Unchecked
from policies.engine.budget import Budget
from policies.engine.dispatch import checklists_for
from policies.engine.inspection import Inspection
from policies.engine.text import listed
from policies.kaito.model.class_list import DeclaredClass
from policies.kaito.model.controller import CLASS_GROUP, CLASS_KIND, CLASSES, PROVISIONER, Controller
from policies.kaito.review import MOST_REPORTED, KaitoReview, each_controller
from policies.kaito.rules.gates import EXITS
from policies.karpenter import CLASS_POLICIES
from policies.karpenter.kinds import CLASS_KINDS, PROVIDERS
from policies.karpenter.model.defaults import with_defaults
from policies.karpenter.tables import stored_class

RULES = Rules[KaitoReview]()

_CLASS_RESOURCE = "karpenter-node-class-resource-name"
_CLASS_VERSION = "karpenter-node-class-version"
_STEPS_PER_CLASS = 8000
_STEPS_PER_VALUE = 20
_KIND_OF_CLOUD = {PROVIDERS[kind.name].cloud: kind for kind in CLASS_KINDS}


@RULES.deny("kaito.class-list", upstream=EXITS)
@each_controller
def class_list(controller: Controller) -> Problems:
    """In karpenter mode, `--karpenter-node-classes` is missing or invalid.
    A missing list is a warning if the release is unknown."""
    field = controller.field(CLASSES)
    if controller.class_list:
        for fault in controller.class_list.faults:
            name = "" if fault.name is None else f", {controller.quote(CLASSES, fault.name)}"
            message = f"--{CLASSES} {fault.what}{name}, so KAITO would exit at start; {fault.remedy}"
            yield Problem(field, message, (fault.what, fault.name))
    elif controller.provisioner == "karpenter" and controller.has_flag(CLASSES) and controller.value(CLASSES) == "":
        message = f"{controller.release} exits at start in karpenter mode without --{CLASSES}; declare a default class"
        yield Problem(field, message, warn_only=controller.release.is_unknown)


@RULES.warn("kaito.class-list-ignored")
@each_controller
def class_list_ignored(controller: Controller) -> Problems:
    """`--karpenter-node-classes` is set outside karpenter mode, where KAITO ignores it."""
    if controller.provisioner not in (None, "karpenter") and controller.value(CLASSES):
        message = (
            f"KAITO ignores --{CLASSES} with {controller.provisioner}; remove it, or use --{PROVISIONER}=karpenter"
        )
        yield Problem(controller.field(CLASSES), message)


@RULES.deny("kaito.class-kind", upstream=EXITS)
@each_controller
def class_kind(controller: Controller) -> Problems:
    """The flags for the group, kind and resource name of the NodeClass mix Azure's values, the defaults, with AWS's.
    An API version that the kind is not known to have is a warning."""
    if controller.provisioner != "karpenter":
        return
    named = {
        flag: kind
        for kind in CLASS_KINDS
        for flag, value in _flags_for(kind).items()
        if controller.value(flag) == value
    }
    if len(set(named.values())) > 1:
        written = {flag: kind for flag, kind in named.items() if flag in controller.flags}
        meant = _KIND_OF_CLOUD.get(controller.cloud or "") or next(iter(written.values()))
        wrong = [flag for flag, kind in named.items() if kind != meant]
        remedy = " and ".join(f"--{flag}={_flags_for(meant)[flag]}" for flag in wrong)
        message = f"the NodeClass flags mix Azure's and AWS's values, so KAITO would exit at start; write {remedy}"
        # An unknown release may have other defaults, so a clash with a default alone only warns.
        warn_only = controller.release.is_unknown and len(set(written.values())) == 1
        # The same finding for each wrong flag, so that correcting some of them passes.
        for flag in wrong:
            yield Problem(controller.field(wrong[0]), message, flag, warn_only=warn_only)
        return
    kind, version = controller.class_kind, controller.value(_CLASS_VERSION)
    if kind and version is not None and version not in kind.versions:
        message = (
            f"{kind.name} is not served as {controller.quote(_CLASS_VERSION, version)}, so KAITO would exit at start; "
            f"write --{_CLASS_VERSION}={kind.versions[0]}"
        )
        yield Problem(controller.field(_CLASS_VERSION), message, version, warn_only=True)


@RULES.deny("kaito.class-kind-cloud", upstream="the controller exits, or accepts no usable instance type")
@each_controller
def class_kind_cloud(controller: Controller) -> Problems:
    """In karpenter mode the kind of NodeClass, by default AKSNodeClass, is for another cloud than CLOUD_PROVIDER."""
    right, written = _KIND_OF_CLOUD.get(controller.cloud or ""), controller.value(CLASS_KIND)
    if controller.provisioner == "karpenter" and right and any(written == k.name for k in CLASS_KINDS if k != right):
        defaulted = CLASS_KIND not in controller.flags
        message = (
            f"{written}{', the default,' if defaulted else ''} cannot provision on {controller.cloud}; set the "
            f"--karpenter-node-class-* flags to {right.group}, {right.name}, {right.versions[0]} and {right.plural}"
        )
        warn_only = defaulted and controller.release.is_unknown
        yield Problem(controller.field(CLASS_KIND), message, (controller.cloud, written), warn_only=warn_only)


@RULES.deny("kaito.class-spec", upstream="the controller exits, or as in the NodeClass rule")
def class_spec(review: KaitoReview) -> Iterator[Problem | Unchecked]:
    """A class in `--karpenter-node-classes` breaks a rule for AKSNodeClass or EC2NodeClass.
    It denies or warns as that rule does in its configured mode."""
    found = (problem for declaration in _declarations(review) for problem in _judge_class(review, *declaration))
    return islice(found, MOST_REPORTED)


@RULES.warn("kaito.class-not-updated")
def class_not_updated(review: KaitoReview) -> Problems:
    """A class in `--karpenter-node-classes` exists with other values. KAITO never updates a class."""
    # The finding would confirm a guess at what a class holds.
    if not review.may_read_classes:
        return
    for controller, kind, declared in _declarations(review):
        ref = Ref(kind, ("", declared.name))
        row = stored_class(ref, review.state)
        if row is None:
            continue
        work = review.request.budget
        work.spend(len(row.spec_json))
        stored = with_defaults(kind, row.spec)
        fields = [name for name, value in (declared.spec or {}).items() if not _holds(stored.get(name), value, work)]
        if fields:
            where = f" in {listed(fields, 3)[:100]}" if controller.may_quote(CLASSES) else ""
            message = (
                f"the existing {kind.name} {controller.quote(CLASSES, declared.name)} differs{where}, "
                "and KAITO never updates a class; edit the class too, or declare a new name"
            )
            yield Problem(controller.field(CLASSES), message, (declared.name, fields), rests_on=(ref,))


def _flags_for(kind: Kind) -> dict[str, str]:
    return {CLASS_GROUP: kind.group, CLASS_KIND: kind.name, _CLASS_RESOURCE: kind.plural}


def _declarations(review: KaitoReview) -> Iterator[tuple[Controller, Kind, DeclaredClass]]:
    for controller in review.controllers:
        if controller.class_list and controller.class_kind:
            for declared in controller.class_list.entries:
                yield controller, controller.class_kind, declared


def _judge_class(
    review: KaitoReview, controller: Controller, kind: Kind, declared: DeclaredClass
) -> Iterator[Problem | Unchecked]:
    """Put the CREATE that KAITO will send through the NodeClass rules."""
    review.request.budget.spend(_STEPS_PER_CLASS)
    request = msgspec.structs.replace(
        review.request,
        group=kind.group,
        version=kind.versions[0],
        kind=kind.name,
        operation="CREATE",
        namespace="",
        name=declared.name,
        object=msgspec.json.encode(declared.document(kind)),
        old_object=None,
    )
    inspection = Inspection(request, review.state, review.config)
    found = inspection.inspect(checklists_for(request, CLASS_POLICIES, review.config))
    for crash in inspection.crashes:
        raise crash.error
    yield from (Unchecked(reason) for _, reason in inspection.unchecked)
    for rule, problem in found:
        mode = review.config.mode(rule.id, rule.default)
        # A finding that rests on another class would show what that class holds.
        if mode == "off" or (problem.rests_on and not review.may_read_classes):
            continue
        # Even in a trusted namespace, those who read the finding may not be able to write there.
        may_quote = controller.may_quote(CLASSES) and (review.request.may_quote("") or not problem.rests_on)
        detail = f"{problem.field}: {problem.message}" if may_quote else rule.summary
        yield Problem(
            controller.field(CLASSES),
            f"in the class {controller.quote(CLASSES, declared.name)}, {detail} ({rule.id})",
            (rule.id, problem.value),
            problem.rests_on,
            warn_only=problem.warn_only or mode == "warn",
        )


def _holds(stored: object, declared: object, work: Budget) -> bool:
    """Whether a stored value has all that a declared one sets, in any order. Others may have added more."""
    work.spend(_STEPS_PER_VALUE)
    if isinstance(declared, dict):
        fields = stored or {}
        return isinstance(fields, dict) and all(_holds(fields.get(key), item, work) for key, item in declared.items())
    if isinstance(declared, list):
        items = stored or []
        if not isinstance(items, list) or len(items) != len(declared):
            return False
        return items == declared or all(any(_holds(item, each, work) for item in items) for each in declared)
    return declared is None or stored == declared
