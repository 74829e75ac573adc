"""What most tests need: one call that judges an object as `usher check` would."""

import json
from pathlib import Path

import pytest
import yaml

from policies.builtin import FAMILIES
from policies.engine.batch import judge_together, state_of
from policies.engine.config import parse_config
from policies.engine.dispatch import checklists_for
from policies.engine.engine import Engine
from policies.engine.inspection import Inspection
from policies.engine.manifest import Manifest

ROOT = Path(__file__).parent.parent
UPSTREAM = ROOT.parent / "shared" / "upstream"
NOW = 1_800_000_000.0  # 2027-01-15T08:00:00Z
EVERY_DETAIL = ("facts", "preview", "effects", "explanation")

needs_upstream = pytest.mark.skipif(not UPSTREAM.is_dir(), reason="no upstream manifests beside the checkout")


def engine_with(config=None, families=FAMILIES):
    return Engine(families, parse_config(config, families))


ENGINE = engine_with()


def state_with(documents, engine=ENGINE, complete=True):
    return state_of(engine, [Manifest(document, engine) for document in documents], complete)


def request_for(document, old=None, operation=None, engine=ENGINE, origin="admission", **fields):
    """A request as the API server would send it. `fields` sets others of its fields, such as `user`."""
    operation = operation or ("UPDATE" if old else "CREATE")
    request = Manifest(document, engine).request(operation, origin, NOW, old and Manifest(old, engine))
    for name, value in fields.items():
        setattr(request, name, value)
    return request


def judge(document, state=(), old=None, delete=False, complete=True, engine=ENGINE):
    """Mutate and validate. A bug in a policy fails the test."""
    subject = [Manifest(document, engine)]
    stored = [Manifest(other, engine) for other in [*state, *([old] if old else [])]]
    written, deleted = ([], subject) if delete else (subject, [])
    judged = judge_together(engine, written, deleted, stored, complete=complete, now=NOW, details=EVERY_DETAIL)
    decision = next(judged).decision
    for crash in decision.crashes:
        raise crash.error
    return decision


def reviews_of(request, state, engine=ENGINE):
    """What the rules are given, for a test of what a review derives."""
    inspection = Inspection(request, state, engine.config)
    inspection.inspect(checklists_for(request, engine.policies, engine.config))
    return inspection.reviews


def found(decision):
    """Severity, rule and field of each finding: what table tests compare."""
    return sorted((finding.severity, finding.rule, finding.field) for finding in decision.findings)


def documents_in(path):
    return [document for document in yaml.load_all(Path(path).read_bytes(), yaml.CSafeLoader) if document]


def vectors(name):
    return [json.loads(line) for line in (ROOT / "tests" / "vectors" / f"{name}.jsonl").read_text().split("\n") if line]
