"""A plan for a pull request's comment or a job's summary, with long lists folded."""

import html
import re
from collections.abc import Iterator, Sequence

from policies.engine.predictions import Effect
from policies.engine.text import counted, listed, printable
from webhook.cli.output.plans.report import CHANGED, GREAT_LOSS, LATER, NEW, REMOVED, PlanReport, sign_of

_LABELS = {GREAT_LOSS: "**large loss**", REMOVED: "removed", NEW: "new", CHANGED: "changed", LATER: "later"}
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]")
_UNFOLDED_ROWS = 10
# GitHub refuses a comment of more than 65,536 characters, and a plan has three tables.
_MOST_CHARACTERS = 20_000
# The description of an effect already shows this many names.
_NAMES_IN_A_LINE = 5
_MOST_FOLDED_NAMES = 100

Row = Sequence[str]


def render(planned: PlanReport) -> str:
    verdicts = [f"{planned.report.summary()}."] if planned.report.results else []
    tables = (
        ("Effects", ("", "Object", "What happens"), [_effect(planned, effect) for effect in planned.plan.effects]),
        ("Findings on changed objects", ("", "Object", "Rule", "Finding"), list(_findings(planned))),
        ("Findings on unchanged objects", ("", "Objects", "Rule", "Finding"), list(_dependents(planned))),
    )
    blocks = ["## usher plan", _escaped(" ".join([*planned.summary(), *verdicts]))]
    blocks += (f"**Error:** {_escaped(error[:500])}" for error in planned.errors[:_UNFOLDED_ROWS])
    for title, columns, rows in tables:
        if rows:
            blocks += [f"### {title}", *_folded(columns, rows, planned.verbose)]
    return "\n\n".join(blocks)


def _escaped(text: str) -> str:
    """Users' text stays text: it is not markup, does not end a cell, and mentions nobody."""
    return _MARKUP.sub(r"\\\g<0>", html.escape(printable(text), quote=False)).replace("@", "@&#8203;")


def _effect(planned: PlanReport, effect: Effect) -> Row:
    what = _escaped(planned.describe(effect))
    if planned.is_denied(effect):
        what += " **(would be denied)**"
    for heading, names in (("lost", effect.lost), ("gained", effect.gained)):
        if len(names) > _NAMES_IN_A_LINE and not planned.verbose:
            every = _escaped(listed(names, _MOST_FOLDED_NAMES))
            what += f"<details><summary>{len(names)} {heading}</summary>{every}</details>"
    return _LABELS[sign_of(effect)], _escaped(str(effect.subject)), what


def _findings(planned: PlanReport) -> Iterator[Row]:
    findings = [(result, finding) for result in planned.report.results for finding in result.decision.findings]
    for result, finding in sorted(findings, key=lambda pair: pair[1].severity != "deny"):
        severity = "**deny**" if finding.severity == "deny" else "warn"
        yield severity, _escaped(result.title), _escaped(finding.rule), _described(finding.field, finding.message)


def _dependents(planned: PlanReport) -> Iterator[Row]:
    for group in planned.finding_groups():
        finding = group.example
        label = f"new {finding.severity}" if group.is_new else "resolved"
        objects = _escaped(planned.names(group.objects, _NAMES_IN_A_LINE))
        yield label, objects, _escaped(finding.rule), _described(finding.field, finding.message)


def _described(field: str, message: str) -> str:
    return _escaped(f"{field}: {message}" if field else message)


def _folded(columns: Row, rows: Sequence[Row], whole: bool) -> Iterator[str]:
    kept = rows if whole else _fitting(rows)
    yield _table(columns, kept[:_UNFOLDED_ROWS])
    if rest := kept[_UNFOLDED_ROWS:]:
        yield f"<details><summary>{len(rest)} more</summary>\n\n{_table(columns, rest)}\n\n</details>"
    if len(rows) > len(kept):
        yield f"There is no room for {counted(len(rows) - len(kept), 'more row')}; `--verbose` gives all."


def _fitting(rows: Sequence[Row]) -> Sequence[Row]:
    length = 0
    for count, row in enumerate(rows):
        length += len(_line(row))
        if length > _MOST_CHARACTERS:
            return rows[:count]
    return rows


def _table(columns: Row, rows: Sequence[Row]) -> str:
    return "\n".join(map(_line, (columns, ["---"] * len(columns), *rows)))


def _line(row: Row) -> str:
    return f"| {' | '.join(row)} |"
