"""Compiles the expressions of a policy. Each takes in the variables that it uses, which CEL then evaluates lazily."""

import re
from typing import NamedTuple

from policies.custom.admission.documents import Named, PolicySpec, Validation
from policies.custom.cel.runtime import CompileError, Program
from policies.custom.cel.source import Read, Source, scan
from policies.custom.faults import Fault
from policies.engine.text import did_you_mean, quoted

VARIABLES = ("object", "oldObject", "request", "facts")

_UNSUPPORTED = {
    "params": "usher reads no parameter objects; write the values as variables",
    "authorizer": "usher cannot ask what a user may do; test request.userInfo.groups",
    "namespaceObject": "usher reads no Namespaces; test request.namespace",
}
_REQUEST_FIELDS = (
    *("kind", "resource", "subResource", "requestKind", "requestResource", "requestSubResource"),
    *("name", "namespace", "operation", "userInfo", "dryRun", "options"),
)
# The library refuses to nest deeper than 32, and each variable takes one level.
_MOST_VARIABLES = 20
_is_identifier = re.compile("[A-Za-z_][A-Za-z0-9_]*").fullmatch


class Expression(NamedTuple):
    program: Program
    # Through variables too.
    reads: frozenset[Read]
    facts: tuple[str, ...]


class Check(NamedTuple):
    """A validation or a match condition."""

    label: str
    expression: Expression
    message: str = ""
    message_expression: Expression | None = None


class Compiled:
    """The checks of a policy. They are complete only if `faults` is empty."""

    def __init__(self, spec: PolicySpec) -> None:
        self.faults: list[Fault] = []
        self.reads: set[Read] = set()
        # None for one that does not compile.
        self._variables: dict[str, Source | None] = {}
        # Match conditions come first, as they cannot use variables.
        self.conditions = [
            Check(f"the match condition {quoted(condition.name)}", expression)
            for i, condition in enumerate(spec.match_conditions)
            if (expression := self._compile(f"spec.matchConditions[{i}].expression", condition.expression, bool))
        ]
        for i, variable in enumerate(spec.variables):
            self._declare(f"spec.variables[{i}]", variable)
        self.validations = [
            check
            for i, validation in enumerate(spec.validations)
            if (check := self._validation(f"spec.validations[{i}]", validation))
        ]

    def uses(self, variable: str) -> bool:
        return any(read.variable == variable for read in self.reads)

    def _declare(self, path: str, variable: Named) -> None:
        if not _is_identifier(variable.name):
            self.faults.append(Fault(f"{path}.name", f"{quoted(variable.name)} is no name; use letters, digits and _"))
        elif variable.name in self._variables:
            self.faults.append(Fault(f"{path}.name", f"{quoted(variable.name)} is declared twice; rename one"))
        else:
            compiled = self._compile(f"{path}.expression", variable.expression, None)
            self._variables[variable.name] = scan(variable.expression) if compiled else None

    def _validation(self, path: str, validation: Validation) -> Check | None:
        expression = self._compile(f"{path}.expression", validation.expression, bool)
        wording = None
        if validation.message_expression:
            wording = self._compile(f"{path}.messageExpression", validation.message_expression, str)
        text = " ".join(validation.expression.split())
        message = " ".join(validation.message.split()) or f"failed expression: {text}"
        return expression and Check(f"the expression {quoted(text)}", expression, message, wording)

    def _compile(self, path: str, text: str, result: type | None) -> Expression | None:
        source = scan(text)
        try:
            if not text.strip():
                raise CompileError("is required")
            for read in sorted(source.reads):
                self._admit(read)
            used = self._used_by(source)
            if used is None:
                return None
            bindings = [(f"variables_{name}", variable) for name, variable in used.items()]
            program = Program(source, VARIABLES, result, bindings)
        except CompileError as error:
            self.faults.append(Fault(path, str(error)))
            return None
        reads = source.reads.union(*(variable.reads for variable in used.values()))
        self.reads |= reads
        return Expression(program, reads, tuple(sorted(read.field for read in reads if read.variable == "facts")))

    def _admit(self, read: Read) -> None:
        variable, field = read
        if variable in _UNSUPPORTED:
            raise CompileError(f"{variable} is not supported: {_UNSUPPORTED[variable]}")
        if variable in ("facts", "variables") and not field:
            raise CompileError(f"{variable} cannot be used as a whole; name one, as in {variable}.name")
        if variable == "variables" and field not in self._variables:
            hint = did_you_mean(field, self._variables) or "; a match condition can use none"
            raise CompileError(f"no variable {quoted(field)} is declared before this expression{hint}")
        if variable == "request" and field and field not in _REQUEST_FIELDS:
            raise CompileError(f"request has no field {quoted(field)}{did_you_mean(field, _REQUEST_FIELDS)}")

    def _used_by(self, source: Source) -> dict[str, Source] | None:
        """In the order of their declaration. None if one of them has a fault, which is reported there."""
        wanted = source.fields_of("variables")
        used = {}
        for name, variable in reversed(self._variables.items()):
            if name in wanted:
                if variable is None:
                    return None
                used[name] = variable
                wanted |= variable.fields_of("variables")
        if len(used) > _MOST_VARIABLES:
            raise CompileError(f"depends on {len(used)} variables, and the limit is {_MOST_VARIABLES}; split it")
        return dict(reversed(used.items()))
