"""Fixtures for tests against a real kube-apiserver.

`bare_plane` has no CRDs. `plane` has the stand-in CRDs, and then the upstream ones where those lie beside the
checkout. Both last for one test module. `webhook` is an usher that watches `plane` and is registered with it.
"""

import os

import pytest

from sandbox import STAND_IN_CRDS, tools
from sandbox.control_plane import ControlPlane
from sandbox.replica import Replica
from tests.support import UPSTREAM

CRD_SETS = {"stand-in": STAND_IN_CRDS} | ({"upstream": UPSTREAM / "crds"} if UPSTREAM.is_dir() else {})


@pytest.fixture(scope="session")
def tool():
    """The path of a program. Without it the test is skipped, and in CI it fails."""

    def find(name):
        try:
            return tools.require(name)[0]
        except tools.MissingToolsError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))

    return find


@pytest.fixture(scope="session")
def new_plane(tool, tmp_path_factory):
    """Makes a control plane, to be entered with `with`."""
    for name in tools.CONTROL_PLANE:
        tool(name)
    return lambda *flags: ControlPlane(tmp_path_factory.mktemp("plane"), *flags)


@pytest.fixture(scope="module")
def bare_plane(new_plane):
    with new_plane() as plane:
        yield plane


@pytest.fixture(scope="module", params=CRD_SETS)
def plane(request, new_plane):
    with new_plane() as plane:
        plane.install_crds(CRD_SETS[request.param])
        yield plane


@pytest.fixture(scope="module")
def webhook(plane):
    with Replica(plane.folder, "--kubeconfig", plane.kubeconfig) as replica:
        replica.register(plane)
        yield replica
