"""One object against its CRD. Each step leaves out what an earlier one has explained."""

from collections.abc import Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from policies.custom.cel.source import scan
from policies.custom.crds.cel_values import spellings
from policies.custom.crds.definitions import ValidationRule
from policies.custom.crds.nodes import SchemaValue, ValuePath, nodes, offending_value, spelled
from policies.custom.crds.served import ServedVersion
from policies.custom.crds.webhooks import REWRITTEN_KINDS, without_empty_fields
from policies.custom.unknowns import PARTIAL_OBJECT, placeholder_read_by
from policies.custom.values import generate_name
from policies.engine import Object, Problem, Review, Unchecked, lazy
from policies.engine.text import nearest
from policies.engine.views import Document

if TYPE_CHECKING:
    from policies.custom.crds.openapi import Violation

# Of CPU, for all the loops of the CEL rules on one object.
LOOP_SECONDS = 2.0
# Looking for the nearest name is slow.
_MOST_SUGGESTIONS = 100


class UnknownField(NamedTuple):
    parent: SchemaValue
    name: str
    # The absent field that it most likely misspells.
    meant: str | None


class SchemaReview(Review[Object]):
    """Each set of CRDs has a subclass that sets `kinds`: the served versions, by group and kind."""

    kinds: Mapping[tuple[str, str], Mapping[str, ServedVersion]]

    @property
    def versions(self) -> Mapping[str, ServedVersion]:
        return self.kinds[self.request.group, self.request.kind]

    @lazy
    def served(self) -> ServedVersion:
        return self.versions[self.request.version]

    def _as_validated(self, document: Document) -> Document:
        """The schema comes after the mutating webhooks, and defaults are filled in again between the two."""
        if (self.request.group, self.request.kind) in REWRITTEN_KINDS:
            document = without_empty_fields(document, self.served.schema)
        return self.served.with_defaults(document)

    @lazy
    def _root(self) -> SchemaValue:
        served = self.served
        old = self.old_document and self._as_validated(self.old_document)
        new = self._as_validated(self.document)
        if served.keeps_status_apart:
            new.pop("status", None)
            new.update({"status": old["status"]} if old and "status" in old else {})
        generate_name(new)
        return SchemaValue((), served.schema, new, old, served.schema.preserves_unknown)

    @property
    def _old_is_comparable(self) -> bool:
        """A stored object of another version is converted first, in a way that only the cluster knows."""
        old = self._root.old
        return old is None or old.get("apiVersion") == self.document.get("apiVersion")

    def _is_written(self, path: ValuePath) -> bool:
        return not (self.served.keeps_status_apart and path[:1] == ("status",))

    @lazy
    def nodes(self) -> list[SchemaValue]:
        return [node for node in nodes(self._root) if self._is_written(node.path)]

    @lazy
    def unknown_fields(self) -> list[UnknownField]:
        found: list[UnknownField] = []
        for node in self.nodes:
            schema = node.schema
            is_closed = schema.type == "object" and not (node.preserving or schema.additional_properties)
            for name in node.value if is_closed and isinstance(node.value, dict) else ():
                if name not in schema.properties and self._is_written((*node.path, name)):
                    meant = nearest(name, _unwritten(node), 0.7) if len(found) < _MOST_SUGGESTIONS else None
                    found.append(UnknownField(node, name, meant))
        return found

    @lazy
    def _misspelled(self) -> set[ValuePath]:
        return {(*field.parent.path, field.meant) for field in self.unknown_fields if field.meant}

    @lazy
    def violations(self) -> "list[Violation]":
        found = self.served.openapi.violations(self._root.value)
        return [one for one in found if self._is_written(one.path) and one.path not in self._misspelled]

    @lazy
    def _faults_below(self) -> dict[ValuePath, set[str]]:
        """For each value, the names of the fields in it that have a fault. An empty name is the value itself."""
        below: dict[ValuePath, set[str]] = {}
        for path in (*self._misspelled, *(violation.path for violation in self.violations)):
            names = [""]
            for depth in reversed(range(len(path) + 1)):
                below.setdefault(path[:depth], set()).update(names)
                step = path[depth - 1] if depth else None
                if names == [""] and isinstance(step, str):
                    names = list(spellings(step))
        return below

    def openapi_problems(self) -> Iterator[tuple[str, Problem]]:
        """Each with the keyword of the schema that it breaks."""
        for path, keyword, message, value in self.violations:
            problem = Problem(spelled(path), message, offending_value(path, keyword))
            yield keyword, self._with_ratcheting(problem, path[:-1] if keyword == "required" else path, value)

    def _with_ratcheting(self, problem: Problem, path: ValuePath, value: object) -> Problem:
        """`value` is what the schema judged, which for a missing field or a CEL rule is often a whole mapping.

        The API server forgives a fault only while all of that stays the same. Mending another fault inside it is
        still not denied here, but the warning says that the API server will want both mended.
        """
        if not isinstance(value, dict | list):
            return replace(problem, value=(problem.value, value))
        stored = self._stored
        if stored is None or offending_value(path, value) in stored._values:
            return problem
        if problem.value in stored._faults:
            place = spelled(path) or "the object"
            note = f"; the API server checks this again whenever {place} changes, so mend it in the same update"
            problem = replace(problem, message=problem.message + note)
        return replace(problem, ratchets="in-a-repair")

    @lazy
    def _stored(self) -> "SchemaReview | None":
        """A review of the stored object, as if it were being created."""
        if self.old is None:
            return None
        creation = replace(self.request, operation="CREATE", object=self.request.old_object, old_object=None)
        return type(self)(creation, self.old, None, self.state, self.config)

    @lazy
    def _values(self) -> set[Hashable]:
        """Every mapping and list with its path, by which an update can tell those that it leaves alone."""
        return {offending_value(node.path, node.value) for node in self.nodes if isinstance(node.value, dict | list)}

    @lazy
    def _faults(self) -> set[object]:
        """What ratcheting compares of each fault, apart from those of transition rules."""
        outcomes = (*(problem for _, problem in self.openapi_problems()), *self.cel_outcomes(transitions=False))
        return {outcome.value for outcome in outcomes if isinstance(outcome, Problem)}

    def cel_outcomes(self, transitions: bool) -> Iterator[Problem | Unchecked]:
        """Of the rules that compare with the stored object, or of the others."""
        rules_by_node = ((node, _due_rules(node, transitions)) for node in self.nodes)
        due = [(node, rules) for node, rules in rules_by_node if rules]
        clock = self.served.cel_clock
        if due and clock is None:
            yield Unchecked("the schema's CEL rules need CEL, which is not installed; install kube-usher[cel]")
        elif due and transitions and not self._old_is_comparable:
            yield Unchecked("the stored object has another version, and only the API server can convert it")
        elif due and transitions and not self.request.old_is_whole:
            yield PARTIAL_OBJECT
        elif due and clock:
            from policies.custom.cel.runtime import Meter
            from policies.custom.crds.validations import scope_at

            meter = Meter(clock, LOOP_SECONDS)
            for node, rules in due:
                scope = scope_at(node, meter)
                for rule in rules:
                    if outcome := self.served.cel_rule(rule, node.schema).judge(node, scope):
                        yield self._unless_explained(node, rule, outcome)

    def _unless_explained(
        self, node: SchemaValue, rule: ValidationRule, outcome: Problem | Unchecked
    ) -> Problem | Unchecked:
        faulty = self._faults_below.get(node.path, set())
        if "" in faulty or not faulty.isdisjoint(scan(rule.rule).words):
            return Unchecked(f"{spelled(node.path) or 'the object'}: a CEL rule reads a field that has another fault")
        if isinstance(outcome, Unchecked):
            return outcome
        placeholder = placeholder_read_by(scan(rule.rule).words, self.request, self.request.object)
        return placeholder or self._with_ratcheting(outcome, node.path, node.value)


def _unwritten(node: SchemaValue) -> Iterator[str]:
    """The fields that are absent or at their default."""
    return (name for name, child in node.schema.properties.items() if node.value.get(name) == child.default)


def _due_rules(node: SchemaValue, transitions: bool) -> list[ValidationRule]:
    return [
        rule
        for rule in node.schema.validations
        if node.value is not None
        and scan(rule.rule).uses("oldSelf") == transitions
        and (not transitions or node.old is not None or rule.optional_old_self)
    ]
