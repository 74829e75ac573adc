"""The options that the judging commands share, and the one value that holds them."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from msgspec import Struct, structs

from policies.engine.text import quoted
from policies.kube.names import is_dns_label
from webhook.cli.inputs.loading import PATH, config_option, crds_option, policy_option

Callback = Callable[..., None]
Decorator = Callable[[Callback], Callback]


class Options(Struct, frozen=True, kw_only=True):
    """A command that does not offer an option gets its default."""

    paths: tuple[Path, ...] = ()
    base: tuple[Path, ...] = ()
    delete: bool = False
    state: tuple[Path, ...] = ()
    cluster: bool = False
    kubeconfig: Path | None = None
    context: str | None = None
    config: Path | None = None
    policies: tuple[Path, ...] = ()
    crds: tuple[Path, ...] = ()
    namespace: str | None = None
    exclude: tuple[str, ...] = ()
    render: bool = False
    charts: dict[str, Path] = {}
    stdin_filename: str | None = None
    verbose: bool = False

    def with_cluster_as_default(self) -> "Options":
        """For a command that needs stored objects, and so reads the cluster unless it is given `--state`."""
        return structs.replace(self, cluster=self.cluster or not self.state)

    def refuse_contradictions(self) -> None:
        if self.delete and self.base:
            raise click.UsageError("--delete and --base exclude each other: --base deletes what the inputs lack")
        if not self.cluster and (self.kubeconfig or self.context):
            raise click.UsageError("--kubeconfig and --context apply only when the cluster is read")
        if self.charts and not self.render:
            raise click.UsageError("--chart applies only with --render")
        # The second reader would get nothing, and take that for an empty cluster or an empty configuration.
        if [*self.paths, *self.base, *self.state, *self.crds, *self.policies, self.config].count(Path("-")) > 1:
            raise click.UsageError("standard input (-) can be given only once")


def shared_options(*decorators: Decorator) -> Decorator:
    """Add these options to a command, whose function then gets them as one first argument of type `Options`."""

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def gather(**values: Any) -> None:
            shared = {name: values.pop(name) for name in Options.__struct_fields__ if name in values}
            callback(Options(**shared), **values)

        command: Callback = gather
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def paths_argument(*, required: bool = True, metavar: str = "") -> Decorator:
    metavar = metavar or ("PATH..." if required else "[PATH]...")
    return click.argument("paths", metavar=metavar, type=PATH, nargs=-1, required=required)


def _valid_namespace(_context: click.Context, _option: click.Parameter, namespace: str | None) -> str | None:
    if namespace is not None and not is_dns_label(namespace):
        raise click.BadParameter(f"{quoted(namespace)} is not a valid name for a namespace")
    return namespace


def _charts_by_name(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Path]:
    charts = {}
    for pair in pairs:
        name, _, path = pair.partition("=")
        if not name or not path:
            raise click.BadParameter(f"write NAME=PATH, not {quoted(pair)}")
        if not Path(path).exists():
            raise click.BadParameter(f"{quoted(path)} does not exist")
        charts[name] = Path(path)
    return charts


state_option = click.option(
    "--state", type=PATH, multiple=True, help="All that the cluster holds: a snapshot, or manifests. May be repeated."
)
cluster_option = click.option("--cluster", is_flag=True, help="Read the state from the cluster. Nothing is written.")
verbose_option = click.option("-v", "--verbose", is_flag=True, help="Shorten no list.")

CONNECTION: tuple[Decorator, ...] = (
    click.option("--kubeconfig", type=PATH, metavar="FILE", help="Instead of kubectl's own kubeconfig."),
    click.option("--context", metavar="NAME", help="Instead of the kubeconfig's current context."),
)
STATE: tuple[Decorator, ...] = (state_option, cluster_option, *CONNECTION)
ENGINE: tuple[Decorator, ...] = (crds_option, config_option, policy_option)
READING: tuple[Decorator, ...] = (
    click.option(
        "-n", "--namespace", metavar="NAME", callback=_valid_namespace, help="For manifests that name no namespace."
    ),
    click.option(
        "--exclude", multiple=True, metavar="GLOB", help="Leave out matching files, as in **/old/**. May be repeated."
    ),
    click.option("--render", is_flag=True, help="Build kustomizations and charts, with kustomize and helm."),
    click.option(
        "--chart",
        "charts",
        multiple=True,
        metavar="NAME=PATH",
        callback=_charts_by_name,
        help="A local copy of a chart that a HelmRelease or an Application names. May be repeated.",
    ),
    click.option("--stdin-filename", metavar="NAME", help="The file that reports name for standard input."),
)
CHANGE: tuple[Decorator, ...] = (
    click.option(
        "--base",
        type=PATH,
        multiple=True,
        help="The manifests before the change. Those that the inputs lack are judged as deleted.",
    ),
    click.option("--delete", is_flag=True, help="Judge deleting the inputs."),
)
JUDGING: tuple[Decorator, ...] = (*STATE, *READING, *ENGINE, verbose_option)
