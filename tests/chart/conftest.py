import subprocess

import pytest
import yaml

from tests.live.conftest import tool  # noqa: F401
from tests.live.release import CHART, NAMESPACE


@pytest.fixture
def template(tool, tmp_path):  # noqa: F811
    """Renders the chart with some values. It gives the objects by kind, or with `refused` the error."""

    def render(values=None, *options, chart=CHART, refused=False):
        (tmp_path / "values.yaml").write_text(yaml.safe_dump(values or {}))
        command = [tool("helm"), "template", "usher", chart, "-n", NAMESPACE, "-f", tmp_path / "values.yaml", *options]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        assert bool(done.returncode) == refused, done.stderr
        return done.stderr if refused else {d["kind"]: d for d in yaml.load_all(done.stdout, yaml.CSafeLoader) if d}

    return render
