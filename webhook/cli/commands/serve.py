"""`usher serve`"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import structlog

from policies.engine import State
from policies.engine.engine import Engine
from policies.engine.text import did_you_mean, quoted
from webhook import logs
from webhook.cli.commands.certs import name_or_ip
from webhook.cli.errors import CommandError
from webhook.cli.inputs.loading import PATH, config_option, load_engine, policy_option
from webhook.cli.inputs.state import read_state
from webhook.cli.inputs.walking import files_in
from webhook.cluster.api import IN_CLUSTER
from webhook.cluster.errors import ClusterError
from webhook.server.lifecycle import ListenError, Replica
from webhook.server.options import ServerOptions
from webhook.server.reloading import Reloader, ReloadError
from webhook.tls.serving import CertificateError

log = structlog.get_logger()

_PORT = click.IntRange(1, 65535)
_SECONDS = click.FloatRange(min=0)


@click.command(context_settings={"show_default": True})
@click.option("--cert-dir", type=PATH, required=True, metavar="DIR", help="The folder with tls.crt and tls.key.")
@click.option("--host", default="127.0.0.1", help="The address to listen on. Empty is every address.")
@click.option("--port", type=_PORT, default=8443, metavar="PORT", help="For /validate and /mutate, over TLS.")
@click.option("--metrics-port", type=_PORT, default=8080, metavar="PORT", help="For /healthz, /readyz and /metrics.")
@click.option("--kubeconfig", type=PATH, metavar="FILE", help="The cluster to watch. In a Pod, its own by default.")
@click.option("--state", "state_paths", type=PATH, multiple=True, help="Take the cluster's objects from files instead.")
@config_option
@policy_option
@click.option(
    "--client-ca",
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE",
    help="Serve only clients that this CA signed.",
)
@click.option("--name", default="usher", help="The name of the Lease and of both webhook configurations.")
@click.option("--namespace", help="Where the Lease and the TLS Secret are.  [default: the context's or the Pod's]")
@click.option("--home-kubeconfig", type=PATH, metavar="FILE", help="Another cluster for those two, or `in-cluster`.")
@click.option(
    "--tls-secret", metavar="NAME", help="Issue and renew the certificate in this Secret, and publish its CA."
)
@click.option(
    "--tls-host", "tls_hosts", type=name_or_ip, multiple=True, help="A name for that certificate. May be repeated."
)
@click.option("--restore-classes", is_flag=True, help="Bring back NodeClasses that are deleted while in use.")
@click.option("--audit-interval", type=_SECONDS, default=1800, metavar="SECONDS", help="Between audits; 0 is never.")
@click.option(
    "--audit-skip", multiple=True, metavar="RESOURCE", help="Leave a resource, such as configmaps, out of it."
)
@click.option(
    "--deployment-namespace",
    "deployment_namespaces",
    multiple=True,
    metavar="NAME",
    help="Watch Deployments only here. May be repeated.",
)
@click.option(
    "--stale-after",
    type=click.FloatRange(min=5),
    default=90,
    metavar="SECONDS",
    help="Silence after which the cache is stale.",
)
@click.option(
    "--shutdown-delay", type=_SECONDS, default=10, metavar="SECONDS", help="Keep serving this long after SIGTERM."
)
@click.option("--log-level", type=click.Choice(["info", "warning", "error"]), default="info", help="The least to log.")
def command(
    state_paths: tuple[Path, ...], config: Path | None, policies: tuple[Path, ...], log_level: str, **flags: Any
) -> None:
    """Run the admission webhook."""
    if state_paths and flags["kubeconfig"]:
        raise click.UsageError("give --kubeconfig or --state, not both")
    if not (state_paths or flags["kubeconfig"]) and "KUBERNETES_SERVICE_HOST" in os.environ:
        flags["kubeconfig"] = IN_CLUSTER
    options = ServerOptions(**flags)
    reloader = _reloader(config, policies)
    engine = load_engine(config, policies)
    _check(options, engine)
    state = _state(engine, state_paths)
    logs.configure(log_level)
    if not (state_paths or options.kubeconfig):
        log.warning("with neither --kubeconfig nor --state, rules that need the cluster do not run")
    try:
        _run(Replica(options, engine, state, reloader))
    except (CertificateError, ClusterError, ListenError) as error:
        raise CommandError(str(error)) from None


def _check(options: ServerOptions, engine: Engine) -> None:
    if (options.tls_secret or options.restore_classes or options.home_kubeconfig) and not options.kubeconfig:
        raise click.UsageError("--tls-secret, --restore-classes and --home-kubeconfig need a cluster: add --kubeconfig")
    if bool(options.tls_secret) != bool(options.tls_hosts):
        raise click.UsageError("--tls-secret and --tls-host go together")
    if options.restore_classes and not {"nodeclass", "kaito"} <= {family.name for family in engine.families}:
        raise click.UsageError("--restore-classes needs the families nodeclass and kaito")
    audited = [kind.resource for kind in load_engine(None, ()).judged_kinds] if options.audit_skip else []
    for resource in options.audit_skip:
        if resource not in audited:
            raise click.UsageError(f"--audit-skip: {quoted(resource)} is not audited{did_you_mean(resource, audited)}")


def _state(engine: Engine, paths: Sequence[Path]) -> State:
    if not paths:
        return engine.new_state(watched_only=True)
    return read_state(engine, paths).state(engine)


def _reloader(config: Path | None, policies: Sequence[Path]) -> Reloader | None:
    paths = [*policies, *([config] if config else [])]
    # A pipe can be read only once.
    if not paths or not all(path.is_file() or path.is_dir() for path in paths):
        return None

    def fingerprint() -> object:
        try:
            return [(file, file.read_bytes()) for file, _ in files_in(paths)]
        except (OSError, CommandError) as error:
            return str(error)

    def load() -> Engine:
        try:
            return load_engine(config, policies)
        except CommandError as error:
            raise ReloadError(error.message) from None

    return Reloader(fingerprint, load)


def _run(replica: Replica) -> None:
    if sys.platform == "win32":
        raise CommandError("the server needs Linux or macOS")
    import uvloop

    uvloop.run(replica.run())
