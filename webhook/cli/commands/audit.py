"""`usher audit`."""

import click

from policies.engine.batch import judge_stored
from policies.engine.findings import Severity
from webhook.cli.errors import CommandError
from webhook.cli.inputs.extensions import wanted_parameters
from webhook.cli.options import ENGINE, STATE, Options, shared_options, verbose_option
from webhook.cli.output.report import Report, fail_on_option, output_option, rule_option
from webhook.cli.output.terminal import tracked
from webhook.cli.setup import Setup


@click.command("audit")
@shared_options(*STATE, *ENGINE, verbose_option)
@rule_option
@fail_on_option
@output_option
def command(options: Options, rules: tuple[str, ...], fail_on: Severity, output: str) -> None:
    """Judge the objects that are already stored: those of --state, or else the cluster's.

    Each is judged as if it were new, so a fault that an update would be forgiven is reported as a denial.
    """
    setup = Setup(options.with_cluster_as_default())
    engine = setup.engine
    stored = setup.stored(whole=engine.judged_kinds, wanted=wanted_parameters(engine, [""]))
    manifests = list(stored.manifests)
    if setup.state.forbidden and not manifests:
        raise CommandError("no object could be read, so nothing was audited")
    judged = judge_stored(engine, manifests, stored.state(engine), setup.now, verbose=options.verbose)
    report = Report(setup, tracked(judged, "Judging", len(manifests)), fail_on, rules)
    report.expired_exceptions = engine.config.expired_exceptions(setup.now)
    report.publish(output)
