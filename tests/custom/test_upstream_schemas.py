import msgspec
import pytest

from policies.builtin import FAMILIES
from policies.custom.crds.definitions import Definition
from policies.custom.crds.validations import CelRule
from tests.support import NOW, ROOT, UPSTREAM, documents_in, engine_with, judge, needs_upstream
from webhook.cli.inputs.cases import Case, mismatch, run_case
from webhook.cli.inputs.extensions import load_crds

pytestmark = needs_upstream

# The `-rules` files hold objects that are cut down to what one rule reads.
CASE_FILES = [path for path in sorted((ROOT / "tests" / "cases").glob("*.yaml")) if not path.stem.endswith("-rules")]
# Every release admits these, so the built-in rules only warn. The CRDs at hand are newer than any release.
REFUSED_BY_THE_NEWEST_CRD = {
    "fleet-stripped-not-on-rp-cluster-names-pickall",
    "fleet-stripped-not-on-rp-spread-pickall",
    "fleet-stripped-not-on-rp-tolerations-pickfixed",
    "released-purge-mode-graciously",
    "released-purge-mode-immediately",
}


@pytest.fixture(scope="module")
def crds():
    return load_crds([UPSTREAM / "crds"])


@pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: path.stem)
def test_cases_keep_their_verdicts(crds, path):
    engine = engine_with(families=[*FAMILIES, crds.family])
    mismatches = {}
    for case in msgspec.convert(documents_in(path)[0], list[Case]):
        case.object, case.state = crds.with_defaults(case.object), [crds.with_defaults(one) for one in case.state]
        case.old_object = case.old_object and crds.with_defaults(case.old_object)
        mismatches[case.name] = mismatch(case.expect, run_case(case, engine, NOW).decision)
    differing = {name: text for name, text in mismatches.items() if text}
    assert differing.keys() == mismatches.keys() & REFUSED_BY_THE_NEWEST_CRD, differing


def test_examples_fit_their_schemas(crds):
    engine = engine_with(families=[crds.family])
    decisions = [
        judge(document, engine=engine)
        for path in UPSTREAM.glob("*/examples/**/*.yaml")
        for document in documents_in(path)
    ]
    assert any(decision.judged for decision in decisions)
    assert [remark for decision in decisions for remark in (*decision.findings, *decision.unchecked)] == []


def schemas_in(schema):
    yield schema
    for child in filter(None, (*schema.properties.values(), schema.items, schema.entries)):
        yield from schemas_in(child)


def test_every_cel_rule_compiles():
    rules = [
        CelRule(validation, schema)
        for path in (UPSTREAM / "crds").iterdir()
        for version in msgspec.convert(documents_in(path)[0], Definition).spec.versions
        for schema in schemas_in(version.schema.root)
        for validation in schema.validations
    ]
    assert rules
    assert [rule.program for rule in rules if isinstance(rule.program, str)] == []
