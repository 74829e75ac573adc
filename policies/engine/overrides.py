"""The override annotation, which lowers the named denials to warnings on one object."""

from collections.abc import Collection, Mapping

from policies.engine.findings import Problem, Problems
from policies.engine.request import Request
from policies.engine.rules import Rule
from policies.engine.text import did_you_mean, listed, quoted
from policies.engine.times import timestamp

OVERRIDE = "kube-usher/override"
OVERRIDE_UNTIL = "kube-usher/override-until"

# Looking for the nearest id is slow, and nobody overrides this many rules.
_MOST_REPORTED = 20


class OverrideAnnotation:
    def __init__(self, annotations: Mapping[str, str]) -> None:
        names = (name.strip() for name in annotations.get(OVERRIDE, "").split(","))
        self.rule_ids = dict.fromkeys(name for name in names if name)
        self._until = annotations.get(OVERRIDE_UNTIL)
        self._end = float("inf") if self._until is None else timestamp(self._until)

    def in_force(self, now: float) -> bool:
        return self._end is not None and now < self._end

    def refusal(self, rule: Rule, request: Request, groups: Collection[str] | None) -> str | None:
        """Why the override of a rule that it names does not count."""
        if not rule.overridable:
            return "this rule cannot be overridden"
        if not self.in_force(request.time):
            return (
                f"{OVERRIDE_UNTIL} is not a valid time" if self._end is None else f"the override ended at {self._until}"
            )
        # Only admission knows the writer.
        if groups is not None and request.origin == "admission" and set(groups).isdisjoint(request.user.groups):
            return f"only members of {listed(groups)} may override" if groups else "overrides are turned off"
        return None

    def problems(self, known: Collection[str]) -> Problems:
        for name in [name for name in self.rule_ids if name not in known][:_MOST_REPORTED]:
            message = f"there is no rule {quoted(name)}, so this overrides nothing{did_you_mean(name, known)}"
            yield Problem(f"metadata.annotations[{OVERRIDE}]", message, name)
        if self._end is None:
            advice = "write it as 2030-01-31T18:00:00Z"
            message = f"{quoted(self._until)} is not a valid time, so the override is ignored; {advice}"
            yield Problem(f"metadata.annotations[{OVERRIDE_UNTIL}]", message, self._until)

    def leftovers(self, now: float, idle: Collection[str]) -> Problems:
        """For the audit. `idle` are the named rules that deny nothing on this object today."""
        field = f"metadata.annotations[{OVERRIDE}]"
        if self._end is not None and not self.in_force(now):
            yield Problem(field, f"the override ended at {self._until}; remove it, or set a later end")
        elif idle:
            advice = "remove it, so that it cannot hide a later fault"
            yield Problem(field, f"the override of {listed(idle)} no longer lowers anything; {advice}")
