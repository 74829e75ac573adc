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
        ("a: [", "deny", "unreadable"),
        ("a: *b", "deny", "unreadable"),
        ("a: &a [*a]", "deny", "unreadable"),
        ("a: \x01", "deny", "unreadable"),
        ("|\n  networkTopologyDiscovery: []", "deny", "unreadable"),
        ("networkTopologyDiscovery: {source: ufm}", "deny", "unreadable"),
        ("networkTopologyDiscovery: [ufm]", "deny", "unreadable"),
        (sources("enabled: 1"), "deny", "unreadable"),
        (sources("enabled: !!str true"), "deny", "unreadable"),
        (sources("interval: 1d"), "deny", "unreadable"),
        (sources("interval: '600'"), "deny", "unreadable"),
        (sources("interval: 1:30"), "deny", "unreadable"),
        (sources("config: []"), "deny", "unreadable"),
        (sources("source: [ufm]"), "deny", "unreadable"),
        (sources("credentials: {secretRef: login}"), "deny", "unreadable"),
        (sources(f"{UFM}, config: {{endpoint: 8080}}"), "deny", "ufm"),
        (sources(f"{UFM}, config: {{endpoint: ''}}"), "deny", "ufm"),
        (sources(f"{UFM}, config: {{Endpoint: a}}, enabled: y"), "deny", "ufm"),
        (sources(f"{UFM}, credentials: ~"), "deny", "ufm"),
        (sources(f"{UFM}, credentials: {{secretRef: {{name: login}}}}"), "deny", "ufm"),
        (sources("source: label, enabled: on"), "deny", "label-type"),
        (types("{}"), "deny", "label-type"),
        (types("racks"), "deny", "label-type"),
        (types("{a: [rack, kubernetes.io/hostname]}"), "deny", "label-type"),
        (types(f"{{a: [{HOST}]}}"), "deny", "label-type"),
        (types(f"{{a: [{RACK}, {RACK}, {HOST}]}}"), "deny", "label-type"),
        (types(f"{{a: [{{label: rack}}, {HOST}]}}"), "deny", "label-type"),
        (types(f"{{{'é' * 11}: [{RACK}, {HOST}]}}"), "deny", "label-type"),
        (BOMB, "deny", "too-large"),
        ("[" * 200 + "]" * 200, "deny", "too-large"),
        (sources("source: roce, enabled: true"), "warn", "source"),
        (sources(UFM, "source: ufm, enabled: true"), "warn", "source"),
        (sources(f"{UFM}, interval: 1_000"), "warn", "interval"),
        (types(f"{{a: [{HOST}, {RACK}]}}"), "warn", "last-label"),
    ],
    ids=lambda value: repr(value[-40:]),
)
def test_faults(text, severity, rule):
    assert set(found(judge(config_map(text)))) == {
        (severity, f"volcano.discovery-{rule}", "data[volcano-controller.conf]")
    }


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "# nothing\n",
        "networkTopologyDiscovery:\n",
        "NetworkTopologyDiscovery: 1",
        "networkTopologyDiscovery: [~]\n---\nsecond: document",
        sources("source: ufm, Enabled: true, interval: 600", UFM),
        sources(f"{UFM}, interval: 1h30m, unknown: [1]"),
        sources(f"{UFM}, interval: 0, config: {{endpoint: '8080', insecureSkipVerify: maybe}}"),
        f"base: &base {{{UFM}}}\n" + sources("<<: *base, interval: -5m"),
        types(f"{{{'a' * 20}: [{RACK}, {HOST}]}}"),
        types(f"[{{a: [{{NodeLabel: rack}}, {HOST}]}}]", "networktopologytypes"),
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
