import json

import pytest

from sandbox.replica import Replica
from tests.objects import node, rack, spine


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """usher over TLS, on state from a file."""
    folder = tmp_path_factory.mktemp("server")
    items = [node("a1", "a"), node("a2", "a"), rack("a"), spine("top", "a")]
    (folder / "state.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    with Replica(folder, "--state", folder / "state.json") as replica:
        yield replica
