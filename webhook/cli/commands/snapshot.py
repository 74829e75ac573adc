"""`usher snapshot`."""

import click

from policies.engine.text import counted
from policies.engine.views import Document
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs.loading import config_option, policy_option
from webhook.cli.options import STATE, Options, shared_options
from webhook.cli.output.gaps import note_missing_kinds
from webhook.cli.output.terminal import tracked
from webhook.cli.setup import Setup
from webhook.cli.snapshots.document import write_snapshot
from webhook.cli.snapshots.pruning import Pruner


@click.command("snapshot")
@shared_options(*STATE, config_option, policy_option)
def command(options: Options) -> None:
    """Print the cluster's state as one JSON document, so that --state can stand in for its credentials.

    It keeps only the objects and fields that usher reads, and no Secret. With --state it prunes a dump instead.
    """
    setup = Setup(options.with_cluster_as_default())
    engine = setup.engine
    tabled = engine.new_state().tables
    # A later change may bring the first HyperNode, so Nodes are read even where nothing needs them yet.
    stored = setup.stored(whole=engine.judged_kinds, also=[kind for kind in tabled if not kind.namespaced])
    if setup.errors:
        raise CommandError("\n".join(setup.errors))
    manifests = sorted(stored.manifests, key=lambda manifest: manifest.identity)
    if setup.state.forbidden and not manifests:
        raise CommandError("no object could be read, so there is no snapshot")
    objects = Pruner(engine, setup.now).objects(tracked(manifests, "Pruning"))
    kinds = {*tabled, *engine.judged_kinds}
    covered = {kind for kind in kinds if kind not in stored.unreadable and kind.resource != "secrets"}
    note_missing_kinds(covered, setup.state)
    click.echo(write_snapshot(engine, covered, objects), nl=False)
    note(f"the snapshot holds {counted(len(objects), 'object')} and covers {counted(len(covered), 'kind')}")
    with_user_data = sum(map(_has_user_data, objects))
    if with_user_data:
        note(
            f"it holds the userData of {counted(with_user_data, 'object')} as written; "
            "if that has credentials, keep the file as private as they are"
        )


def _has_user_data(document: Document) -> bool:
    spec = document.get("spec")
    return isinstance(spec, dict) and bool(spec.get("userData"))
