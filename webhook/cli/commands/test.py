"""`usher test`."""

import time

import click

from policies.engine.text import counted, printable
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs import loading
from webhook.cli.inputs.cases import failure_of, read_cases
from webhook.cli.inputs.extensions import load_crds
from webhook.cli.options import ENGINE, Options, paths_argument, shared_options
from webhook.cli.output.terminal import show, tracked


@click.command("test")
@shared_options(paths_argument(), *ENGINE)
def command(options: Options) -> None:
    """Run case files: requests, each with the verdict that it should get. Exit status 1 means that a case failed."""
    options.refuse_contradictions()
    schemas = load_crds(options.crds) if options.crds else None
    engine = loading.load_engine(options.config, options.policies, schemas)
    cases = read_cases(options.paths)
    runnable = [(case, source) for case, source in cases if schemas or not case.needs_crds]
    skipped = len(cases) - len(runnable)
    if skipped:
        note(f"skipped {counted(skipped, 'case')} with needsCrds; give --crds to run them")
    if not runnable:
        raise CommandError(f"there is no case to run in {', '.join(map(str, options.paths))}")
    now = time.time()
    failures = []
    for case, source in tracked(runnable, "Testing"):
        failure = failure_of(case, engine, now, schemas)
        if failure:
            heading = f"{printable(source.place())}: {click.style('FAIL', fg='red', bold=True)} {printable(case.name)}"
            failures.append(f"{heading}\n    {printable(failure)}")
    show("\n".join([*failures, f"{len(runnable) - len(failures)} of {counted(len(runnable), 'case')} passed"]))
    raise click.exceptions.Exit(int(bool(failures)))
