from policies.karmada.model import images
from policies.karmada.views.override import ImageOverrider
from tests.karmada.build import (
    WEB,
    admit,
    config_map,
    deployment,
    findings,
    fleet,
    judge,
    named,
    override,
    plan,
    table,
)

APP = "/spec/template/spec/containers/0"
POD = {"containers": [{"name": "app", "image": "example.com/app:1", "ports": [{"containerPort": 80}]}]}
STATE = [*fleet(a=1, b=1), deployment(pod=POD)]
RULE = "spec.overrideRules[0].overriders"
FAILS = f"warn override-fails {RULE}.plaintext[0]"
DIGEST = f"sha256:{'ab' * 32}"


def patches(*operations):
    return {"plaintext": [{"operator": operator, "path": path, "value": value} for operator, path, value in operations]}


def patch(operator, path, value="x"):
    return patches((operator, path, value))


def image(component, operator, value="", **more):
    return {"imageOverrider": [{"component": component, "operator": operator, "value": value, **more}]}


def args(container, operator="add"):
    return {"argsOverrider": [{"containerName": container, "operator": operator, "value": ["-v"]}]}


def labels(operator, **values):
    return {"labelsOverrider": [{"operator": operator, "value": values}]}


@table(
    "document, expected",
    {
        "a stored policy has empty overriders beside its rules": (override(args("app"), overriders={}), []),
        "both forms": (override(args("app"), overriders=args("app")), ["deny override-forms spec.overriders"]),
        "args cannot be replaced": (
            override(args("app", "replace")),
            [f"deny overrider {RULE}.argsOverrider[0].operator"],
        ),
        "an unknown component": (override(image("tag", "add")), [f"deny overrider {RULE}.imageOverrider[0].component"]),
        "the older form is not validated upstream": (
            override(overriders=labels("add", site="far east")),
            ["warn overrider spec.overriders.labelsOverrider[0].value[site]"],
        ),
        "a path without its leading slash": (
            override(patch("replace", "spec/replicas")),
            [f"warn override-spelling {RULE}.plaintext[0].path"],
        ),
        "the same path with it": (override(patch("replace", "/spec/replicas")), []),
        "the same namespace again": (override(patch("replace", "/metadata/namespace", "default")), []),
        "a default that is an empty map": (override(patch("add", f"{APP}/resources/limits", {})), []),
        "below that map": (override(patch("add", f"{APP}/resources/limits/cpu")), [FAILS]),
        "its parent is added first": (
            override(patches(("add", f"{APP}/resources/limits", {}), ("add", f"{APP}/resources/limits/cpu", "1"))),
            [],
        ),
        "a default of a port": (override(patch("replace", f"{APP}/ports/0/protocol")), []),
        "a port that is not there": (override(patch("replace", f"{APP}/ports/1/protocol")), [FAILS]),
        "an unescaped slash": (override(patch("add", "/metadata/labels/example.com/site")), [FAILS]),
        "an escaped slash": (override(patch("add", "/metadata/labels/example.com~1site")), []),
        "a rule for no known cluster": (override(({"exclude": ["a", "b"]}, patch("remove", "/spec/x"))), []),
        "a parent that only another cluster gets": (
            override((named("a"), patch("add", "/spec/x", {})), patch("add", "/spec/x/y")),
            ["warn override-fails spec.overrideRules[1].overriders.plaintext[0]"],
        ),
        "a predicate that leads to no string": (
            override(image("Tag", "add", "-x", predicate={"path": APP})),
            [f"warn override-fails {RULE}.imageOverrider[0]"],
        ),
        "a label from an earlier rule": (override(labels("add", site="a"), labels("replace", site="b")), []),
        "an unknown container": (
            override(args("ap")),
            [f"warn override-no-effect {RULE}.argsOverrider[0].containerName"],
        ),
        "a Job that is not there": (
            override(args("app"), selectors=[{"apiVersion": "batch/v1", "kind": "Job", "name": "web"}]),
            ["warn override-no-object spec.resourceSelectors[0]"],
        ),
        "a kind in lower case": (
            override(args("app"), selectors=[WEB | {"kind": "deployment"}]),
            ["warn override-no-object spec.resourceSelectors[0]"],
        ),
    },
)
def test_override_on_a_deployment(document, expected):
    assert findings(judge(document, STATE)) == expected


