"""The schedule of a disruption budget, as `parser.go` and `spec.go` of robfig/cron v3 read it."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from policies.engine.text import quoted
from policies.kube.golang import trim_space

_MACROS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_MINUTES_IN_DAY = 24 * 60
# Whatever fires at all, even only on 29 February, fires within this many days.
_DAYS_IN_FOUR_YEARS = 4 * 365 + 1

# Coverage is tested on one ordinary week, far from the turn of a month or a year. It starts on a Monday.
_WEEK_START = date(2025, 5, 12)
# A set of minutes is held as the bits of an integer.
WHOLE_WEEK = (1 << 7 * _MINUTES_IN_DAY) - 1

_digits = re.compile(r"\+?0*([1-9][0-9]{0,18}|0)").fullmatch


class _CronField(NamedTuple):
    noun: str
    lowest: int
    highest: int
    names: tuple[str, ...] = ()

    def value(self, text: str) -> int | None:
        number = self.lowest + self.names.index(text.lower()) if text.lower() in self.names else _number(text)
        return number if number is not None and self.lowest <= number <= self.highest else None


_FIELDS = (
    _CronField("minute", 0, 59),
    _CronField("hour", 0, 23),
    _CronField("day of the month", 1, 31),
    _CronField("month", 1, 12, ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")),
    _CronField("day of the week", 0, 6, ("sun", "mon", "tue", "wed", "thu", "fri", "sat")),
)
FIELD_COUNT = len(_FIELDS)


class Schedule(NamedTuple):
    minutes: set[int]
    hours: set[int]
    days: set[int]
    months: set[int]
    weekdays: set[int]
    # If either day field has a plain `*`, both must match. Otherwise one of them is enough.
    needs_both_days: bool

    def ever_fires(self) -> bool:
        has_date = any(day <= _DAYS_IN_MONTH[month - 1] for month in self.months for day in self.days)
        has_weekday = bool(self.months and self.weekdays)
        has_day = has_date and has_weekday if self.needs_both_days else has_date or has_weekday
        return has_day and bool(self.minutes and self.hours)

    def active_minutes(self, duration: int) -> int:
        """The minutes of the test week that lie less than `duration` minutes after a firing."""
        times = [hour * 60 + minute for hour in self.hours for minute in self.minutes]
        one_day = sum(1 << time for time in times)
        active = sum(one_day << day * _MINUTES_IN_DAY for day in range(7) if self._fires_on(day))
        # Each round doubles the number of minutes that every firing covers.
        covered, needed = 1, min(duration, 7 * _MINUTES_IN_DAY)
        while covered < needed:
            shift = min(covered, needed - covered)
            active |= active << shift
            covered += shift
        return (active | self._carried_over(duration, max(times))) & WHOLE_WEEK

    def _carried_over(self, duration: int, last_time: int) -> int:
        """The minutes that the last firing before the week still covers."""
        for days_before in range(1, min(duration // _MINUTES_IN_DAY + 1, _DAYS_IN_FOUR_YEARS) + 1):
            if self._fires_on(-days_before):
                left = duration + last_time - days_before * _MINUTES_IN_DAY
                return (1 << max(0, min(left, 7 * _MINUTES_IN_DAY))) - 1
        return 0

    def _fires_on(self, days_into_week: int) -> bool:
        day = _WEEK_START + timedelta(days_into_week)
        matches = (day.day in self.days, day.isoweekday() % 7 in self.weekdays)
        return day.month in self.months and (all(matches) if self.needs_both_days else any(matches))


def parse_schedule(text: str) -> Schedule | list[str]:
    """The schedule, or every reason why it does not parse, each with its remedy."""
    text = trim_space(text)
    faults = []
    if text.startswith(("TZ=", "CRON_TZ=")):
        faults.append("it takes no time zone; write the times in UTC")
        text = trim_space(text.partition(" ")[2])
    if text.startswith("@") and text not in _MACROS:
        return [*faults, f"{quoted(text)} is not a known macro; use one of {', '.join(_MACROS)}"]
    words = _MACROS.get(text, text).split()
    if len(words) != FIELD_COUNT:
        return [*faults, f"it needs 5 fields (minute, hour, day, month, day of the week), not {len(words)}"]
    values: list[set[int]] = [set() for _ in _FIELDS]
    for word, field, found in zip(words, _FIELDS, values, strict=True):
        for item in _items(word):
            span = _parse_item(item, field)
            if isinstance(span, str):
                faults.append(span)
            else:
                found.update(span)
    if faults:
        return faults
    minutes, hours, days, months, weekdays = values
    has_star = any(_is_plain_star(item) for word in (words[2], words[4]) for item in _items(word))
    return Schedule(minutes, hours, days, months, weekdays, needs_both_days=has_star)


def _items(word: str) -> Iterator[str]:
    return filter(None, dict.fromkeys(word.split(",")))


def _is_plain_star(item: str) -> bool:
    _, slash, step = item.partition("/")
    return item[0] in "*?" and (not slash or _number(step) == 1)


def _parse_item(item: str, field: _CronField) -> range | str:
    """The values of one item of a list, or what is wrong with it."""
    span, slash, written_step = item.partition("/")
    step = _number(written_step) if slash else 1
    if not step:
        return f"the step in {quoted(item)} must be a number of at least 1"
    first, dash, last = span.partition("-")
    if first in ("*", "?"):
        return range(field.lowest, field.highest + 1, step)
    start, end = field.value(first), field.value(last if dash else first)
    if start is None or end is None:
        names = f" or {field.names[0]} to {field.names[-1]}" if field.names else ""
        return f"{quoted(span)} is not a valid {field.noun}; use {field.lowest} to {field.highest}{names}"
    if start > end:
        return f"the range {quoted(span)} does not wrap; list its parts with a comma, as in sat,sun or 22-23,0-5"
    # `a/n` runs to the end of the field's range.
    return range(start, (field.highest if slash and not dash else end) + 1, step)


def _number(text: str) -> int | None:
    match = _digits(text)
    return int(match[1]) if match and int(match[1]) < 2**63 else None
