"""Widgets, and the one finding that each gets, if any. The live suite asks the API server for its verdicts."""

from pathlib import Path
from typing import NamedTuple

WIDGETS = Path(__file__).parent / "widgets.yaml"


def widget(**spec):
    return {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "one"}, "spec": spec}


class Case(NamedTuple):
    object: dict
    rule: str = ""
    field: str = ""
    old: dict | None = None


def _format_cases(**samples):
    for name, (valid, invalid) in samples.items():
        name = name.replace("_", "-")
        for text in valid:
            yield f"{name} {text!r}", Case(widget(formats={name: text}))
        for text in invalid:
            yield f"no {name} {text!r}", Case(widget(formats={name: text}), "value", f"spec.formats.{name}")


def _port(name, number=1, **fields):
    return {"name": name, "number": number, **fields}


def _escaped(size):
    return widget(escaped={"namespace": "a", "max-size": size, "a.b/c__d": 1})


def _window(end, **fields):
    return widget(window={"start": "2030-01-01T12:00:00Z", "end": end, **fields})


_POD = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"any": 1}}

CASES = {
    "empty": Case(widget()),
    "version not served": Case(widget() | {"apiVersion": "example.com/v1alpha1"}, "version", "apiVersion"),
    "version unknown": Case(widget() | {"apiVersion": "example.com/v2"}, "version", "apiVersion"),
    "unknown field": Case(widget(replicsa=1), "unknown-field", "spec.replicsa"),
    "unknown null": Case(widget(other=None), "unknown-field", "spec.other"),
    "unknown at the root": Case(widget() | {"data": {}}, "unknown-field", "data"),
    "unknown in metadata": Case(widget() | {"metadata": {"name": "a", "label": {}}}, "unknown-field", "metadata.label"),
    "misspelled, so missing": Case(widget(ports=[{"nmae": "a"}]), "unknown-field", "spec.ports[0].nmae"),
    "misspelled, so a rule fails": Case(widget(owner={"teem": "a"}), "unknown-field", "spec.owner.teem"),
    "preserved": Case(widget(free={"any": {"thing": None}})),
    "closed again": Case(widget(free={"closed": {"other": 1}}), "unknown-field", "spec.free.closed.other"),
    "embedded": Case(widget(template=_POD)),
    "embedded without kind": Case(widget(template={"apiVersion": "v1"}), "required", "spec.template.kind"),
    "embedded metadata": Case(
        widget(template=_POD | {"metadata": {"nam": "a"}}), "unknown-field", "spec.template.metadata.nam"
    ),
    "status is dropped": Case(widget() | {"status": {"ready": "no"}}),
    "wrong type": Case(widget(replicas="2"), "type", "spec.replicas"),
    "wrong type, so a rule errs": Case(widget(replicas="2", least=1), "type", "spec.replicas"),
    "a boolean is not an integer": Case(widget(least=True), "type", "spec.least"),
    "a whole float is an integer": Case(widget(small=2.0)),
    "a fraction is not": Case(widget(replicas=2.5), "type", "spec.replicas"),
    "past 64 bits": Case(widget(small=2**64), "type", "spec.small"),
    "past 32 bits": Case(widget(small=2**31)),
    "null is pruned": Case(widget(mode=None, limits={"a": None})),
    "null takes the default": Case(widget(replicas=None, least=2), "validation", "spec.least"),
    "nullable": Case(widget(note=None)),
    "null item": Case(widget(zones=[None]), "type", "spec.zones[0]"),
    "maximum": Case(widget(replicas=11), "value", "spec.replicas"),
    "exclusive minimum": Case(widget(ratio=0), "value", "spec.ratio"),
    "multiple": Case(widget(ratio=0.3)),
    "no multiple": Case(widget(ratio=0.35), "value", "spec.ratio"),
    "a number is a double": Case(widget(weight=2)),
    "enum and pattern": Case(widget(mode="fast"), "value", "spec.mode"),
    "a class of Go": Case(widget(word="été")),
    "no newline before the end": Case(widget(word="a\n"), "value", "spec.word"),
    "too long": Case(widget(word="four"), "value", "spec.word"),
    "unanchored": Case(widget(digits="a1")),
    "digits are ASCII": Case(widget(digits="\N{ARABIC-INDIC DIGIT ONE}"), "value", "spec.digits"),
    "int": Case(widget(port=80)),
    "or string": Case(widget(port="http")),
    "int that fails its rule": Case(widget(port=0), "validation", "spec.port"),
    "neither int nor string": Case(widget(port=True), "type", "spec.port"),
    "too many items": Case(widget(zones=list("abcd")), "value", "spec.zones"),
    "too many keys": Case(widget(limits=dict.fromkeys("abc", 1)), "value", "spec.limits"),
    "value of a map": Case(widget(limits={"a.b": "1"}), "type", "spec.limits[a.b]"),
    "one of": Case(widget(source={"path": "a"})),
    "two of": Case(widget(source={"path": "a", "url": "b"}), "value", "spec.source"),
    "required": Case(widget(ports=[{"number": 1}]), "required", "spec.ports[0].name"),
    "set": Case(widget(zones=list("aba")), "duplicate", "spec.zones[2]"),
    "map list": Case(widget(ports=[_port("a"), _port("a", protocol="UDP")])),
    "same key by default": Case(widget(ports=[_port("a"), _port("a", protocol="TCP")]), "duplicate", "spec.ports[1]"),
    "rule at the root": Case(widget() | {"metadata": {"name": "a" * 21}}, "validation", ""),
    "generated name": Case(widget() | {"metadata": {"generateName": "a" * 15}}),
    "long generated name": Case(widget() | {"metadata": {"generateName": "a" * 16}}, "validation", ""),
    "rule sees the default": Case(widget(least=1)),
    "rule fails": Case(widget(owner={}), "validation", "spec.owner"),
    "rule errs": Case(widget(strict={}), "validation", "spec.strict"),
    "rule reads past the end": Case(widget(pair="a"), "validation", "spec.pair"),
    "rule reads no integer": Case(widget(pair="a b"), "validation", "spec.pair"),
    "rule divides by zero": Case(widget(pair="a 0"), "validation", "spec.pair"),
    "rule reads a pair": Case(widget(pair="a 1")),
    "an address": Case(widget(address="fd00::1")),
    "a URL": Case(widget(address="https://example.com")),
    "neither address nor URL": Case(widget(address="10.0.0.256"), "validation", "spec.address"),
    "escaped names": Case(_escaped(1)),
    "escaped field path": Case(_escaped(2), "validation", "spec.escaped.a.b/c__d"),
    "times are not compared as text": Case(_window("2030-01-01T11:00:00-02:00", pauses=["60m"])),
    "time too early": Case(_window("2030-01-01T13:00:00+02:00"), "validation", "spec.window"),
    "duration too long": Case(_window("2031-01-01T00:00:00Z", pauses=["61m"]), "validation", "spec.window"),
    "bytes": Case(widget(formats={"byte": "YWJj"}), "validation", "spec.formats.byte"),
    "immutable": Case(widget(zones=["b"]), "transition", "spec.zones", widget(zones=["a"])),
    "a set has no order": Case(widget(zones=["b", "a"]), old=widget(zones=["a", "b"])),
    "newly set": Case(widget(zones=["b"]), old=widget()),
    "items pair by key": Case(
        widget(ports=[_port("b", 9), _port("a", 1)]), old=widget(ports=[_port("a", 1), _port("b", 9)])
    ),
    "a paired item shrinks": Case(
        widget(ports=[_port("b", 1), _port("a", 1)]),
        "transition",
        "spec.ports[1].number",
        widget(ports=[_port("a", 2)]),
    ),
    "a transition is never forgiven": Case(
        widget(limits={"a": 1}), "transition", "spec.limits[a]", widget(limits={"a": 1})
    ),
    "optional old, on create": Case(widget(phase="Done"), "transition", "spec.phase"),
    "optional old, present": Case(widget(phase="Done"), old=widget(phase="New")),
    **dict(
        _format_cases(
            byte=(["YQ==", "YWI="], ["YQ", "a b=", ""]),
            cidr=(["10.0.0.1/8", "fd00::/64", "010.0.0.0/8"], ["10.0.0.0", "10.0.0.0/33"]),
            date=(["2028-02-29"], ["2030-02-29", "2030-1-1"]),
            date_time=(
                ["2030-01-31t18:00:00.5z", "2030-01-31T18:00:00+01:00"],
                ["2030-01-31", "2030-01-31T18:00:00", "2030-01-31T24:00:00Z"],
            ),
            duration=(["1h30m", "3d", "2 weeks", "0"], ["1", "1y", "soon"]),
            email=(["a@example.com", "A <a@example.com>"], ["a", "@example.com"]),
            hexcolor=(["#fff", "FF8800"], ["#ffff"]),
            hostname=(["a", "a-b.example.com", "bücher.example"], ["", "-a", "a..b", "a_b", "a" * 64]),
            ipv4=(["10.0.0.1", "010.0.0.1"], ["10.0.0", "10.0.0.256", "::1"]),
            ipv6=(["::1", "::ffff:10.0.0.1"], ["10.0.0.1", "fe80::1%eth0"]),
            mac=(["00:00:5e:00:53:01", "00-00-5E-00-53-01", "0000.5e00.5301"], ["00:00:5e:00:53"]),
            rgbcolor=(["rgb(0, 128, 255)"], ["rgb(0,0,256)"]),
            uri=(["https://example.com/a?b", "/path", "mailto:a"], ["example.com", ""]),
            uuid=(["123e4567-e89b-12d3-a456-426614174000", "123E4567E89B12D3A456426614174000"], ["123e4567"]),
            uuid4=(["123e4567-e89b-42d3-a456-426614174000"], ["123e4567-e89b-12d3-a456-426614174000"]),
            made_up=(["anything"], []),
        )
    ),
}

# Updates that mend one of two faults, and whether the API server refuses them all the same.
REPAIRS = {
    "beside a wrong value": (widget(replicas=11, mode="Slow"), widget(replicas=11, mode="Fast"), False),
    "beside a failing rule": (widget(owner={}, mode="Slow"), widget(owner={}, mode="Fast"), False),
    "beside a wrong type": (widget(word=1, mode="Slow"), widget(word=1, mode="Fast"), False),
    "beside a rule that a wrong type hid": (widget(owner={}, word=1), widget(owner={}, word="a"), False),
    "beside a repeated item": (widget(zones=["a", "a"], mode="Slow"), widget(zones=["a", "a"]), False),
    "under a failing rule": (widget(least=5, mode="Slow"), widget(least=5, mode="Fast"), True),
    "beside a missing field": (widget(ports=[{"number": "1"}]), widget(ports=[{"number": 1}]), True),
}