def test_a_cluster_wide_policy_comes_first():
    parent, child = patch("add", "/spec/x", {}), patch("add", "/spec/x/y")
    kind = "ClusterOverridePolicy"
    assert findings(judge(override(child, name="a"), [*STATE, override(parent, kind=kind, name="z")])) == []
    assert findings(judge(override(child, kind=kind, name="z"), [*STATE, override(parent, name="a")])) == [FAILS]


def test_a_stored_object_has_all_its_defaults():
    stored = deployment(pod=POD, resourceVersion="1")
    assert findings(judge(override(patch("replace", f"{APP}/ports/0/protocol")), [*fleet(a=1), stored])) == [FAILS]


def test_a_failure_inside_a_field_does_not_repeat_its_text():
    settings = config_map() | {"data": {"app.json": "password: hunter2"}}
    inner = {"fieldPath": "/data/app.json", "json": [{"subPath": "/a", "operator": "remove"}]}
    document = override({"fieldOverrider": [inner]}, selectors=[{"apiVersion": "v1", "kind": "ConfigMap"}])
    (finding,) = judge(document, [*STATE, settings]).findings
    assert (finding.rule, "hunter2" in finding.message) == ("karmada.override-fails", False)


@table(
    "sub_path, expected",
    {
        "the empty pointer is the whole document": ("", []),
        "a key that is merged in": ("/production/adapter", []),
        "a key that is not there": ("/production/host", [f"warn override-fails {RULE}.fieldOverrider[0]"]),
    },
)
def test_a_patch_inside_yaml(sub_path, expected):
    settings = config_map() | {"data": {"db.yml": "default: &default {adapter: a}\nproduction: {<<: *default}"}}
    inner = {"fieldPath": "/data/db.yml", "yaml": [{"subPath": sub_path, "operator": "replace", "value": {"a": "b"}}]}
    document = override({"fieldOverrider": [inner]}, selectors=[{"apiVersion": "v1", "kind": "ConfigMap"}])
    assert findings(judge(document, [*STATE, settings])) == expected


def test_the_server_has_no_whole_objects_to_try_a_patch_on():
    decision = admit(override(patch("remove", "/spec/x")), STATE)
    assert (decision.findings, list(dict(decision.unchecked))) == ((), ["karmada.override-fails"])


def test_a_plan_shows_the_override_that_an_edit_breaks():
    (dependent,) = plan(
        [*STATE, override(args("app"))], [deployment(pod={"containers": [{"name": "main"}]})]
    ).dependents
    assert [finding.rule for finding in dependent.new] == ["karmada.override-no-effect"]


@table(
    "before, component, operator, value, after",
    {
        "no registry": ("team/app:1", "Registry", "replace", "r.example", "r.example/team/app:1"),
        "a registry with a port": ("host:5000/app", "Registry", "remove", "", "app"),
        "localhost": ("localhost/app", "Repository", "add", "-arm", "localhost/app-arm"),
        "a tag becomes a digest": ("app:1", "Tag", "replace", DIGEST, f"app@{DIGEST}"),
        "a digest becomes a tag": (f"app@{DIGEST}", "Tag", "replace", "2", "app:2"),
        "an invalid result is ignored": ("app", "Tag", "add", "-arm", "app"),
        "the tag is removed": ("app:1", "Tag", "remove", "", "app"),
    },
)
def test_images(before, component, operator, value, after):
    assert str(images.overridden(images.parse(before), ImageOverrider(component, operator, value))) == after
