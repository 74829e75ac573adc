"""`make test-image`: builds the Dockerfile with buildah, runs `usher serve` in it, and expects a denial.

It needs root, but no container engine. Its images live in a temporary store, so yours are not touched.
"""

import argparse
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any

import yaml

from sandbox import ROOT
from sandbox.processes import Process, free_port
from sandbox.replica import admission_review
from webhook.tls import files

# The user and the group of the chart's Pods.
_CHART_USER = 65532
_IMAGE = "localhost/usher"
_REFUSED = ROOT / "examples" / "demo" / "gate-conflict.yaml"


def _run(*command: object) -> str:
    return subprocess.run([*map(str, command)], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def _bootstrap_base(buildah: list[str], folder: Path) -> None:
    """Tag Debian with its own Python 3.11 as the image in the Dockerfile's FROM, for want of a registry."""
    (base,) = set(re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
    root = folder / "base"
    _run("debootstrap", "--variant=minbase", "--include=python3-venv,python-is-python3", "bookworm", root)
    # pip in the build trusts what this machine trusts, so it also works behind a company's proxy.
    shutil.copy(ssl.get_default_verify_paths().cafile, root / "etc" / "trusted.crt")
    (root / "etc" / "pip.conf").write_text("[global]\ncert = /etc/trusted.crt\n")
    container = _run(*buildah, "from", "scratch")
    _run(*buildah, "add", container, root, "/")
    _run(*buildah, "config", "--env=PATH=/usr/local/bin:/usr/bin:/bin", container)
    _run(*buildah, "commit", "--rm", container, base)


def _denial_by_the_image(buildah: list[str], folder: Path) -> str:
    """The message, or nothing if the manifest is admitted."""
    tls, port = folder / "tls", free_port()
    files.write_new(tls, ["127.0.0.1"])
    os.chown(tls / files.KEY, _CHART_USER, _CHART_USER)
    container = _run(*buildah, "from", "--pull-never", _IMAGE)
    run = [*buildah, "run", "--isolation=chroot", f"--user={_CHART_USER}:{_CHART_USER}", f"--volume={tls}:/tls:ro"]
    serve = ["usher", "serve", "--cert-dir=/tls", f"--port={port}", f"--metrics-port={free_port()}"]
    body = json.dumps(admission_review(yaml.safe_load(_REFUSED.read_text())))
    trust = ssl.create_default_context(cafile=tls / files.CA)

    def ask() -> Any:
        with suppress(ConnectionError), closing(HTTPSConnection("127.0.0.1", port, context=trust)) as connection:
            connection.request("POST", "/validate", body, {"Content-Type": "application/json"})
            return json.load(connection.getresponse())["response"]

    server = Process([*run, container, *serve], folder / "usher.log")
    try:
        server.wait_until(ask)
        response = ask()
    finally:
        server.popen.terminate()
        server.popen.wait()
    return "" if response["allowed"] else str(response["status"]["message"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bootstrap", action="store_true", help="make the base image with debootstrap")
    bootstrap = parser.parse_args().bootstrap
    if missing := [name for name in ("buildah", *(["debootstrap"] * bootstrap)) if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    with tempfile.TemporaryDirectory(prefix="usher-image-") as name:
        folder = Path(name)
        buildah = ["buildah", "--storage-driver=vfs", f"--root={folder / 'images'}", f"--runroot={folder / 'run'}"]
        try:
            if bootstrap:
                _bootstrap_base(buildah, folder)
            _run(*buildah, "build", "--isolation=chroot", f"--tag={_IMAGE}", ROOT)
            denial = _denial_by_the_image(buildah, folder)
        except (subprocess.CalledProcessError, RuntimeError, TimeoutError) as error:
            sys.exit(f"The test of the image failed: {error}")
    if not denial:
        sys.exit(f"The image admitted {_REFUSED.name}.")
    print(f"As user {_CHART_USER}, the image refused {_REFUSED.name}: {denial}")


if __name__ == "__main__":
    main()
