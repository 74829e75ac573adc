"""How often a policy runs on a request, and with what: once for each parameter of each binding that matches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policies.custom.admission.documents import BindingSpec, ParamRef, PolicySpec, Selector
from policies.custom.admission.matching import Attributes, Match, both, match, reads_namespaces
from policies.custom.admission.parameters import Parameter, ParameterSource
from policies.engine import Unchecked
from policies.engine.kinds import display_name
from policies.engine.text import printable

# A policy without bindings applies wherever it matches, with each parameter that is given.
_IMPLIED_BINDING = BindingSpec(validation_actions=("Deny",), param_ref=ParamRef(selector=Selector()))


class BindingError(NamedTuple):
    """The binding cannot be used on this request. The policy's `failurePolicy` says what follows."""

    reason: str
    # False where usher cannot see all that the API server would.
    is_certain: bool = True


class Run(NamedTuple):
    """One evaluation of a policy. `parameter` is None for a policy or a binding without parameters."""

    parameter: Parameter | Unchecked | BindingError | None
    denies: bool
    # Why the binding may not apply after all.
    doubt: Unchecked | None
    selects_by_namespace: bool


def runs_for(
    spec: PolicySpec, bindings: Sequence[BindingSpec], source: ParameterSource | None, attributes: Attributes
) -> list[Run]:
    constrained = match(spec.match_constraints, attributes)
    if constrained is False:
        return []
    runs: dict[object, Run] = {}
    for binding in bindings or [_IMPLIED_BINDING]:
        matched = both(constrained, match(binding.match_resources, attributes))
        if matched is False:
            continue
        selects = reads_namespaces(spec.match_constraints) or reads_namespaces(binding.match_resources)
        for parameter, sure in _parameters(binding, source, attributes):
            outcome = both(matched, sure)
            doubt = outcome if isinstance(outcome, Unchecked) else None
            # Bindings with the same parameter would give the same findings, so the strictest stands for all.
            key = (parameter.id if isinstance(parameter, Parameter) else parameter, doubt)
            if key not in runs or not runs[key].denies:
                runs[key] = Run(parameter, "Deny" in binding.validation_actions, doubt, selects)
    return list(runs.values())


def _parameters(
    binding: BindingSpec, source: ParameterSource | None, attributes: Attributes
) -> Iterator[tuple[Parameter | Unchecked | BindingError | None, Match]]:
    """Each parameter, and whether it is certain to be the one that the API server would use."""
    reference, state = binding.param_ref, attributes.state
    if source is None or reference is None:
        yield None, True
        return
    namespace = reference.namespace or attributes.target.namespace or ""
    found = source.find(reference, namespace, state)
    request = attributes.request
    if reference.selector is not None and request.operation == "CREATE" and request.origin == "check":
        # The command line's state already holds the object that is being created.
        found = [parameter for parameter in found if parameter.id != request.id or parameter in source.in_files]
    doubt = None if reference.namespace else attributes.namespace_doubt
    for parameter in found:
        yield parameter, doubt if doubt and parameter.id.namespace else True
    if found:
        return
    wanted = _wanted(source, reference, namespace if source.is_namespaced(state) else "")
    if doubt and source.is_namespaced(state):
        yield doubt, True
    elif binding is _IMPLIED_BINDING:
        yield Unchecked(f"it needs a {source.kind.kind} as its parameter; put one in the --policy files"), True
    elif not namespace and source.is_namespaced(state):
        yield BindingError("the binding's paramRef needs a namespace, because this object has none"), True
    elif source.is_complete(state):
        if reference.parameter_not_found_action == "Deny":
            yield BindingError(f"the binding needs {wanted}, and there is none; add it"), True
    elif state.objects is None and reference.parameter_not_found_action == "Deny":
        reason = f"the policy did not run: it needs {wanted}, and usher's server reads parameters only from its files"
        yield BindingError(reason, is_certain=False), True
    else:
        # Without its parameter, a binding may not apply at all.
        unknown = Unchecked(f"it needs {wanted}; give that with --policy or --state")
        yield unknown, unknown


def _wanted(source: ParameterSource, reference: ParamRef, namespace: str) -> str:
    if reference.selector is None:
        return printable(f"the parameter {source.kind.kind} {display_name((namespace, reference.name))}")
    place = f" in {namespace}" if namespace else ""
    return printable(f"a parameter {source.kind.kind}{place} that its selector matches")
