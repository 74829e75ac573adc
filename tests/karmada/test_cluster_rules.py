import pytest

from policies.karmada import FAMILY
from policies.karmada.kinds import CLUSTER
from tests.karmada.build import ENGINE, STOCK_MODELS, cluster, findings, judge, models
from tests.support import request_for, reviews_of


def meeting(end, start):
    """Two grades whose memory ranges meet at these spellings."""
    lower, upper = models(cpu=[0, 1], memory=[0, start])
    lower["ranges"][1]["max"] = end
    return [lower, upper]


def model_rules(resource_models):
    found = findings(judge(cluster(resourceModels=resource_models)))
    return [finding.removesuffix(" spec.resourceModels") for finding in found]


LOW, HIGH = models(cpu=[0, 1], memory=[0, "1Gi"])


@pytest.mark.parametrize(
    ("resource_models", "expected"),
    [
        (STOCK_MODELS, []),
        (STOCK_MODELS[::-1], []),
        (STOCK_MODELS[2:5], []),
        ([LOW | {"grade": -1}, HIGH], ["deny model-value"]),
        ([LOW, HIGH | {"grade": 1.5}], ["deny object.field-type spec.resourceModels[1].grade"]),
        (models(cpu=["none", 1], memory=[0, 1]), ["deny model-value"]),
        ([LOW, HIGH | {"grade": 0}], ["deny model-duplicate-grade"]),
        ([LOW, HIGH | {"ranges": HIGH["ranges"][::-1]}], ["deny model-ranges-differ"]),
        ([LOW, {"grade": 1}], ["deny model-ranges-differ"]),
        (models(cpu=[0, 0], memory=[0, 1]), ["deny model-empty-range"]),
        (models(cpu=[5, 1], memory=[0, 1]), []),
        (meeting("1G", "1Gi"), ["deny model-boundary"]),
        ([{"grade": 0}], ["deny model-no-ranges"]),
        ([each | {"ranges": each["ranges"] * 2} for each in (LOW, HIGH)], ["deny model-duplicate-resource"] * 2),
        ([LOW], ["warn model-incomplete"]),
        (models(memory=[0, 1]), ["warn model-incomplete"]),
        (models(cpu=[0, 1], memory=[0, 1], storage=[0, 1]), ["warn model-unknown-resource"]),
        (models(cpu=[0, 1], memory=[0, 1], pods=[0, 1], **{"hugepages-2Mi": [0, 1]}), []),
    ],
    ids=[
        "stock",
        "reversed",
        "a part",
        "negative grade",
        "fractional grade",
        "unreadable bound",
        "duplicate grade",
        "ranges reordered",
        "ranges missing",
        "empty range",
        "first minimum",
        "gap",
        "no ranges",
        "duplicate resource",
        "one grade",
        "no cpu",
        "storage",
        "pods and huge pages",
    ],
)
def test_models(resource_models, expected):
    assert model_rules(resource_models) == expected


@pytest.mark.parametrize(
    ("end", "start"), [("1536Mi", "1536Mi"), (0.5, "0.5"), (2, "2"), (2.0, 2), ("99Ti", "99Ti"), ("10000Gi", "10000Gi")]
)
def test_sound_spellings(end, start):
    assert model_rules(meeting(end, start)) == []


@pytest.mark.parametrize(
    ("end", "start"),
    [("2", "2000m"), ("1", "1.0"), ("2Gi", "2048Mi"), *((text, text) for text in ("1.5Gi", "100Ti", "1Pi", "1" * 19))],
)
def test_fragile_spellings(end, start):
    assert model_rules(meeting(end, start)) == ["warn model-spelling"]


TAINT = {"key": "a", "effect": "NoSchedule"}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (cluster("x" * 48), None),
        (cluster("x" * 49), "cluster-name metadata.name"),
        (cluster("a.b"), "cluster-name metadata.name"),
        (cluster(syncMode=""), "cluster-connection spec.syncMode"),
        (cluster(impersonatorSecretRef={"name": "a"}), "cluster-connection spec.impersonatorSecretRef.namespace"),
        (cluster(apiEndpoint="https://[::1]:6443/k8s", proxyURL="socks5://me:secret@proxy.example:1080"), None),
        *(
            (cluster(apiEndpoint=url), "cluster-connection spec.apiEndpoint")
            for url in ("a.example:6443", "https://me@a", "https://a?x", "https://a#x", "https://a:b", "https://[")
        ),
        (cluster(proxyURL="ftp://proxy.example"), "cluster-connection spec.proxyURL"),
        (cluster(provider="p", region="r", zone="z"), None),
        (cluster(zones=["z", "a b"]), "cluster-location spec.zones[1]"),
        (cluster(zone="z", zones=["z"]), "cluster-location spec.zone"),
        (cluster(taints=[TAINT, TAINT | {"effect": "NoExecute"}]), None),
        (cluster(taints=[TAINT, TAINT | {"value": "b"}]), "cluster-taint spec.taints[1]"),
        (cluster(taints=[TAINT | {"key": ""}]), "cluster-taint spec.taints[0].key"),
        (cluster(taints=[TAINT | {"value": "a b"}]), "cluster-taint spec.taints[0].value"),
        (cluster(taints=[TAINT | {"effect": "PreferNoSchedule"}]), "cluster-taint spec.taints[0].effect"),
    ],
    ids=[
        "longest name",
        "name too long",
        "name with a dot",
        "no syncMode",
        "half a reference",
        "valid URLs",
        "no scheme",
        "user",
        "query",
        "fragment",
        "bad port",
        "bad host",
        "proxy scheme",
        "valid location",
        "bad zone",
        "zone and zones",
        "two effects",
        "taint twice",
        "taint key",
        "taint value",
        "taint effect",
    ],
)
def test_other_fields(document, expected):
    assert findings(judge(document)) == ([f"deny {expected}"] if expected else [])


def test_a_password_in_a_url_is_not_repeated():
    (finding,) = judge(cluster(apiEndpoint="https://me:hunter2@a.example")).findings
    assert "hunter2" not in finding.message


@pytest.mark.parametrize(
    ("operation", "origin", "grades"),
    [("CREATE", "check", 9), ("UPDATE", "check", 0), ("CREATE", "audit", 0)],
    ids=["created", "updated", "audited"],
)
def test_only_a_new_cluster_gets_the_default_models(operation, origin, grades):
    (review,) = reviews_of(request_for(cluster(), None, operation, ENGINE, origin), ENGINE.new_state(), ENGINE)
    stored = [[(each.name, each.min, each.max) for each in model.ranges] for model in review.models]
    assert stored == [[tuple(each.values()) for each in model["ranges"]] for model in STOCK_MODELS[:grades]]


def test_explain_shows_the_models_as_they_are_stored():
    (grid,) = judge(cluster(resourceModels=STOCK_MODELS[3:1:-1])).explanation
    assert [row for row in grid.rows if row[1] == "cpu"] == [("2", "cpu", "0", "4"), ("3", "cpu", "4", "no limit")]


def test_clusters_are_not_registered_with_a_webhook():
    assert [each.at_admission for each in FAMILY.policies if CLUSTER in each.kinds] == [False]
