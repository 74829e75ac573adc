"""`usher topology`."""

import click

from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.overview import GPU_RESOURCES, overview_of
from webhook.cli.errors import CommandError
from webhook.cli.options import STATE, Options, shared_options, verbose_option
from webhook.cli.output.terminal import show
from webhook.cli.output.topology import as_json, as_text
from webhook.cli.output.topology_page import as_html
from webhook.cli.setup import Setup


@click.command("topology")
@shared_options(*STATE, verbose_option)
@click.option(
    "--gpu-resource",
    "gpu_resources",
    multiple=True,
    default=GPU_RESOURCES,
    show_default=True,
    metavar="GLOB",
    help="The resources that count as GPUs. May be repeated.",
)
@click.option("-o", "--output", type=click.Choice(["text", "json", "html"]), default="text", show_default=True)
def command(options: Options, gpu_resources: tuple[str, ...], output: str) -> None:
    """Show all HyperNodes with their Nodes and GPUs, and what lies outside the tree.

    It reads --state, or else the cluster.
    """
    setup = Setup(options.with_cluster_as_default())
    state = setup.stored().state(setup.engine)
    if setup.errors:
        raise CommandError("\n".join(setup.errors))
    for kind in (HYPERNODE, NODE):
        if not state.is_complete(kind):
            raise CommandError(f"the topology cannot be shown without the cluster's {kind.name} objects")
    overview = overview_of(state, gpu_resources)
    if output == "text":
        show(as_text(overview, options.verbose))
    else:
        show(as_json(overview) if output == "json" else as_html(overview))
