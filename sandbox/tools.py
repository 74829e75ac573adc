"""Finds the programs that the sandbox runs, and installs missing ones from conda-forge."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from sandbox import ROOT

CONTROL_PLANE = ("etcd", "kube-apiserver", "kubectl")
_PACKAGES = {
    "etcd": "etcd",
    "kube-apiserver": "kubernetes-server",
    "kubectl": "kubernetes-client",
    "helm": "kubernetes-helm",
    "kustomize": "kustomize",
    "actionlint": "actionlint",
    "opa": "opa",
    "wrk": "wrk",
}
_PREFIX = ROOT / ".tools"


class MissingToolsError(Exception):
    def __init__(self, names: list[str]) -> None:
        super().__init__(
            f"{', '.join(names)} not found. Put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba, "
            "mamba or conda, with which make fetches them from conda-forge."
        )


def find(name: str) -> str | None:
    """PATH comes last, because a kubectl there may be a cloud's wrapper, or too far from the API server's version."""
    found = _find_dedicated(name) or shutil.which(name)
    return str(Path(found).absolute()) if found else None


def _find_dedicated(name: str) -> str | None:
    folders = (os.environ.get("KUBEBUILDER_ASSETS"), str(_PREFIX / "bin"))
    return shutil.which(name, path=os.pathsep.join(filter(None, folders)))


def require(*names: str) -> list[str]:
    """The path of each program."""
    paths = {name: find(name) for name in names}
    if missing := [name for name, path in paths.items() if path is None]:
        raise MissingToolsError(missing)
    return [path for path in paths.values() if path]


def install(*names: str) -> None:
    """Fetch what is missing, if there is an installer. Whoever needs a program that is still missing says so."""
    packages = [_PACKAGES[name] for name in names if _find_dedicated(name) is None]
    installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if packages and installer:
        print(f"Installing {', '.join(packages)} from conda-forge into {_PREFIX.name}/", file=sys.stderr)
        action = "install" if (_PREFIX / "conda-meta").is_dir() else "create"
        options = ["--yes", "--quiet", "--prefix", str(_PREFIX), "--override-channels", "--channel", "conda-forge"]
        subprocess.run([installer, action, *options, *packages], check=False, stdout=sys.stderr)


if __name__ == "__main__":
    install(*sys.argv[1:])
