"""A plan with the verdicts on its objects, and the wording that text and Markdown share."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from policies.engine.findings import Finding
from policies.engine.kinds import ObjectId
from policies.engine.phrasing import describe_effect
from policies.engine.planning import Plan
from policies.engine.predictions import Effect
from policies.engine.text import counted, listed, printable
from webhook.cli.output.report import Report, describe_crash

# What each sign before an effect stands for.
GREAT_LOSS, REMOVED, NEW, CHANGED, LATER = "!", "-", "+", "~", " "

_MOST_GAPS = 5
_MOST_NAMED = 2


class FindingGroup(NamedTuple):
    """The unchanged objects that gain, or that lose, findings of one rule."""

    is_new: bool
    findings: list[tuple[ObjectId, Finding]]

    @property
    def example(self) -> Finding:
        return self.findings[0][1]

    @property
    def objects(self) -> list[str]:
        return list(dict.fromkeys(printable(str(identity)) for identity, _ in self.findings))


class PlanReport:
    def __init__(self, report: Report, plan: Plan, has_state: bool) -> None:
        self.report = report
        self.plan = plan
        self.verbose = report.verbose
        self._has_state = has_state
        self._denied = {result.manifest.identity for result in report.results if result.decision.denied}

    @property
    def errors(self) -> list[str]:
        """Inputs that could not be read, and bugs. Each leaves the plan incomplete."""
        return [*self.report.input_errors, *map(describe_crash, self.plan.crashes)]

    def is_denied(self, effect: Effect) -> bool:
        """Whether admission would refuse a write that causes it."""
        return not self._denied.isdisjoint(effect.causes)

    def describe(self, effect: Effect) -> str:
        causes = [printable(str(cause)) for cause in effect.causes if cause != effect.subject]
        because = f" ({self.names(causes, 2)})" if causes else ""
        return f"{describe_effect(effect, self.verbose)}{because}"

    def names(self, names: Collection[str], most: int) -> str:
        return listed(names, most, whole=self.verbose)

    def finding_groups(self) -> list[FindingGroup]:
        """New findings come first, and denials first among them."""
        groups: dict[tuple[bool, bool, str], FindingGroup] = {}
        for dependent in self.plan.dependents:
            for is_new, findings in ((True, dependent.new), (False, dependent.resolved)):
                for finding in findings:
                    key = not is_new, finding.severity != "deny", finding.rule
                    group = groups.setdefault(key, FindingGroup(is_new, []))
                    group.findings.append((dependent.manifest.identity, finding))
        return [groups[key] for key in sorted(groups)]

    def summary(self) -> list[str]:
        """What changes, and what the effects leave out. A change that usher cannot model is never "no change"."""
        plan = self.plan
        if not plan.changed:
            nothing = "No object that usher could read changes." if self.report.unbuilt else "No object changes."
            return [nothing, *self._gaps()]
        lines = [f"{counted(plan.changed, 'changed object')}, with {counted(len(plan.effects), 'effect')}."]
        if plan.without_effect:
            objects = self._objects(plan.without_effect)
            lines.append(f"Nothing that usher predicts moves for {objects}.")
        if plan.unmodelled:
            kinds = self.names(sorted({printable(each.kind) for each in plan.unmodelled}), 5)
            lines.append(f"usher does not model the effect of {self._objects(plan.unmodelled, kinds)}.")
        return [*lines, *self._gaps()]

    def _gaps(self) -> Iterator[str]:
        gaps = list(self.plan.unpredicted.items())
        shown = gaps if self.verbose else gaps[:_MOST_GAPS]
        for reason, objects in shown:
            yield f"Effects of {self._objects(objects)} may be missing: {printable(reason)}."
        if len(gaps) > len(shown):
            yield f"Effects may be missing for {counted(len(gaps) - len(shown), 'more reason')}; --verbose lists all."
        yield from (f"Not planned: {printable(each)}." for each in self.report.unbuilt)
        if self.errors:
            yield f"This plan is incomplete, because of {counted(len(self.errors), 'error')}."
        if self.plan.unpredicted and not self._has_state:
            yield "Give --state or --cluster for a full plan."

    def _objects(self, objects: Collection[ObjectId], summary: str = "") -> str:
        """A count, with the names if they are few or asked for, and otherwise with `summary`."""
        is_named = self.verbose or len(objects) <= _MOST_NAMED
        detail = listed([printable(str(each)) for each in objects], len(objects)) if is_named else summary
        return counted(len(objects), "object") + (f" ({detail})" if detail else "")


def sign_of(effect: Effect) -> str:
    if effect.when == "later":
        return LATER
    if effect.before is None:
        return NEW
    if effect.after is None:
        return REMOVED
    loses_half = bool(effect.lost) and 2 * len(effect.lost) >= len(effect.before.targets)
    return GREAT_LOSS if loses_half and not effect.after.headline else CHANGED
