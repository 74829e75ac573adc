"""`usher plan`."""

from functools import partial

import click

from policies.engine.findings import Severity
from policies.engine.planning import plan
from webhook.cli.inputs.edits import apply_edits, parse_edits
from webhook.cli.options import CHANGE, JUDGING, Options, paths_argument, shared_options
from webhook.cli.output.plans import json, markdown, text
from webhook.cli.output.plans.report import PlanReport
from webhook.cli.output.report import Report, fail_on_option
from webhook.cli.output.spinner import spinning
from webhook.cli.output.terminal import show, tracked
from webhook.cli.setup import Setup

_RENDERERS = {"text": text.render, "json": json.render, "markdown": markdown.render}


@click.command("plan")
@shared_options(paths_argument(required=False), *CHANGE, *JUDGING)
@click.option(
    "--label", "labels", nargs=2, multiple=True, metavar="KIND/NAME KEY=VALUE|KEY-", help="Set or remove a label."
)
@click.option(
    "--taint",
    "taints",
    nargs=2,
    multiple=True,
    metavar="KIND/NAME KEY[=VALUE]:EFFECT|KEY-",
    help="Set or remove a taint.",
)
@click.option("--remove", "removals", multiple=True, metavar="KIND/NAME", help="Delete a stored object.")
@fail_on_option
@click.option("-o", "--output", type=click.Choice(list(_RENDERERS)), default="text", show_default=True)
def command(
    options: Options,
    labels: tuple[tuple[str, str], ...],
    taints: tuple[tuple[str, str], ...],
    removals: tuple[str, ...],
    fail_on: Severity,
    output: str,
) -> None:
    """Say what a change will do, to the objects that it names and to those that depend on them.

    The change is the manifests, and the edits of --label, --taint and --remove, in which NAME may be a glob.
    Each edit may be repeated. Nothing is written.
    """
    edits = parse_edits(labels, taints, removals)
    if not (options.paths or options.base or edits):
        raise click.UsageError("give a change: manifests, or --label, --taint or --remove")
    if edits and not (options.state or options.cluster or options.paths):
        raise click.UsageError("--label, --taint and --remove edit stored objects: give --state or --cluster")
    setup = Setup(options)
    kinds = setup.engine.kinds.values()
    batch = setup.batch(
        planning=True,
        whole=[kind for edit in edits for kind in edit.target.kinds_among(kinds)],
        editor=(lambda objects: apply_edits(edits, objects, kinds, setup.namespace)) if edits else None,
    )
    # The forecast keeps its outcomes, so the slow part runs here, where a spinner shows it.
    with spinning("Predicting"):
        batch.forecast.outcomes()
    report = Report(setup, setup.judge(batch), fail_on)
    planned = plan(batch, partial(tracked, doing="Judging the dependents"))
    show(_RENDERERS[output](PlanReport(report, planned, setup.has_state)))
    report.conclude(crashes=planned.crashes, needed_kinds=planned.needed_kinds, expects_results=False)
