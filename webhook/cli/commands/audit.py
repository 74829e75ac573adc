"""`usher audit`."""

import time
from pathlib import Path

import click

from policies.engine.batch import judge_stored, state_of
from policies.engine.findings import Severity
from webhook.cli.errors import CommandError
from webhook.cli.inputs import loading, objects
from webhook.cli.output.report import Report, fail_on_option, output_option
from webhook.cli.output.terminal import tracked


@click.command("audit")
@objects.state_option
@objects.connection_options
@loading.config_option
@loading.policy_option
@fail_on_option
@output_option
def command(
    state: tuple[Path, ...],
    kubeconfig: Path | None,
    context: str | None,
    config: Path | None,
    policies: tuple[Path, ...],
    fail_on: Severity,
    output: str,
) -> None:
    """Judge the objects that are already stored: those of --state, or else the cluster's.

    Each is judged as if it were new, so a fault that an update would be forgiven is reported as a denial.
    """
    objects.refuse_second_stdin(*state, *policies, config)
    engine = loading.load_engine(config, policies)
    given = objects.Inputs(engine)
    if connection := objects.connection_for(not state, kubeconfig, context):
        given.add_cluster(connection, whole=engine.judged_kinds)
        if given.unreadable and not given.stored:
            raise CommandError("no object could be read, so nothing was audited")
    given.add_state(state)
    stored = list(given.stored.values())
    judged = judge_stored(engine, stored, state_of(engine, stored, unreadable=given.unreadable), time.time())
    Report(engine, tracked(judged, "Judging", len(stored)), given.sources, fail_on).publish(output)
