"""The certificate folder."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from webhook.tls import issuing

CA, CERTIFICATE, KEY = "ca.crt", "tls.crt", "tls.key"


def write(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Replace the three files, each in one step. The key is never readable by anyone but its owner."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in (CA, KEY, CERTIFICATE):
        descriptor, temporary = tempfile.mkstemp(dir=folder, prefix=".")
        with os.fdopen(descriptor, "wb") as file:
            file.write(contents[name])
        if name != KEY:
            Path(temporary).chmod(0o644)
        Path(temporary).replace(folder / name)


def write_new(folder: Path, hosts: Sequence[str]) -> None:
    """Issue a certificate for `hosts` from a CA whose key is then thrown away."""
    now = datetime.now(UTC)
    ca = issuing.issue_ca(now, issuing.LEAF_LIFETIME)
    leaf = issuing.issue_leaf(ca, hosts, now, issuing.LEAF_LIFETIME)
    write(folder, {CA: issuing.pem(ca.certificate), CERTIFICATE: issuing.pem(leaf.certificate), KEY: leaf.key_pem})
