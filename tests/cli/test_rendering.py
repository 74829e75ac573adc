"""`--render`, with the real kustomize, kubectl and helm."""

import base64
import json
import os
from pathlib import Path

import pytest

from sandbox import tools
from tests.cli.shelves import shelf
from webhook.cli.inputs.repository.programs import build_kustomization

TEMPLATE = """\
{{- if and .Values.enabled (.Capabilities.APIVersions.Has "example.com/v1/Shelf") }}
# A shelf.
apiVersion: example.com/v1
kind: Shelf
metadata:
  name: {{ .Release.Name }}-shelf
  namespace: {{ .Release.Namespace }}
spec:
  wood: {{ .Values.wood | quote }}
  books:
    {{- toYaml .Values.books | nindent 4 }}
{{- end }}
"""


@pytest.fixture
def on_path(tmp_path_factory, monkeypatch):
    """Makes these programs the only ones on PATH."""

    def provide(*names):
        folder = tmp_path_factory.mktemp("bin")
        try:
            for name, program in zip(names, tools.require(*names), strict=True):
                (folder / name).symlink_to(program)
        except tools.MissingToolsError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.setenv("KUBECONFIG", str(folder / "none"))

    return provide


@pytest.fixture
def chart(write, on_path):
    def chart(folder="repo/charts/app"):
        on_path("helm", "kustomize")
        write(f"{folder}/Chart.yaml", {"apiVersion": "v2", "name": "app", "version": "1.0.0"})
        write(f"{folder}/values.yaml", {"enabled": True, "wood": "default", "books": []})
        write(f"{folder}/templates/shelf.yaml", TEMPLATE)

    return chart


@pytest.fixture
def built(results):
    """The namespace, name and wood of each shelf."""
    return lambda *arguments: [
        (each["namespace"], each["name"], each["facts"]["wood"]) for each in results("check", "--render", *arguments)
    ]


def overlay(write, folder, **spec):
    write(f"{folder}/patch.yaml", shelf("a") | {"spec": spec})
    write(f"{folder}/kustomization.yaml", {"resources": ["../base"], "patches": [{"path": "patch.yaml"}]})


def base(write, root="repo"):
    write(f"{root}/base/kustomization.yaml", {"resources": ["shelves.yaml"]})
    write(f"{root}/base/shelves.yaml", shelf("other", "o"), shelf("a"))


@pytest.mark.parametrize("program", ["kustomize", "kubectl"])
def test_overlays_are_built_and_findings_point_at_the_source(usher, write, on_path, program):
    on_path(program)
    base(write)
    overlay(write, "repo/prod", books=["x"])
    overlay(write, "repo/staging", wood="ash")
    done = usher("check", "repo", "--render")
    assert done.stdout.splitlines() == [
        "repo/base/shelves.yaml:14: deny Shelf default/a [shelf.empty] (built by repo/staging/kustomization.yaml)",
        "    spec.books: add a book",
        "",
        "4 objects judged: 1 denied, 3 clean",
    ]


def test_what_no_kustomization_builds_is_read_as_it_is_or_passed_over(usher, built, write, on_path):
    on_path("kustomize")
    write("repo/app/kustomization.yaml", {"namespace": "shop", "namePrefix": "p-", "resources": ["a.yaml"]})
    write("repo/app/a.yaml", shelf("a", "x"))
    write("repo/app/draft.yaml", shelf("draft"))
    write("repo/plain/b.yaml", shelf("b", "w"))
    assert built("repo") == [("default", "b", "oak"), ("shop", "p-a", "oak")]
    assert built("repo/app/kustomization.yaml") == [("shop", "p-a", "oak")]
    assert "repo/app/draft.yaml: the kustomization beside it" in usher("check", "repo", "--render", "-v").stderr


def test_tracing_leaves_nothing_on_the_objects(write, on_path):
    on_path("kustomize")
    base(write)
    assert [each.document for each in build_kustomization(Path("repo/base"), with_helm=False)] == [
        shelf("a"),
        shelf("other", "o"),
    ]


