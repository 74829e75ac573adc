"""The docs' links lead somewhere, and the output that they show for the examples is real."""

import re
import shlex

import pytest
from click.testing import CliRunner

from tests.support import ROOT
from webhook.cli.main import usher

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A command on the example fleet, and what follows it up to the end of the block or to a line of dots.
TRANSCRIPT = re.compile(r"^\$ usher ([^\n]*examples/plan[^\n]*)\n(.*?)^(?:```|\.\.\.$)", re.MULTILINE | re.DOTALL)


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        pytest.param(*each, id=f"{page.name}: {each[0]}")
        for page in PAGES
        for each in TRANSCRIPT.findall(page.read_text())
    ],
)
def test_the_output_shown_is_real(command, shown, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert CliRunner().invoke(usher, shlex.split(command)).stdout.startswith(shown)
