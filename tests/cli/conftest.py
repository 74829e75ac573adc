import json
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from tests.cli import shelves
from webhook.cli import main
from webhook.cli.inputs import loading


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes documents, text or bytes to a file in a fresh working folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, *documents):
        content = documents[0] if documents else ""
        if not isinstance(content, str | bytes):
            content = yaml.safe_dump_all(documents, sort_keys=False)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def usher(monkeypatch):
    """Runs a command in this process, with the shelves added to the built-in families."""
    monkeypatch.setattr(loading, "FAMILIES", [*loading.FAMILIES, shelves.FAMILY])
    return lambda *arguments, stdin=None: CliRunner().invoke(main.usher, arguments, stdin, catch_exceptions=False)


@pytest.fixture
def results(usher):
    """The entries that a command prints with `-o json`."""
    return lambda *arguments, **options: json.loads(usher(*arguments, "-o", "json", **options).stdout)["results"]


@pytest.fixture
def findings(results):
    """The severity and rule of each finding, by the name of the object."""
    return lambda *arguments: {
        result["name"]: [(finding["severity"], finding["rule"]) for finding in result["findings"]]
        for result in results(*arguments)
    }
