"""How the server runs, as opposed to what it decides."""

from pathlib import Path

from msgspec import Struct


class ServerOptions(Struct, frozen=True, kw_only=True):
    """The flags of `usher serve`, whose help describes them."""

    cert_dir: Path
    client_ca: Path | None
    host: str
    port: int
    metrics_port: int
    shutdown_delay: float

    kubeconfig: Path | None
    home_kubeconfig: Path | None
    namespace: str | None
    name: str
    stale_after: float
    deployment_namespaces: tuple[str, ...]

    tls_secret: str | None
    tls_hosts: tuple[str, ...]

    restore_classes: bool
    audit_interval: float
    audit_skip: tuple[str, ...]
