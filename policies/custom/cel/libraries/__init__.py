"""The functions that Kubernetes adds to CEL. Each module follows its namesake in k8s.io/apiserver/pkg/cel/library."""

from cel_expr_python import cel

from policies.custom.cel.libraries import (
    authorization,
    formats,
    lists,
    network,
    ordering,
    quantities,
    regexes,
    semver,
    urls,
)
from policies.custom.cel.libraries.declaring import Function

_LIBRARIES = (authorization, formats, lists, network, ordering, quantities, regexes, semver, urls)


def kubernetes_functions() -> cel.CelExtension:
    by_name: dict[str, list[Function]] = {}
    for library in _LIBRARIES:
        for function in library.FUNCTIONS:
            by_name.setdefault(function.name, []).append(function)
    declarations = [
        cel.FunctionDecl(name, [_overload(f"kubernetes_{name}_{i}", each) for i, each in enumerate(overloads)])
        for name, overloads in by_name.items()
    ]
    return cel.CelExtension("kubernetes", declarations)


def _overload(identifier: str, function: Function) -> cel.Overload:
    return cel.Overload(identifier, function.result, function.parameters, function.is_method, function.implementation)
