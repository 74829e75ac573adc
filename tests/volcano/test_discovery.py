import pytest

from tests.support import engine_with, found, judge
from tests.volcano.objects import config_map

SECRET = "credentials: {secretRef: {name: login, namespace: ns}}"
UFM = f"source: ufm, enabled: true, {SECRET}, config: {{endpoint: ufm.example}}"
HOST, RACK = "{nodeLabel: kubernetes.io/hostname}", "{nodeLabel: rack}"
BOMB = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


def sources(*entries):
    return "networkTopologyDiscovery:\n" + "".join(f"- {{{entry}}}\n" for entry in entries)


def types(text, key="networkTopologyTypes"):
    return sources(f"source: label, enabled: true, config: {{{key}: {text}}}")


@pytest.mark.parametrize(
    ("text", "severity", "rule"),
    [
        pytest.param("a: [", "deny", "unreadable", id="open bracket"),
        pytest.param("a: *b", "deny", "unreadable", id="unknown alias"),
        pytest.param("a: &a [*a]", "deny", "unreadable", id="alias of itself"),
        pytest.param("a: \x01", "deny", "unreadable", id="control character"),
        pytest.param("|\n  networkTopologyDiscovery: []", "deny", "unreadable", id="one string"),
        pytest.param("networkTopologyDiscovery: {source: ufm}", "deny", "unreadable", id="mapping for the list"),
        pytest.param("networkTopologyDiscovery: [ufm]", "deny", "unreadable", id="string for an entry"),
        pytest.param(sources("enabled: 1"), "deny", "unreadable", id="number for a boolean"),
        pytest.param(sources("enabled: !!str true"), "deny", "unreadable", id="tagged string"),
        pytest.param(sources("interval: 1d"), "deny", "unreadable", id="days"),
        pytest.param(sources("interval: '600'"), "deny", "unreadable", id="quoted seconds"),
        pytest.param(sources("interval: 1:30"), "deny", "unreadable", id="clock time"),
        pytest.param(sources("config: []"), "deny", "unreadable", id="list for the config"),
        pytest.param(sources("source: [ufm]"), "deny", "unreadable", id="list for the source"),
        pytest.param(sources("credentials: {secretRef: login}"), "deny", "unreadable", id="string for the reference"),
        pytest.param(sources(f"{UFM}, config: {{endpoint: 8080}}"), "deny", "ufm", id="numeric endpoint"),
        pytest.param(sources(f"{UFM}, config: {{endpoint: ''}}"), "deny", "ufm", id="empty endpoint"),
        pytest.param(sources(f"{UFM}, config: {{Endpoint: a}}, enabled: y"), "deny", "ufm", id="endpoint in capitals"),
        pytest.param(sources(f"{UFM}, credentials: ~"), "deny", "ufm", id="null credentials"),
        pytest.param(sources(f"{UFM}, credentials: {{secretRef: {{name: login}}}}"), "deny", "ufm", id="no namespace"),
        pytest.param(sources("source: label, enabled: on"), "deny", "label-type", id="no config"),
        pytest.param(types("{}"), "deny", "label-type", id="no type"),
        pytest.param(types("racks"), "deny", "label-type", id="string for the types"),
        pytest.param(types("{a: [rack, kubernetes.io/hostname]}"), "deny", "label-type", id="bare keys"),
        pytest.param(types(f"{{a: [{HOST}]}}"), "deny", "label-type", id="only the hostname"),
        pytest.param(types(f"{{a: [{RACK}, {RACK}, {HOST}]}}"), "deny", "label-type", id="repeated key"),
        pytest.param(types(f"{{a: [{{label: rack}}, {HOST}]}}"), "deny", "label-type", id="misspelt nodeLabel"),
        pytest.param(types(f"{{{'é' * 11}: [{RACK}, {HOST}]}}"), "deny", "label-type", id="long type name"),
        pytest.param(BOMB, "deny", "too-large", id="alias bomb"),
        pytest.param("[" * 200 + "]" * 200, "deny", "too-large", id="deep nesting"),
        pytest.param(sources("source: roce, enabled: true"), "warn", "source", id="unknown source"),
        pytest.param(sources(UFM, "source: ufm, enabled: true"), "warn", "source", id="repeated source"),
        pytest.param(sources(f"{UFM}, interval: 1_000"), "warn", "interval", id="nanoseconds"),
        pytest.param(types(f"{{a: [{HOST}, {RACK}]}}"), "warn", "last-label", id="hostname first"),
    ],
)
def test_faults(text, severity, rule):
    assert set(found(judge(config_map(text)))) == {
        (severity, f"volcano.discovery-{rule}", "data[volcano-controller.conf]")
    }


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(None, id="null"),
        pytest.param("", id="empty"),
        pytest.param("# nothing\n", id="comment"),
        pytest.param("networkTopologyDiscovery:\n", id="no entries"),
        pytest.param("NetworkTopologyDiscovery: 1", id="unknown key"),
        pytest.param("networkTopologyDiscovery: [~]\n---\nsecond: document", id="second document"),
        pytest.param(sources("source: ufm, Enabled: true, interval: 600", UFM), id="disabled entry"),
        pytest.param(sources(f"{UFM}, interval: 1h30m, unknown: [1]"), id="unknown key of an entry"),
        pytest.param(
            sources(f"{UFM}, interval: 0, config: {{endpoint: '8080', insecureSkipVerify: maybe}}"),
            id="odd but valid values",
        ),
        pytest.param(f"base: &base {{{UFM}}}\n" + sources("<<: *base, interval: -5m"), id="merge"),
        pytest.param(types(f"{{{'a' * 20}: [{RACK}, {HOST}]}}"), id="longest type name"),
        pytest.param(types(f"[{{a: [{{NodeLabel: rack}}, {HOST}]}}]", "networktopologytypes"), id="lenient decoding"),
    ],
)
def test_what_the_controller_reads_passes(text):
    assert found(judge(config_map(text))) == []


@pytest.mark.parametrize(
    ("name", "had_key"), [("volcano-controller-configmap", False), ("b-controller-configmap", True)]
)
def test_the_key_must_stay(name, had_key):
    assert judge(config_map("", name, "other"), old=config_map("", name) if had_key else None).denied


@pytest.mark.parametrize("fault", ["enabled: 'true'", "source: ufm, enabled: true"])
def test_an_old_fault_may_move_but_a_new_one_is_denied(fault):
    old = config_map(sources(fault))
    assert judge(config_map(sources("source: roce", fault)), old=old).verdict == "warn"
    assert judge(config_map(sources("interval: 1d", fault)), old=old).denied


def test_the_configuration_adds_sources():
    engine = engine_with({"families": {"volcano": {"discoverySources": ["roce"]}}})
    assert found(judge(config_map(sources("source: roce, enabled: true")), engine=engine)) == []
