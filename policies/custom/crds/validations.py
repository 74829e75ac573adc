"""`x-kubernetes-validations`: a CRD's own CEL rules.

It follows k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/validation.go.
"""

import re

from policies.custom.cel.errors import CompileError, EvaluationError, InvalidValueError
from policies.custom.cel.runtime import Meter, Program, ResultType, Scope
from policies.custom.cel.source import ScannedExpression, scan
from policies.custom.crds.cel_values import TimesInMapError, cel_value, with_times
from policies.custom.crds.definitions import Schema, ValidationRule
from policies.custom.crds.nodes import SchemaValue, ValuePath, offending_value, spelled, step
from policies.engine import Problem, Unchecked
from policies.engine.text import quoted

_VARIABLES = ("usher_self", "usher_old")
_field_path_steps = re.compile(r"\.([^.\[]+)|\['((?:\\.|[^'\\])*)'\]").findall


class CelRule:
    def __init__(self, validation: ValidationRule, schema: Schema) -> None:
        self._validation = validation
        self._schema = schema
        self._text = " ".join(validation.rule.split())
        source = scan(validation.rule)
        self.program = self._compile(source, (bool,))
        self._wording = None
        if validation.message_expression:
            self._wording = self._compile(scan(validation.message_expression), (str,))

    def _compile(self, source: ScannedExpression, result: ResultType) -> Program | str:
        """The program, or why there is none."""
        try:
            new, old = (with_times(name, self._schema, source.words) for name in _VARIABLES)
            if self._validation.optional_old_self:
                old = f"{_VARIABLES[1]} == null ? optional.none() : optional.of({old})"
            return Program(source, _VARIABLES, result, [("self", scan(new)), ("oldSelf", scan(old))])
        except (CompileError, TimesInMapError) as error:
            return str(error)

    def judge(self, node: SchemaValue, scope: Scope) -> Problem | Unchecked | None:
        if isinstance(self.program, str):
            return self._unchecked(node, self.program)
        try:
            if scope.evaluate(self.program):
                return None
            path, message = self._field(node.path), self._message(scope)
        except InvalidValueError as error:
            path, message = node.path, f"{self._stated_message} (the rule fails with: {error})"
        except EvaluationError as error:
            # The API server refuses an object for any error in a rule, but this one may be ours alone.
            return self._unchecked(node, str(error))
        return Problem(spelled(path), message, offending_value(node.path, self._text))

    def _unchecked(self, node: SchemaValue, reason: str) -> Unchecked:
        return Unchecked(f"{spelled(node.path) or 'the object'}: cannot evaluate {quoted(self._text)}: {reason}")

    @property
    def _stated_message(self) -> str:
        return " ".join(self._validation.message.split()) or f"fails the schema's rule {quoted(self._text)}"

    def _message(self, scope: Scope) -> str:
        worded = scope.message(self._wording) if isinstance(self._wording, Program) else None
        return worded or self._stated_message

    def _field(self, path: ValuePath) -> ValuePath:
        schema = self._schema
        for plain, bracketed in _field_path_steps(self._validation.field_path):
            name = plain or re.sub(r"\\(.)", r"\1", bracketed)
            path += (step(schema, name),)
            schema = schema.child(name) or Schema()
        return path


def scope_at(node: SchemaValue, meter: Meter) -> Scope:
    values = cel_value(node.value, node.schema), cel_value(node.old, node.schema, like=node.value)
    return Scope(dict(zip(_VARIABLES, values, strict=True)), meter)
