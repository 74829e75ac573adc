"""Label selectors, as `metav1.LabelSelectorAsSelector` reads them."""

from collections.abc import Collection, Mapping

from policies.engine import Problem, Problems, View
from policies.engine.text import did_you_mean, quoted
from policies.kube import names

OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")


def meets(labels: Mapping[str, str], key: str, operator: str, values: Collection[str]) -> bool:
    """Whether labels meet one valid requirement. It follows `Matches` in apimachinery's `labels/selector.go`."""
    if operator == "In":
        return labels.get(key) in values
    if operator == "NotIn":
        return labels.get(key) not in values
    return (key in labels) == (operator == "Exists")


class Requirement(View):
    key: str = ""
    operator: str = ""
    values: tuple[str, ...] = ()

    @property
    def is_valid(self) -> bool:
        operators = ("In", "NotIn") if self.values else ("Exists", "DoesNotExist")
        return self.operator in operators and names.is_qualified_name(self.key) and names.are_label_values(self.values)

    def matches(self, labels: Mapping[str, str]) -> bool:
        return meets(labels, self.key, self.operator, self.values)

    def __str__(self) -> str:
        if self.operator == "In" and len(self.values) == 1:
            return f"{self.key}={self.values[0]}"
        return (
            f"{self.key} {self.operator} [{', '.join(self.values)}]" if self.values else f"{self.key} {self.operator}"
        )


class LabelSelector(View):
    match_labels: dict[str, str] = {}
    match_expressions: tuple[Requirement, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.match_labels or self.match_expressions)

    @property
    def is_valid(self) -> bool:
        return (
            names.are_qualified_names(self.match_labels)
            and names.are_label_values(self.match_labels.values())
            and all(requirement.is_valid for requirement in self.match_expressions)
        )

    @property
    def requirements(self) -> list[Requirement]:
        return [
            *(Requirement(key, "In", (value,)) for key, value in self.match_labels.items()),
            *self.match_expressions,
        ]

    def matches(self, labels: Mapping[str, str]) -> bool:
        """For a valid selector. An empty one matches everything."""
        if not self.match_labels.items() <= labels.items():
            return False
        return all(requirement.matches(labels) for requirement in self.match_expressions)

    def mismatch(self, labels: Mapping[str, str]) -> str | None:
        """The first requirement that the labels fail, with the observed and the wanted value."""
        for requirement in self.requirements:
            if not requirement.matches(labels):
                observed = quoted(labels[requirement.key]) if requirement.key in labels else "not set"
                return f"label {requirement.key} is {observed}, wants {requirement}"
        return None

    def problems(self, path: str, consequence: str) -> Problems:
        """Why the selector at `path` does not parse. `consequence` reads like "so it selects no Node"."""
        for key, value in self.match_labels.items():
            if not names.is_qualified_name(key):
                yield _bad_key(f"{path}.matchLabels[{key}]", key, consequence)
            if not names.is_label_value(value):
                yield _bad_value(f"{path}.matchLabels[{key}]", value, consequence)
        for i, requirement in enumerate(self.match_expressions):
            key, operator, values = requirement.key, requirement.operator, requirement.values
            if not names.is_qualified_name(key):
                yield _bad_key(f"{path}.matchExpressions[{i}].key", key, consequence)
            if operator not in OPERATORS:
                remedy = did_you_mean(operator, OPERATORS) or f"; use one of {', '.join(OPERATORS)}"
                message = f"{quoted(operator)} is not a label selector operator, {consequence}{remedy}"
                yield Problem(f"{path}.matchExpressions[{i}].operator", message, ("operator", operator))
            elif bool(values) != (operator in ("In", "NotIn")):
                fault, remedy = ("takes no values", "remove them") if values else ("has no values", "list at least one")
                message = f"{operator} {fault}, {consequence}; {remedy}"
                yield Problem(f"{path}.matchExpressions[{i}].values", message, ("values", operator))
            for j, value in enumerate(values):
                if not names.is_label_value(value):
                    yield _bad_value(f"{path}.matchExpressions[{i}].values[{j}]", value, consequence)

    def __str__(self) -> str:
        return ", ".join(map(str, self.requirements))


def _bad_key(field: str, key: str, consequence: str) -> Problem:
    return Problem(field, f"{quoted(key)} is not a valid label key, {consequence}; write {names.QUALIFIED_FORM}", key)


def _bad_value(field: str, value: str, consequence: str) -> Problem:
    message = f"{quoted(value)} is not a valid label value, {consequence}; write {names.SEGMENT_FORM}"
    return Problem(field, message, ("value", value))
