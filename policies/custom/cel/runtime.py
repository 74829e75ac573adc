"""Compiles expressions and runs them within bounds."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from cel_expr_python import cel

from policies.custom.cel.errors import CompileError, EvaluationError, LimitError, compile_error, evaluation_error
from policies.custom.cel.libraries import kubernetes_functions
from policies.custom.cel.rewriting import METER
from policies.custom.cel.source import ScannedExpression

_LONGEST_MESSAGE = 5 * 1024

_EXTENSIONS = """
extensions: [{name: bindings}, {name: lists}, {name: optional}, {name: strings}, {name: two-var-comprehensions}]
"""
_CEL_TYPES = {bool: cel.Type.BOOL, str: cel.Type.STRING, type(None): cel.Type.NULL}

# The types that a result may have, the usual one first. With none, it may have any.
ResultType = tuple[type, ...]

# A name, and the expression that gives its value when it is first used.
LazyName = tuple[str, ScannedExpression]


@cache
def _environment(variables: tuple[str, ...]) -> cel.Env:
    return cel.NewEnv(
        config=cel.NewEnvConfigFromYaml(_EXTENSIONS),
        variables=dict.fromkeys(variables, cel.Type.DYN),
        extensions=[kubernetes_functions()],
        functions=[cel.FunctionDecl(METER, [cel.Overload(METER, cel.Type.DYN, [])])],
    )


class Program:
    """A checked expression over `variables`. Raises CompileError."""

    def __init__(
        self,
        source: ScannedExpression,
        variables: tuple[str, ...],
        result: ResultType,
        bindings: Sequence[LazyName] = (),
    ) -> None:
        environment = _environment(variables)
        # Alone first, or a stray bracket could pair with those of the bindings.
        _compile(environment, source.plain, typed=False)
        checked = _compile(environment, _bound([(name, bound.plain) for name, bound in bindings], source.plain))
        actual = checked.return_type()
        if result and actual not in (*(_CEL_TYPES[each] for each in result), cel.Type.DYN):
            raise CompileError(f"must give a {_CEL_TYPES[result[0]].name().lower()}, not {actual.name().lower()}")
        self.text = source.plain
        self.words = source.words.union(*(bound.words for _, bound in bindings))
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
        if refusal := compile_error(str(error)):
            raise refusal from None
    return environment.compile(text, disable_check=True)


class Meter:
    """The time that some expressions may spend in loops together, counted from the first turn.

    The CEL package bounds the number of turns, but one turn may read the whole object.
    """

    def __init__(self, clock: Callable[[], float], seconds: float) -> None:
        self._clock = clock
        self.seconds = seconds
        self._started: float | None = None
        self.spent = 0.0
        self.refusals = 0

    def __call__(self) -> bool:
        now = self._clock()
        if self._started is None:
            self._started = now
        self.spent = now - self._started
        if self.spent > self.seconds:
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
            failed, result = True, str(error)
        if failed and self._meter.refusals > refusals:
            raise LimitError(f"its loops take more than {self._meter.seconds:.2g} s")
        if failed:
            raise evaluation_error(result, program.words)
        if program.result and not isinstance(result, program.result):
            raise EvaluationError(f"its result is not a {_CEL_TYPES[program.result[0]].name().lower()}")
        return result

    def message(self, program: Program) -> str | None:
        """The result of a `messageExpression`, unless it is one that Kubernetes would not show."""
        try:
            text: str = self.evaluate(program).strip()
        except EvaluationError:
            return None
        return text if text and "\n" not in text and len(text) <= _LONGEST_MESSAGE else None
