"""`usher check`."""

import click

from policies.engine.findings import Severity
from webhook.cli.options import CHANGE, JUDGING, Options, paths_argument, shared_options
from webhook.cli.output.report import Report, fail_on_option, output_option, rule_option
from webhook.cli.setup import Setup


@click.command("check")
@shared_options(paths_argument(), *CHANGE, *JUDGING)
@rule_option
@fail_on_option
@output_option
def command(options: Options, rules: tuple[str, ...], fail_on: Severity, output: str) -> None:
    """Judge manifests as the cluster would, together, as the state that they lead to.

    A PATH is a file, a folder, or - for standard input.
    """
    setup = Setup(options)
    Report(setup, setup.check(), fail_on, rules).publish(output)
