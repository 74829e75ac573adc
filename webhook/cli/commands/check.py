"""`usher check`."""

import time
from pathlib import Path

import click

from policies.engine.batch import Batch, Judged, Stored
from policies.engine.findings import Severity
from policies.engine.ordering import with_apply_order
from webhook.cli.inputs import loading, objects
from webhook.cli.inputs.extensions import load_crds
from webhook.cli.inputs.reading import Source
from webhook.cli.output.report import Report, fail_on_option, output_option
from webhook.cli.output.terminal import tracked


@click.command("check")
@click.argument("paths", metavar="PATH...", type=loading.PATH, nargs=-1, required=True)
@objects.state_option
@objects.cluster_option
@objects.connection_options
@click.option("--delete", is_flag=True, help="Judge deleting the inputs.")
@click.option(
    "--base",
    type=loading.PATH,
    multiple=True,
    help="The manifests before the change. Those that the inputs lack are judged as deleted.",
)
@loading.crds_option
@loading.config_option
@loading.policy_option
@fail_on_option
@output_option
def command(
    paths: tuple[Path, ...],
    state: tuple[Path, ...],
    cluster: bool,
    kubeconfig: Path | None,
    context: str | None,
    delete: bool,
    base: tuple[Path, ...],
    crds: tuple[Path, ...],
    config: Path | None,
    policies: tuple[Path, ...],
    fail_on: Severity,
    output: str,
) -> None:
    """Judge manifests as the cluster would, together, as the state that they lead to.

    A PATH is a file, a folder, or - for standard input.
    """
    if delete and base:
        raise click.UsageError("--delete and --base exclude each other: --base deletes what the inputs lack")
    objects.refuse_second_stdin(*paths, *state, *base, *crds, *policies, config)
    connection = objects.connection_for(cluster, kubeconfig, context)
    schemas = load_crds(crds) if crds else None
    given = objects.Inputs(loading.load_engine(config, policies, schemas), schemas)
    sources, earlier = objects.read(paths), objects.read(base)
    if connection:
        given.add_cluster(connection, wanted=given.wanted_for([*sources, *earlier]))
    given.add_state(state)
    Report(given.engine, _judge(given, sources, earlier, delete), given.sources, fail_on).publish(output)


def _judge(given: objects.Inputs, sources: list[Source], earlier: list[Source], delete: bool) -> list[Judged]:
    engine = given.engine
    base = {manifest.identity: manifest for manifest in given.manifests(earlier) if manifest.key[1]}
    # Where the base and the state differ, the state is what an update will meet.
    given.stored = base | given.stored
    subjects = given.subjects(sources)
    kept = {manifest.identity for manifest in subjects}
    dropped = [manifest for identity, manifest in base.items() if identity not in kept]
    written, deleted = ([], subjects) if delete else (subjects, dropped)
    stored = Stored(
        manifests=given.stored.values(),
        complete=given.complete,
        unreadable=given.unreadable,
        every_object=given.complete and not given.unreadable,
    )
    batch = Batch(engine, written, deleted, stored, time.time(), base=base.values())
    results = list(tracked(batch.judge(), "Judging", len(batch)))
    return with_apply_order(batch, results) if base else results
