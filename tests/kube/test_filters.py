from types import SimpleNamespace

import pytest

from policies.kube.filters import Reason, first_reason, label_filter, passing, requiring
from policies.kube.labels import Requirement

CLUSTERS = [
    SimpleNamespace(name="a", labels={"env": "prod"}),
    SimpleNamespace(name="b", labels={"env": "secret"}),
    SimpleNamespace(name="c", labels={}),
]


@pytest.mark.parametrize(
    ("operator", "values", "names"),
    [
        pytest.param("In", ("prod",), "a", id="In"),
        pytest.param("NotIn", ("prod",), "bc", id="NotIn passes a cluster without the label"),
        pytest.param("Exists", (), "ab", id="Exists"),
        pytest.param("DoesNotExist", (), "c", id="DoesNotExist"),
    ],
)
def test_exactly_the_clusters_that_are_left_out_have_a_reason(operator, values, names):
    filters = [label_filter(Requirement("env", operator, values))]
    assert "".join(cluster.name for cluster in passing(filters, CLUSTERS)) == names
    assert "".join(cluster.name for cluster in CLUSTERS if first_reason(filters, cluster) is None) == names


def test_the_redacted_reason_is_the_same_whatever_the_label_is():
    wants_prod = label_filter(Requirement("env", "In", ("prod",)))
    other_value, no_value = wants_prod.verdict(CLUSTERS[1]), wants_prod.verdict(CLUSTERS[2])
    assert "secret" in other_value.text(may_quote=True)
    assert other_value.text(may_quote=False) == no_value.text(may_quote=False)


def test_the_first_filter_that_fails_gives_the_reason():
    filters = [requiring(lambda _: False, lambda _, text=text: Reason.plain(text)) for text in ("first", "second")]
    assert first_reason(filters, CLUSTERS[0]).full == "first"