def test_a_failed_build_is_an_error_after_the_rest_and_deletes_nothing(usher, write, on_path):
    on_path("kustomize")
    for side in ("base", "repo"):
        write(f"{side}/app/kustomization.yaml", {"resources": ["a.yaml"]})
        write(f"{side}/b.yaml", shelf("b", "w"))
    write("base/app/a.yaml", shelf("a", "x"))
    done = usher("check", "repo", "--base", "base", "--render")
    assert (done.exit_code, done.stdout) == (2, "1 object judged: 1 clean\n")
    assert "error: cannot build repo/app/kustomization.yaml: kustomize says: " in done.stderr
    assert "a.yaml" in done.stderr.partition("says")[2]


@pytest.mark.parametrize(
    ("file", "program"),
    [
        pytest.param("kustomization.yaml", "kustomize or kubectl", id="kustomize"),
        pytest.param("Chart.yaml", "helm", id="helm"),
    ],
)
def test_a_missing_program_is_named(usher, write, on_path, file, program):
    on_path()
    write(f"repo/{file}", {"name": "app"})
    done = usher("check", "repo", "--render")
    assert (done.exit_code, done.stdout) == (2, "")
    assert f"error: --render needs {program} " in done.stderr


def test_a_chart_alone_is_built_with_its_defaults(usher, built, chart):
    chart()
    first = usher("check", "repo", "--render").stdout.splitlines()[0]
    assert first.startswith("repo/charts/app/templates/shelf.yaml:10: deny Shelf default/app-shelf [shelf.empty]")
    assert built("repo", "-n", "shop") == [("shop", "app-shelf", "default")]


def test_the_namespace_that_helm_was_given_is_still_only_assumed(usher, write, chart):
    chart()
    config = write("usher.yaml", {"exceptions": [{"rules": ["*"], "namespaces": ["shop"], "reason": "new"}]})
    assert usher("check", "repo", "--render", "--config", config).exit_code == 0
    assert usher("check", "repo", "--render", "--config", config, "-n", "default").exit_code == 1


def test_a_broken_template_is_an_error_in_helms_words(usher, write, chart):
    chart()
    write("repo/charts/app/templates/more.yaml", '{{ required "set the region" .Values.region }}')
    done = usher("check", "repo", "--render")
    assert done.exit_code == 2
    assert "cannot build repo/charts/app/Chart.yaml: helm says: " in done.stderr
    assert "set the region" in done.stderr


def test_subcharts_and_libraries_are_not_built_alone(built, write, chart):
    chart("repo/parent/charts/app")
    write("repo/parent/Chart.yaml", {"apiVersion": "v2", "name": "parent", "version": "1.0.0"})
    write("repo/parent/values.yaml", {"app": {"wood": "teak"}})
    write("repo/lib/Chart.yaml", {"apiVersion": "v2", "name": "lib", "version": "1.0.0", "type": "library"})
    assert built("repo") == [("default", "parent-shelf", "teak")]


def helm_release(source="GitRepository", chart="./charts/app", **spec):
    spec = {"chart": {"spec": {"chart": chart, "sourceRef": {"kind": source, "name": "main"}}}, **spec}
    metadata = {"name": "web", "namespace": "flux"}
    return {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": metadata, "spec": spec}


def application(*sources, name="web"):
    spec = {"source": sources[0]} if len(sources) == 1 else {"sources": list(sources)}
    spec["destination"] = {"namespace": "shop"}
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}, "spec": spec}


def holder(kind, **data):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": "more", "namespace": "flux"}, "data": data}


