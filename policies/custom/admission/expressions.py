"""Compiles the expressions of a policy. Each takes in the variables that it uses, which CEL then evaluates lazily."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from policies.custom.admission.documents import AuditAnnotation, NamedExpression, PolicySpec, Validation
from policies.custom.admission.facts import FactNames
from policies.custom.cel.errors import CompileError
from policies.custom.cel.rewriting import bound_name
from policies.custom.cel.runtime import Program, ResultType
from policies.custom.cel.source import Read, ScannedExpression, scan
from policies.custom.faults import DefinitionFault
from policies.engine.text import did_you_mean, quoted
from policies.kube import names

VARIABLES = ("object", "oldObject", "request", "params", "namespaceObject", "authorizer", "facts", "effects")

_REQUEST_FIELDS = (
    *("kind", "resource", "subResource", "requestKind", "requestResource", "requestSubResource"),
    *("name", "namespace", "operation", "userInfo", "dryRun", "options"),
)
# The CEL package refuses to nest deeper than 32, and each variable takes one level.
_MOST_VARIABLES = 20
_is_identifier = re.compile("[A-Za-z_][A-Za-z0-9_]*").fullmatch


class Expression(NamedTuple):
    program: Program
    # This includes what it reads through the variables that it uses.
    reads: frozenset[Read]

    def uses(self, variable: str) -> bool:
        return any(read.variable == variable for read in self.reads)

    @property
    def facts(self) -> list[str]:
        return _facts_in(self.reads)

    @property
    def reads_namespace(self) -> bool:
        """Whether its result may depend on the namespace that the object lands in."""
        through_metadata = {"metadata", "namespace"} <= self.program.words
        return through_metadata or Read("request", "namespace") in self.reads or self.uses("namespaceObject")


def _facts_in(reads: Iterable[Read]) -> list[str]:
    return sorted(read.field for read in reads if read.variable == "facts")


class Check(NamedTuple):
    """A validation, a match condition or an audit annotation."""

    label: str
    expression: Expression
    message: str = ""
    message_expression: Expression | None = None


class CompiledPolicy:
    """The checks of a policy. They are complete only if `faults` is empty."""

    def __init__(self, spec: PolicySpec, fact_names: FactNames | None) -> None:
        self._fact_names = fact_names
        self._has_params = spec.param_kind is not None
        self.faults: list[DefinitionFault] = []
        self.reads: set[Read] = set()
        # None for one that does not compile.
        self._variables: dict[str, ScannedExpression | None] = {}
        # Match conditions come first, as they cannot use variables.
        self.conditions = [
            Check(f"the match condition {quoted(condition.name)}", expression)
            for i, condition in enumerate(spec.match_conditions)
            if (expression := self._compile(f"spec.matchConditions[{i}].expression", condition.expression, (bool,)))
        ]
        for i, variable in enumerate(spec.variables):
            self._declare(f"spec.variables[{i}]", variable)
        self.validations = [
            check
            for i, validation in enumerate(spec.validations)
            if (check := self._validation(f"spec.validations[{i}]", validation))
        ]
        self.annotations: dict[str, Check] = {}
        for i, annotation in enumerate(spec.audit_annotations):
            self._annotate(f"spec.auditAnnotations[{i}]", annotation)

    @property
    def facts(self) -> list[str]:
        return _facts_in(self.reads)

    def uses(self, variable: str) -> bool:
        return any(read.variable == variable for read in self.reads)

    def _declare(self, path: str, variable: NamedExpression) -> None:
        if not _is_identifier(variable.name):
            self.faults.append(
                DefinitionFault(
                    f"{path}.name", f"{quoted(variable.name)} is not a valid name; use letters, digits and _"
                )
            )
        elif variable.name in self._variables:
            self.faults.append(
                DefinitionFault(f"{path}.name", f"{quoted(variable.name)} is declared twice; rename one")
            )
        else:
            compiled = self._compile(f"{path}.expression", variable.expression, ())
            self._variables[variable.name] = scan(variable.expression) if compiled else None

    def _validation(self, path: str, validation: Validation) -> Check | None:
        expression = self._compile(f"{path}.expression", validation.expression, (bool,))
        wording = None
        if validation.message_expression:
            wording = self._compile(f"{path}.messageExpression", validation.message_expression, (str,))
        text = " ".join(validation.expression.split())
        message = " ".join(validation.message.split()) or f"failed expression: {text}"
        return expression and Check(f"the expression {quoted(text)}", expression, message, wording)

    def _annotate(self, path: str, annotation: AuditAnnotation) -> None:
        key = annotation.key
        if not names.is_segment(key):
            self.faults.append(
                DefinitionFault(f"{path}.key", f"{quoted(key)} is not a valid key; write {names.SEGMENT_FORM}")
            )
        elif key in self.annotations:
            self.faults.append(DefinitionFault(f"{path}.key", f"{quoted(key)} is given twice; rename one"))
        elif expression := self._compile(f"{path}.valueExpression", annotation.value_expression, (str, type(None))):
            self.annotations[key] = Check(f"the audit annotation {quoted(key)}", expression)

    def _compile(self, path: str, text: str, result: ResultType) -> Expression | None:
        source = scan(text)
        try:
            if not text.strip():
                raise CompileError("is required")
            for read in sorted(source.reads):
                self._check_read(read)
            used = self._used_by(source)
            if used is None:
                return None
            bindings = [(bound_name(name), variable) for name, variable in used.items()]
            program = Program(source, VARIABLES, result, bindings)
        except CompileError as error:
            self.faults.append(DefinitionFault(path, str(error)))
            return None
        reads = source.reads.union(*(variable.reads for variable in used.values()))
        self.reads |= reads
        return Expression(program, reads)

    def _check_read(self, read: Read) -> None:
        variable, field = read
        if variable == "params" and not self._has_params:
            raise CompileError("params needs spec.paramKind")
        if variable in ("facts", "variables") and not field:
            raise CompileError(f"{variable} cannot be used as a whole; name one, as in {variable}.name")
        if variable == "facts" and self._fact_names and (complaint := self._fact_names.complaint_about(field)):
            raise CompileError(complaint)
        if variable == "variables" and field not in self._variables:
            hint = did_you_mean(field, self._variables) or "; a match condition can use none"
            raise CompileError(f"no variable {quoted(field)} is declared before this expression{hint}")
        if variable == "request" and field and field not in _REQUEST_FIELDS:
            raise CompileError(f"request has no field {quoted(field)}{did_you_mean(field, _REQUEST_FIELDS)}")

    def _used_by(self, source: ScannedExpression) -> dict[str, ScannedExpression] | None:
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
