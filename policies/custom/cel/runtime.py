"""Compiles expressions and runs them within bounds."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from cel_expr_python import cel

from policies.custom.cel.functions import kubernetes_functions
from policies.custom.cel.source import METER, Source

# Fixed in the library.
MOST_ITERATIONS = 10_000
_LONGEST_MESSAGE = 5 * 1024

_EXTENSIONS = """
extensions: [{name: bindings}, {name: lists}, {name: optional}, {name: strings}, {name: two-var-comprehensions}]
"""
# The library knows these, and cannot run them.
_UNIMPLEMENTED = ("transformMap", "transformMapEntry")
_RESULTS = {bool: cel.Type.BOOL, str: cel.Type.STRING}
_complaints = re.compile(r"ERROR: <input>:-?\d+:-?\d+: (.*?)(?: \(in container ''\))?(?: \[\w+\])?$", re.M).findall
# Kubernetes compares numbers of different types. The library does too, but its type checker does not know.
_mixes_numbers = re.compile(r".* '_[<>]=?_' applied to '\((u?int|double), (u?int|double)\)'").fullmatch
_status = re.compile(r"^[A-Z_]+: | \[[A-Z_]+\]$")

# A name, and the expression that gives its value when it is first used.
Binding = tuple[str, Source]


class CompileError(Exception):
    pass


class EvaluationError(Exception):
    pass


class LimitError(EvaluationError):
    """An expression ran into a bound of ours, which says nothing of what it would have given."""


@cache
def _environment(variables: tuple[str, ...]) -> cel.Env:
    return cel.NewEnv(
        config=cel.NewEnvConfigFromYaml(_EXTENSIONS),
        variables=dict.fromkeys(variables, cel.Type.DYN),
        extensions=[kubernetes_functions()],
        functions=[cel.FunctionDecl(METER, [cel.Overload(METER, cel.Type.DYN, [])])],
    )


class Program:
    """A checked expression over `variables`. `result` is the type that it must give, if any. Raises CompileError."""

    def __init__(
        self, source: Source, variables: tuple[str, ...], result: type | None, bindings: Sequence[Binding] = ()
    ) -> None:
        environment = _environment(variables)
        for name in _UNIMPLEMENTED:
            if name in source.words:
                raise CompileError(f"{name} is not supported; use transformList, map or all")
        # Alone first, or a stray bracket could pair with those of the bindings.
        _compile(environment, source.plain, typed=False)
        checked = _compile(environment, _bound([(name, bound.plain) for name, bound in bindings], source.plain))
        actual = checked.return_type()
        if result and actual not in (_RESULTS[result], cel.Type.DYN):
            raise CompileError(f"must give a {_RESULTS[result].name().lower()}, not {actual.name().lower()}")
        self.text = source.plain
        self.result = result
        metered = _bound([(name, bound.metered) for name, bound in bindings], source.metered)
        self.expression = _compile(environment, metered)


def _bound(bindings: Sequence[tuple[str, str]], body: str) -> str:
    # The line breaks end any comment.
    return "".join(f"cel.bind({name}, {text}\n, " for name, text in bindings) + body + "\n)" * len(bindings)


def _compile(environment: cel.Env, text: str, typed: bool = True) -> cel.Expression:
    try:
        return environment.compile(text, disable_check=not typed)
    except RuntimeError as error:
        complaints = _complaints(str(error)) or [_status.sub("", str(error))]
        if complaint := next((complaint for complaint in complaints if not _mixes_numbers(complaint)), None):
            raise CompileError(complaint.replace("'variables_", "'variables.")) from None
    return environment.compile(text, disable_check=True)


class Meter:
    """The time that some expressions may spend in loops together, counted from the first turn.

    The library bounds the number of turns, but one turn may read the whole object.
    """

    def __init__(self, clock: Callable[[], float], seconds: float) -> None:
        self._clock = clock
        self.seconds = seconds
        self._deadline: float | None = None
        self.refusals = 0

    def __call__(self) -> bool:
        now = self._clock()
        if self._deadline is None:
            self._deadline = now + self.seconds
        if now > self._deadline:
            self.refusals += 1
            raise LimitError
        return False


class Scope:
    """Values for the variables of some programs. Each is converted once, when it is first read."""

    def __init__(self, values: Mapping[str, Any], meter: Meter) -> None:
        self._meter = meter
        functions = [cel.Function(METER, [], False, meter, cel.Type.DYN)]
        self._activation = _environment(tuple(values)).Activation(values, functions)

    def evaluate(self, program: Program) -> Any:
        """Raises EvaluationError."""
        refusals = self._meter.refusals
        try:
            value = program.expression.eval(self._activation)
            failed, result = value.type() == cel.Type.ERROR, value.value()
        except RuntimeError as error:
            if "Iteration budget" in str(error):
                raise LimitError(f"its loops take more than {MOST_ITERATIONS:,} turns") from None
            failed, result = True, str(error)
        if failed and self._meter.refusals > refusals:
            raise LimitError(f"its loops take more than {self._meter.seconds:g} s")
        if failed:
            raise EvaluationError(_status.sub("", result).replace("Key not found in map :", "no such key"))
        if program.result and not isinstance(result, program.result):
            raise EvaluationError(f"it gave no {_RESULTS[program.result].name().lower()}")
        return result

    def message(self, program: Program) -> str | None:
        """The result of a `messageExpression`, unless it is one that Kubernetes would not show."""
        try:
            text: str = self.evaluate(program).strip()
        except EvaluationError:
            return None
        return text if text and "\n" not in text and len(text) <= _LONGEST_MESSAGE else None