FROM_MAP = {"kind": "ConfigMap", "name": "more"}
FROM_SECRET = {"kind": "Secret", "name": "more", "valuesKey": "wood", "targetPath": "wood"}
ASH = {"wood": "ash"}
PATCH = {"target": {"kind": "Shelf"}, "patch": '[{"op": "add", "path": "/spec/wood", "value": "fir"}]'}
RELEASES = {
    "flux values": (helm_release(values=ASH), ("flux", "web-shelf", "ash")),
    "flux target namespace": (helm_release(targetNamespace="shop"), ("shop", "shop-web-shelf", "default")),
    "flux values from": (helm_release(valuesFrom=[FROM_MAP], releaseName="r"), ("flux", "r-shelf", "elm")),
    "flux values win": (helm_release(valuesFrom=[FROM_MAP], values=ASH), ("flux", "web-shelf", "ash")),
    "flux target path wins": (helm_release(valuesFrom=[FROM_SECRET], values=ASH), ("flux", "web-shelf", "yew")),
    "flux optional values": (
        helm_release(valuesFrom=[FROM_MAP | {"name": "absent", "optional": True}]),
        ("flux", "web-shelf", "default"),
    ),
    "flux post-renderer": (
        helm_release(postRenderers=[{"kustomize": {"patches": [PATCH]}}]),
        ("flux", "web-shelf", "fir"),
    ),
    "argo path": (application({"path": "charts/app"}), ("shop", "web-shelf", "default")),
    "argo text": (application({"path": "charts/app", "helm": {"values": "wood: ash"}}), ("shop", "web-shelf", "ash")),
    "argo object": (
        application({"path": "charts/app", "helm": {"values": "wood: elm", "valuesObject": ASH, "releaseName": "r"}}),
        ("shop", "r-shelf", "ash"),
    ),
    "argo parameter": (
        application(
            {"path": "charts/app", "helm": {"valuesObject": ASH, "parameters": [{"name": "wood", "value": "a,b"}]}}
        ),
        ("shop", "web-shelf", "a,b"),
    ),
    "argo file": (
        application({"path": "charts/app", "helm": {"valueFiles": ["../../envs/prod.yaml"]}}),
        ("shop", "web-shelf", "pine"),
    ),
    "argo second source": (
        application({"path": "charts/app", "helm": {"valueFiles": ["$values/envs/prod.yaml"]}}, {"ref": "values"}),
        ("shop", "web-shelf", "pine"),
    ),
}


@pytest.mark.parametrize("name", RELEASES)
def test_a_release_is_built_with_its_values_and_its_chart_not_alone(built, write, chart, name):
    chart()
    release, expected = RELEASES[name]
    holders = (
        holder("ConfigMap", **{"values.yaml": "wood: elm"}),
        holder("Secret", wood=base64.b64encode(b"yew").decode()),
    )
    write("repo/clusters/prod/release.yaml", release, *holders)
    write("repo/envs/prod.yaml", {"wood": "pine"})
    assert built("repo") == [expected]


@pytest.mark.parametrize(
    "release",
    [
        pytest.param(helm_release("HelmRepository", "app", values=ASH), id="flux"),
        pytest.param(application({"chart": "app", "helm": {"valuesObject": ASH}}), id="argo"),
    ],
)
def test_a_remote_chart_needs_a_local_copy(usher, built, write, chart, release):
    chart("vendor/copy")
    write("repo/release.yaml", release)
    done = usher("check", "repo", "--render")
    assert done.exit_code == 0
    assert "web (repo/release.yaml); give a local copy of each chart with --chart NAME=PATH" in done.stderr
    assert [each[2] for each in built("repo", "--chart", "app=vendor/copy")] == ["ash"]


@pytest.mark.parametrize(
    "others",
    [pytest.param([], id="absent"), pytest.param([holder("Secret", wood="ENC[...]") | {"sops": {}}], id="encrypted")],
)
def test_neither_a_release_without_its_values_nor_its_bare_chart_is_judged(usher, write, chart, others):
    chart()
    write("repo/release.yaml", helm_release(valuesFrom=[FROM_SECRET]), *others)
    done = usher("check", "repo", "--render", "-o", "json")
    assert (done.exit_code, json.loads(done.stdout)["results"]) == (0, [])
    assert 'Secret "more"' in done.stderr


