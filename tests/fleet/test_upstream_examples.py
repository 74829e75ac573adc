from tests.support import UPSTREAM, documents_in, judge, needs_upstream

pytestmark = needs_upstream


def examples():
    return {path.name: documents_in(path)[0] for path in sorted((UPSTREAM / "fleet" / "examples").glob("*.yaml"))}


def test_without_state_only_the_real_faults_are_reported():
    findings = {
        (name, finding.severity, finding.rule)
        for name, document in examples().items()
        for finding in judge(document, complete=False).findings
    }
    assert findings == {
        ("eviction-test-crp.yaml", "warn", "fleet.property-unknown"),
        ("test-crp4.yaml", "warn", "fleet.property-unknown"),
        # A ResourceOverride that selects a Namespace.
        ("test-ro1.yaml", "warn", "fleet.override-scope"),
    }


def test_with_each_other_as_state_none_is_denied():
    documents = examples()
    # Some share a name, and must not be taken for updates of each other.
    state = [document for document in documents.values() if not document["kind"].endswith("Placement")]
    assert len(documents) > len(state) > 0
    for name, document in documents.items():
        others = [other for other in state if other["metadata"] != document["metadata"]]
        assert not judge(document, others).denied, name
