"""`usher certs`"""

import ipaddress
from pathlib import Path

import click

from policies.engine.text import quoted
from policies.kube.names import is_dns_subdomain
from webhook.cli.errors import CommandError, note
from webhook.tls import files, issuing


def name_or_ip(text: str) -> str:
    try:
        return str(ipaddress.ip_address(text))
    except ValueError:
        if not is_dns_subdomain(text.lower().removeprefix("*.")):
            raise click.BadParameter(f"{quoted(text)} is neither a DNS name nor an IP address") from None
        return text.lower()


@click.command()
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="DIR", help="The folder to write to.")
@click.option(
    "--host", "hosts", type=name_or_ip, multiple=True, required=True, help="Where usher is called. May be repeated."
)
@click.argument("more_hosts", type=name_or_ip, nargs=-1, metavar="[NAME_OR_IP]...")
def command(out: Path, hosts: tuple[str, ...], more_hosts: tuple[str, ...]) -> None:
    """Issue a CA and a serving certificate, as ca.crt, tls.crt and tls.key. Earlier ones there are replaced."""
    try:
        files.write_new(out, [*hosts, *more_hosts])
    except OSError as error:
        raise CommandError(f"cannot write to {out}: {error.strerror}") from None
    note(f"wrote {files.CA}, {files.CERTIFICATE} and {files.KEY} to {out}, valid for {issuing.LEAF_LIFETIME.days} days")