def test_a_release_gets_the_patches_of_its_overlay(built, write, chart):
    chart()
    write("repo/base/release.yaml", helm_release(values=ASH))
    write("repo/base/kustomization.yaml", {"resources": ["release.yaml"]})
    for wood in ("elm", "fir"):
        write(f"repo/{wood}/patch.yaml", helm_release(values={"wood": wood}))
        write(f"repo/{wood}/kustomization.yaml", {"resources": ["../base"], "patches": [{"path": "patch.yaml"}]})
    assert [each[2] for each in built("repo")] == ["elm", "fir"]


def test_an_application_may_build_applications_and_itself(built, write, chart):
    chart()
    root = application({"path": "charts/apps"}, name="root")
    write("repo/charts/apps/Chart.yaml", {"apiVersion": "v2", "name": "apps", "version": "1.0.0"})
    write(
        "repo/charts/apps/templates/all.yaml", root, application({"path": "charts/app", "helm": {"valuesObject": ASH}})
    )
    assert built("repo") == [("shop", "web-shelf", "ash")]


def test_a_change_of_values_is_judged_against_the_base_as_built(usher, write, chart):
    for side, values in (("base", {"books": ["x"]}), ("repo", {"enabled": False})):
        chart(f"{side}/charts/app")
        write(f"{side}/release.yaml", helm_release(values=values))
    assert "1 deleted (Shelf flux/web-shelf)" in usher("check", "repo", "--base", "base", "--render").stdout


def test_moving_to_a_chart_that_cannot_be_built_here_is_not_a_deletion(results, write, chart):
    chart("base/charts/app")
    write("base/release.yaml", helm_release())
    write("repo/release.yaml", helm_release("HelmRepository", "app"))
    assert results("check", "repo", "--base", "base", "--render") == []


def wood_patch(wood):
    operations = [{"op": "add", "path": "/spec/wood", "value": wood}]
    return [{"target": {"kind": "Shelf", "name": "a"}, "patch": json.dumps(operations)}]


def flux_kustomization(name, path, **spec):
    head = {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": name}}
    return head | {"spec": {"path": path, **spec}}


@pytest.mark.parametrize("has_kustomization", [True, False], ids=["a kustomization", "a plain folder"])
def test_a_flux_kustomization_patches_its_folder(built, write, on_path, has_kustomization):
    on_path("kustomize")
    write("repo/apps/a.yaml", shelf("a", "x", wood="unpatched"))
    if has_kustomization:
        write("repo/apps/kustomization.yaml", {"resources": ["a.yaml"]})
    for cluster in ("prod", "staging"):
        deployer = flux_kustomization("apps", "./apps", patches=wood_patch(cluster), targetNamespace="shop")
        write(f"repo/clusters/{cluster}/apps.yaml", deployer)
    assert built("repo") == [("shop", "a", "prod"), ("shop", "a", "staging")]


def test_a_folder_that_one_cluster_applies_unpatched_is_judged_so_too(built, write, on_path):
    on_path("kustomize")
    write("repo/apps/a.yaml", shelf("a", "x", namespace="shop", wood="unpatched"))
    write("repo/clusters/prod/apps.yaml", flux_kustomization("apps", "./apps", patches=wood_patch("prod")))
    write("repo/clusters/staging/apps.yaml", flux_kustomization("apps", "./apps"))
    assert sorted(wood for _, _, wood in built("repo")) == ["prod", "unpatched"]


def test_an_application_adds_its_components(built, write, on_path):
    on_path("kustomize")
    write("repo/apps/a.yaml", shelf("a", "x", namespace="shop"))
    write("repo/apps/kustomization.yaml", {"resources": ["a.yaml"]})
    component = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "patches": wood_patch("teak")}
    write("repo/teak/kustomization.yaml", component)
    source = {"path": "apps", "kustomize": {"components": ["../teak"]}}
    write(
        "repo/argo/app.yaml", {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "spec": {"source": source}}
    )
    assert built("repo") == [("shop", "a", "teak")]


def test_a_subchart_that_is_given_alone_is_built(built, chart):
    chart("repo/app")
    chart("repo/app/charts/sub")
    assert built("repo/app/charts/sub") == [("default", "app-shelf", "default")]
