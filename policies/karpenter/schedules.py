"""The schedules of disruption budgets, as robfig/cron v3 reads them."""

import re
from typing import NamedTuple

from policies.engine import Problem, Problems, Review, Rules
from policies.engine.text import quoted
from policies.karpenter.holders import NodePool
from policies.kube.golang import trim_space

RULES = Rules[Review[NodePool]]()

_MACROS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_digits = re.compile(r"\+?0*([1-9][0-9]{0,18}|0)").fullmatch


class _Field(NamedTuple):
    noun: str
    lowest: int
    highest: int
    names: tuple[str, ...] = ()

    def value(self, text: str) -> int | None:
        number = self.lowest + self.names.index(text.lower()) if text.lower() in self.names else _number(text)
        return number if number is not None and self.lowest <= number <= self.highest else None


_FIELDS = (
    _Field("minute", 0, 59),
    _Field("hour", 0, 23),
    _Field("day of the month", 1, 31),
    _Field("month", 1, 12, ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")),
    _Field("day of the week", 0, 6, ("sun", "mon", "tue", "wed", "thu", "fri", "sat")),
)


@RULES.deny("nodeclass.budget-schedule", upstream="schema, for fewer than five words")
def budget_schedule(review: Review[NodePool]) -> Problems:
    """The schedule of a NodePool's disruption budget does not parse, which stops all consolidation and drift."""
    for i, budget in enumerate(review.obj.spec.disruption.budgets):
        if budget.schedule is not None and (fault := schedule_fault(budget.schedule)):
            message = f"Karpenter cannot parse this, and would stop all consolidation and drift in the pool: {fault}"
            yield Problem(f"spec.disruption.budgets[{i}].schedule", message, budget.schedule)


def schedule_fault(schedule: str) -> str | None:
    """Why a schedule does not parse, with the remedy."""
    schedule = trim_space(schedule)
    if schedule.startswith("@"):
        return None if schedule in _MACROS else f"{quoted(schedule)} is no macro; use one of {', '.join(_MACROS)}"
    if schedule.startswith(("TZ=", "CRON_TZ=")):
        return "it takes no time zone; write the times in UTC"
    words = schedule.split()
    if len(words) != len(_FIELDS):
        return f"it needs 5 fields (minute, hour, day, month, day of the week), not {len(words)}"
    faults = (
        _item_fault(item, field)
        for word, field in zip(words, _FIELDS, strict=True)
        for item in dict.fromkeys(word.split(","))
        if item
    )
    return next(filter(None, faults), None)


def _item_fault(item: str, field: _Field) -> str | None:
    span, slash, step = item.partition("/")
    if slash and not _number(step):
        return f"the step in {quoted(item)} must be a number of at least 1"
    first, dash, last = span.partition("-")
    if first in ("*", "?"):
        return None
    start, end = field.value(first), field.value(last if dash else first)
    if start is None or end is None:
        names = f" or {field.names[0]} to {field.names[-1]}" if field.names else ""
        return f"{quoted(span)} is no {field.noun}; use {field.lowest} to {field.highest}{names}"
    if start > end:
        return f"the range {quoted(span)} does not wrap; list its parts with a comma, as in sat,sun or 22-23,0-5"
    return None


def _number(text: str) -> int | None:
    match = _digits(text)
    return int(match[1]) if match and int(match[1]) < 2**63 else None
