"""`usher test`."""

import time
from pathlib import Path

import click

from policies.engine.text import counted, printable
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs import loading, objects
from webhook.cli.inputs.cases import failure_of, read_cases
from webhook.cli.inputs.extensions import load_crds
from webhook.cli.output.terminal import show, tracked


@click.command("test")
@click.argument("paths", metavar="PATH...", type=loading.PATH, nargs=-1, required=True)
@loading.crds_option
@loading.config_option
@loading.policy_option
def command(paths: tuple[Path, ...], crds: tuple[Path, ...], config: Path | None, policies: tuple[Path, ...]) -> None:
    """Run case files: requests, each with the verdict that it should get. Exit status 1 means that a case failed."""
    objects.refuse_second_stdin(*paths, *crds, *policies, config)
    schemas = load_crds(crds) if crds else None
    engine = loading.load_engine(config, policies, schemas)
    cases = read_cases(paths)
    runnable = [(case, source) for case, source in cases if schemas or not case.needs_crds]
    if skipped := len(cases) - len(runnable):
        note(f"skipped {counted(skipped, 'case')} with needsCrds, for want of --crds")
    if not runnable:
        raise CommandError(f"there is no case to run in {', '.join(map(str, paths))}")
    now = time.time()
    failures = [
        f"{printable(source.place())}: {click.style('FAIL', fg='red', bold=True)} {printable(case.name)}\n"
        f"    {printable(failure)}"
        for case, source in tracked(runnable, "Testing")
        if (failure := failure_of(case, engine, now, schemas))
    ]
    show("\n".join([*failures, f"{len(runnable) - len(failures)} of {counted(len(runnable), 'case')} passed"]))
    raise click.exceptions.Exit(int(bool(failures)))
