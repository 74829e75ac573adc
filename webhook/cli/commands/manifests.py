"""`usher manifests`"""

from base64 import b64encode
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import click
import yaml

from policies.engine.views import Document
from webhook import registration
from webhook.cli.errors import CommandError
from webhook.cli.inputs.extensions import plugin_families
from webhook.cli.inputs.loading import config_option, load_engine, policy_option
from webhook.registration.needs import as_plain, needs_of
from webhook.tls import issuing


@click.command(context_settings={"show_default": True})
@click.option("--url", help="Where the API server reaches usher, such as https://127.0.0.1:8443.")
@click.option("--ca-file", type=click.File("rb"), help="The CA that signed usher's certificate.")
@config_option
@policy_option
@click.option("--name", default="usher", help="The name of both configurations.")
@click.option(
    "--failure-policy",
    type=click.Choice(["Ignore", "Fail"]),
    default="Ignore",
    help="What happens when usher is down. Deployments and ConfigMaps always pass.",
)
@click.option("--exempt-namespace", "exempt", multiple=True, metavar="NAME", help="Besides kube-system: usher's own.")
@click.option("--chart-values", is_flag=True, help="Print instead the chart's values for the installed plugins.")
def command(
    url: str | None,
    ca_file: BinaryIO | None,
    config: Path | None,
    policies: tuple[Path, ...],
    name: str,
    failure_policy: str,
    exempt: tuple[str, ...],
    chart_values: bool,
) -> None:
    """Print both webhook configurations. --url and --ca-file are required for those."""
    if chart_values:
        _print([_plugin_values(failure_policy)])
        return
    if url is None or ca_file is None:
        raise click.MissingParameter(param_type="option", param_hint="'--url'" if url is None else "'--ca-file'")
    if not _is_webhook_url(url):
        raise click.BadParameter("the API server takes only https://HOST[:PORT][/PATH]", param_hint="--url")
    # Written out again, so that a key in the same file is not published.
    bundle = issuing.pem(*issuing.certificates_in(ca_file.read()))
    if not bundle:
        raise CommandError(f"{ca_file.name}: there is no PEM certificate in it")
    engine = load_engine(config, policies)
    ca_bundle, namespaces = b64encode(bundle).decode(), ["kube-system", *exempt]
    _print(
        registration.configurations(
            engine.families, name, url.rstrip("/"), ca_bundle, failure_policy, namespaces, engine.config
        )
    )


def _plugin_values(failure_policy: str) -> Document:
    families = plugin_families()
    if not families:
        raise CommandError("no plugin is installed; run this where your plugins are, such as in your image")
    plugins = {family.name: {"failurePolicy": failure_policy, **as_plain(needs_of(family))} for family in families}
    return {"plugins": plugins}


def _print(documents: list[Document]) -> None:
    click.echo(yaml.safe_dump_all(as_plain(documents), sort_keys=False), nl=False)


def _is_webhook_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme == "https" and bool(parts.hostname) and parts.port != 0 and not any(c in url for c in "@?#")
    except ValueError:
        return False
