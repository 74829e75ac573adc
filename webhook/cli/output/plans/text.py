"""A plan for people. Without `--verbose` it fits a screen."""

from collections.abc import Iterator

from click import style

from policies.engine.text import counted, printable
from webhook.cli.output.formats.text import COLOURS, result_lines
from webhook.cli.output.plans.report import CHANGED, GREAT_LOSS, NEW, REMOVED, PlanReport, sign_of

_COLOURS = {GREAT_LOSS: "red", REMOVED: "red", NEW: "green", CHANGED: "yellow"}
_MOST_EFFECTS = 15
_MOST_GROUPS = 4
_MOST_RESULT_LINES = 12
# A longer subject pushes only its own line out of the column.
_WIDEST_SUBJECT = 44


def render(planned: PlanReport) -> str:
    verdicts = [planned.report.summary()] if planned.report.results else []
    summary = [style(line, bold=True) for line in (*planned.summary(), *verdicts)]
    sections = (list(_effects(planned)), list(_dependents(planned)), _findings(planned), summary)
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _effects(planned: PlanReport) -> Iterator[str]:
    effects = planned.plan.effects
    shown = effects if planned.verbose else effects[:_MOST_EFFECTS]
    subjects = [printable(str(effect.subject)) for effect in shown]
    width = max((len(subject) for subject in subjects if len(subject) <= _WIDEST_SUBJECT), default=0)
    for effect, subject in zip(shown, subjects, strict=True):
        sign = sign_of(effect)
        denied = style(" [would be denied]", fg="red") if planned.is_denied(effect) else ""
        heading = style(f"{sign} {subject:{width}}", fg=_COLOURS.get(sign), bold=True)
        yield f"{heading}   {planned.describe(effect)}{denied}"
    if len(effects) > len(shown):
        yield f"  and {counted(len(effects) - len(shown), 'smaller effect')}; --verbose lists all"


def _dependents(planned: PlanReport) -> Iterator[str]:
    groups = planned.finding_groups()
    shown = groups if planned.verbose else groups[:_MOST_GROUPS]
    if groups:
        yield "Findings on unchanged objects:"
    for group in shown:
        severity, objects = group.example.severity, group.objects
        label = style(f"new {severity}", fg=COLOURS[severity]) if group.is_new else style("resolved", fg="green")
        yield f"{label} {planned.names(objects, 3)} {style(f'[{printable(group.example.rule)}]', dim=True)}"
        explained = group.findings if planned.verbose else group.findings[:1] if group.is_new else ()
        for identity, finding in explained:
            subject = printable(str(identity)) if len(objects) > 1 else ""
            yield f"    {': '.join(filter(None, (subject, finding.field, finding.message)))}"
    if len(groups) > len(shown):
        yield f"  and those of {counted(len(groups) - len(shown), 'more rule')}; --verbose lists all"


def _findings(planned: PlanReport) -> list[str]:
    lines = result_lines(planned.report)
    if planned.verbose or len(lines) <= _MOST_RESULT_LINES:
        return lines
    return [*lines[:_MOST_RESULT_LINES], "  and more findings; --verbose lists all"]
