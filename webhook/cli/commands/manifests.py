"""`usher manifests`"""

import json
from base64 import b64encode
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import click
import yaml

from webhook import registration
from webhook.cli.errors import CommandError
from webhook.cli.inputs.loading import config_option, load_engine, policy_option
from webhook.tls import issuing


@click.command(context_settings={"show_default": True})
@click.option("--url", required=True, help="Where the API server reaches usher, such as https://127.0.0.1:8443.")
@click.option("--ca-file", type=click.File("rb"), required=True, help="The CA that signed usher's certificate.")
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
def command(
    url: str,
    ca_file: BinaryIO,
    config: Path | None,
    policies: tuple[Path, ...],
    name: str,
    failure_policy: str,
    exempt: tuple[str, ...],
) -> None:
    """Print both webhook configurations."""
    if not _is_webhook_url(url):
        raise click.BadParameter("the API server takes only https://HOST[:PORT][/PATH]", param_hint="--url")
    # Written out again, so that a key in the same file is not published.
    bundle = issuing.pem(*issuing.certificates_in(ca_file.read()))
    if not bundle:
        raise CommandError(f"{ca_file.name}: there is no PEM certificate in it")
    families = load_engine(config, policies).families
    documents = registration.configurations(
        families, name, url.rstrip("/"), b64encode(bundle).decode(), failure_policy, ["kube-system", *exempt]
    )
    # Through JSON, so that shared values are not written as anchors.
    click.echo(yaml.safe_dump_all(json.loads(json.dumps(documents)), sort_keys=False), nl=False)


def _is_webhook_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme == "https" and bool(parts.hostname) and parts.port != 0 and not any(c in url for c in "@?#")
    except ValueError:
        return False
