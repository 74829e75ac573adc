"""`check` on a repository as people keep one."""

import json
from pathlib import Path

import pytest
import yaml

from tests.cli.shelves import shelf
from webhook.cli.inputs import reading

REPOSITORIES = Path(__file__).parent / "repositories"
HEAD = "apiVersion: example.com/v1\nkind: Shelf\n"
EMPTY, TAKEN = ("deny", "shelf.empty"), ("deny", "shelf.taken")
WRONG_KIND = {"web": ["nodeclass.ref-group-kind"]}


def denials(done):
    results = json.loads(done.stdout)["results"]
    return {each["name"]: [f["rule"] for f in each["findings"] if f["severity"] == "deny"] for each in results}


EXAMPLES = {
    "broken-neighbour": WRONG_KIND,
    "commented-json": {"rack-a": []},
    "flux": {"main": []},
    "kustomize": {"web": []},
    "mixed": WRONG_KIND,
    "namespace": {"web": []},
    "taskfile": {"rack-a": []},
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_repositories(usher, name):
    done = usher("check", str(REPOSITORIES / name), "-o", "json")
    assert denials(done) == EXAMPLES[name]
    assert done.exit_code == int(any(EXAMPLES[name].values()))


def test_the_files_that_only_kubectl_used_to_read():
    documents = [source.document for source in reading.read_paths([REPOSITORIES / "reader"])]
    assert [each["metadata"]["name"] for each in documents] == ["a", "b", "rack-a", "a", "b"]
    assert documents[0]["s"] == "\N{GRINNING FACE}"
    assert documents[2]["spec"]["members"][0]["selector"]["exactMatch"]["name"] == "gpu-a1\n"


PASSED_OVER = {
    "helm action": (HEAD + "metadata:\n  name: {{ .Release.Name }}\n", "template"),
    "helm condition": ("{{- if .Values.on }}\n" + HEAD + "{{- end }}\n", "template"),
    "quotes inside an action": (HEAD + 'metadata:\n  name: "{{ include "name" . }}"\n', "template"),
    "action over several lines": (HEAD + "metadata:\n  name: {{\n    .Name }}\n", "template"),
    "jinja loop": ("{% for a in b %}\n" + HEAD + "{% endfor %}\n", "template"),
    "jinja that parses": (HEAD + 'metadata: {name: b}\nspec: {complaint: "{{ why }}"}\n', "template"),
    "templated name of another kind": ('apiVersion: v1\nkind: Node\nmetadata: {name: "n-{{ i }}"}\n', "template"),
    "ytt": (HEAD + "metadata: {name: b}\nspec:\n  books: #@ data.values.books\n", "template"),
    "terraform": (HEAD + "%{ if on }\nspec: {}\n%{ endif }\n", "template"),
    "terraform condition": (HEAD + "metadata:\n  name: ${on ? a : b}\n", "template"),
    "terraform quotes": (HEAD + 'spec:\n  books: ["${join("\\", \\"", names)}"]\n', "template"),
    "envsubst within braces": (HEAD + "metadata: {name: ${NAME}}\n", "template"),
    "broken file of another kind": ("apiVersion: v1\nkind: Service\nmetadata:\n  name: a\n spec: {}\n", "line 5"),
    "broken ordinary Deployment": ("apiVersion: apps/v1\nkind: Deployment\n\tspec: {}\n", "line 3"),
    "broken namesake of another group": ("apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes: [\n", "line 3"),
    "broken values": ("controller:\n  kind: Deployment\n a: b\n", "line 3"),
    "sops": (HEAD + "metadata: {name: b}\nspec: {complaint: 'ENC[AES256_GCM,data:x]'}\nsops: {}\n", "encrypted"),
    "values": ("controller: {kind: DaemonSet}\n", "no manifest"),
    "playbook": ("- hosts: all\n  vars: {kind: Shelf}\n", "no manifest"),
    "empty": ("", "no manifest"),
    "binary": (bytes(range(256)) * 4, "no manifest"),
    "binary that names a kind": (b"kind: x\n\x00\x01\xff", "line 2"),
}


@pytest.mark.parametrize("name", PASSED_OVER)
def test_what_is_not_a_manifest_is_passed_over_and_the_rest_is_judged(usher, write, name):
    content, reason = PASSED_OVER[name]
    write("repo/other.yaml", content)
    write("repo/shelf.yaml", shelf("a"))
    done = usher("check", "repo", "-o", "json", "--verbose")
    assert (done.exit_code, denials(done)) == (1, {"a": ["shelf.empty"]})
    [line] = [line for line in done.stderr.splitlines() if "other.yaml" in line]
    assert reason in line


NOT_TEMPLATES = {
    "annotation": shelf("a", annotations={"summary": "{{ $labels.node }} is down"}),
    "embedded file": shelf("a", script="#!/bin/sh\necho {{ ds.meta_data.id }}\n#@ not ytt\n"),
    "user data": shelf("a", userData="{{ v1.local_hostname }}"),
    "regular expression": shelf("a", pattern="^a{2}{3}$"),
    "comment": "# {{ .Name }} was filled in by hand\n" + yaml.safe_dump(shelf("a")),
    "beside a kind that holds actions": yaml.safe_dump_all(
        [shelf("a"), {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"a": "{{ .b }}"}}]
    ),
}


@pytest.mark.parametrize("name", NOT_TEMPLATES)
def test_a_manifest_that_only_carries_template_syntax_is_judged(findings, write, name):
    document = NOT_TEMPLATES[name]
    write("repo/a.yaml", document if isinstance(document, str) else yaml.safe_dump(document, default_style="|"))
    assert findings("check", "repo") == {"a": [EMPTY]}


def test_one_note_sums_up_what_was_passed_over(usher, write, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 1000)
    for number in range(30):
        write(f"repo/values-{number}.yaml", "a: 1")
    write("repo/huge.json", " " * 1001)
    Path("repo/gone.yaml").symlink_to("nowhere")
    Path("repo/circle.yaml").symlink_to("circle.yaml")
    write("repo/shelf.yaml", shelf("a", "x"))
    done = usher("check", "repo")
    assert done.exit_code == 0
    assert [line for line in done.stderr.splitlines() if "passed over" in line or "values-" in line] == [
        "note: passed over 33 files (3 unreadable, 30 with no manifest); --verbose lists them"
    ]


BROKEN = {
    "indentation": (HEAD + "metadata:\n  name: b\n spec: {}\n", 5),
    "json": ('{\n"apiVersion": "example.com/v1",\n"kind": "Shelf"\n"spec": {}}', 4),
    "merge conflict": (HEAD + "<<<<<<< HEAD\nspec: {}\n=======\n", 3),
    "template syntax only in a comment and a script": (HEAD + "# {{ a }}\nb: |\n  {{ c }}\n  end\n d: e\n", 7),
    "a placeholder elsewhere": (HEAD + "a: ${A}\nb: 1\nc: 2\n\td: 3\n", 6),
    "a controller's Deployment": ("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n\tname: volcano-controllers\n", 4),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_of_a_judged_kind_is_an_error_after_everything_else(usher, write, name):
    content, line = BROKEN[name]
    write("repo/a.yaml", content)
    write("repo/z.yaml", shelf("z"))
    done = usher("check", "repo", "-o", "json")
    assert (done.exit_code, denials(done)) == (2, {"z": ["shelf.empty"]})
    assert done.stderr.splitlines()[-1].startswith(f"error: repo/a.yaml:{line}: ")


@pytest.mark.parametrize("output", ["json", "sarif", "junit", "github"])
def test_reports_for_programs_show_a_broken_file_too(usher, write, output):
    write("repo/a.yaml", HEAD + "\tspec: {}")
    assert "repo/a.yaml:3" in usher("check", "repo", "-o", output).stdout


@pytest.mark.parametrize("name", ["helm action", "values", "broken file of another kind"])
def test_a_file_that_is_named_must_be_a_manifest(usher, write, name):
    done = usher("check", write("a.yaml", PASSED_OVER[name][0]))
    assert (done.exit_code, done.stdout) == (2, "")


@pytest.mark.parametrize("key", ["apiVersion", "kind"])
def test_a_judged_kind_with_a_misspelt_header_is_pointed_out(usher, write, key):
    write("repo/a.yaml", shelf("a"))
    write("repo/b.yaml", yaml.safe_dump(shelf("b")).replace(key, key.upper()))
    done = usher("check", "repo", "-o", "json")
    assert (done.exit_code, denials(done)) == (1, {"a": ["shelf.empty"]})
    assert f"not judged: repo/b.yaml:1: not a manifest: it has no {key}" in done.stderr


def test_the_objects_of_a_broken_file_are_not_taken_for_deleted(results, write):
    write("base/low.yaml", shelf("low", "x"))
    write("repo/low.yaml", HEAD + "\tspec: {}")
    for folder in ("base", "repo"):
        write(f"{folder}/top.yaml", shelf("top", "w", standsOn="low"))
    assert [(each["name"], each["operation"]) for each in results("check", "repo", "--base", "base")] == [
        ("top", "UPDATE")
    ]


def test_the_repair_of_a_broken_file_passes(usher, write):
    write("base/a.yaml", HEAD + "\tspec: {}")
    write("repo/a.yaml", shelf("a", "x"))
    done = usher("check", "repo", "--base", "base")
    assert done.exit_code == 0
    assert "left out of the base: base/a.yaml:3" in done.stderr


def test_a_broken_file_in_a_folder_of_state_is_an_error(usher, write):
    write("dump/nodes.yaml", "apiVersion: v1\nkind: Node\n\tmetadata: {}")
    assert usher("check", write("a.yaml", shelf("a", "x")), "--state", "dump").exit_code == 2


FILES = ["a.yaml", "old/b.yaml", "apps/old/deep/c.yaml", "apps/older/d.yaml", "apps/e.test.yaml"]
EXCLUDED = {
    "**/old/**": "ade",
    "old": "ade",
    "old/": "ade",
    "apps/old/**": "abde",
    "./apps/old": "abde",
    "repo/apps/*": "ab",
    "*.test.yaml": "abcd",
    "apps/**/*.yaml": "ab",
    "apps/*.yaml": "abcd",
    "ld": "abcde",
}


@pytest.mark.parametrize("glob", EXCLUDED)
@pytest.mark.parametrize("named", [False, True], ids=["folder", "files"])
def test_exclude(findings, write, glob, named):
    files = [write(f"repo/{file}", shelf(Path(file).name[0])) for file in FILES]
    assert "".join(sorted(findings("check", *(files if named else ["repo"]), "--exclude", glob))) == EXCLUDED[glob]


def test_exclude_applies_to_the_base_but_not_to_the_state_or_a_named_folder(results, write):
    for folder in ("old", "new"):
        write(f"{folder}/a.yaml", shelf("a", "x"))
        write(f"{folder}/old/b.yaml", shelf("b", "w"))
    write("new/state.yaml", shelf("c", "x"))
    options = "--exclude", "**/old/**", "--exclude", "state.yaml", "--state", "new/state.yaml"
    [result] = results("check", "new", "--base", "old", *options)
    assert (result["operation"], [each["rule"] for each in result["findings"]]) == ("UPDATE", ["shelf.taken"])


LISTINGS = {
    "patches": {"patches": [{"path": "parts/p.yaml"}, {"patch": "inline\ntext"}]},
    "patches as strings": {"patches": ["parts/p.yaml"]},
    "strategic merge": {"patchesStrategicMerge": ["./parts/../parts/p.yaml", "kind: Inline\n" * 999]},
    "beside an impossible name": {"resources": ["x" * 300], "transformers": ["y" * 300], "patches": ["parts/p.yaml"]},
    "component": {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "patches": ["parts/p.yaml"]},
    "generator": {"configMapGenerator": [{"name": "c", "files": ["key=parts/p.yaml"]}]},
    "transformer": {"transformers": ["transformer.yaml"]},
}


@pytest.mark.parametrize("name", LISTINGS)
@pytest.mark.parametrize("path", ["repo", "repo/prod/parts", "repo/prod/parts/p.yaml"])
def test_a_patch_is_not_a_whole_object(usher, write, name, path):
    write("repo/prod/parts/p.yaml", shelf("a"))
    write("repo/prod/transformer.yaml", {"apiVersion": "builtin", "kind": "PatchTransformer", "path": "parts/p.yaml"})
    write("repo/prod/kustomization.yaml", LISTINGS[name])
    done = usher("check", path)
    assert done.exit_code == 0
    assert "1 kustomize patch" in done.stderr


def test_a_file_that_is_a_patch_here_and_a_resource_there_is_judged(findings, write):
    write("repo/a.yaml", shelf("a"))
    write("repo/Kustomization", {"resources": ["a.yaml"]})
    write("repo/prod/kustomization.yml", {"patches": [{"path": "../a.yaml"}]})
    assert findings("check", "repo") == {"a": [EMPTY]}


def test_without_render_no_program_runs_and_a_note_names_what_was_not_built(usher, write, monkeypatch):
    for program in ("helm", "kustomize", "kubectl"):
        Path(write(f"bin/{program}", "#!/bin/sh\necho > ran\n")).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").absolute()))
    write("repo/chart/Chart.yaml", {"apiVersion": "v2", "name": "app"})
    write("repo/prod/kustomization.yaml", {"resources": []})
    write("repo/r.yaml", {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "r"}})
    [line] = [line for line in usher("check", "repo").stderr.splitlines() if "--render" in line]
    assert all(name in line for name in ("repo/chart/Chart.yaml", "repo/prod/kustomization.yaml", "HelmRelease r"))
    assert not Path("ran").exists()


def test_folders_that_define_the_same_object_are_different_clusters(usher, write):
    write("repo/common/c.yaml", shelf("common", "c"))
    write("repo/clusters/prod/all.yaml", shelf("a", "x"), shelf("only-prod", "w"))
    write("repo/clusters/staging/all.yaml", shelf("a", "w"), shelf("only-staging", "x", "c"))
    done = usher("check", "repo", "-o", "json")
    verdicts = [(each["name"], each["verdict"]) for each in json.loads(done.stdout)["results"]]
    assert verdicts == [
        ("a", "allow"),
        ("only-prod", "allow"),
        ("a", "allow"),
        ("only-staging", "deny"),
        ("common", "deny"),
    ]
    assert "clusters/prod, clusters/staging define the same objects" in done.stderr


def test_folders_of_one_name_are_one_cluster(results, write):
    for cluster, book in (("prod", "x"), ("staging", "w")):
        write(f"repo/apps/{cluster}/a.yaml", shelf("a", book))
        write(f"repo/infra/{cluster}/b.yaml", shelf("b", "x"))
    assert [each["verdict"] for each in results("check", "repo")] == ["deny", "allow", "deny", "allow"]


def test_each_cluster_is_compared_with_its_own_base(results, write):
    for side in ("base", "repo"):
        write(f"{side}/prod/a.yaml", shelf("a"))
        write(f"{side}/staging/a.yaml", shelf("a", "x"))
    write("base/staging/b.yaml", shelf("b", "w"))
    write("repo/prod/b.yaml", shelf("b", "w"))
    judged = [(each["file"], each["operation"], each["verdict"]) for each in results("check", "repo", "--base", "base")]
    assert judged == [
        ("repo/prod/a.yaml", "UPDATE", "warn"),
        ("repo/prod/b.yaml", "CREATE", "allow"),
        ("repo/staging/a.yaml", "UPDATE", "allow"),
        ("base/staging/b.yaml", "DELETE", "allow"),
    ]


def test_moving_a_file_to_another_folder_is_not_a_deletion(results, write):
    write("base/here/a.yaml", shelf("a", "x"))
    write("repo/there/a.yaml", shelf("a", "x"))
    assert [each["operation"] for each in results("check", "repo", "--base", "base")] == ["UPDATE"]


POINTERS = {
    "flux": ("kustomize.toolkit.fluxcd.io/v1", "Kustomization", {"path": "./apps/prod"}),
    "argo": ("argoproj.io/v1alpha1", "Application", {"source": {"path": "apps/prod"}}),
}


@pytest.mark.parametrize("name", POINTERS)
def test_a_note_names_a_deployed_folder_that_was_not_given(usher, write, name):
    version, kind, spec = POINTERS[name]
    pointer = {"apiVersion": version, "kind": kind, "metadata": {"name": "apps"}, "spec": spec}
    write("repo/clusters/prod/kustomization.yaml", pointer)
    write("repo/apps/prod/a.yaml", shelf("a", "x"))
    assert "apps/prod); add those folders" in usher("check", "repo/clusters/prod").stderr
    assert "not judged" not in usher("check", "repo/clusters/prod", "repo/apps").stderr


TRANSFORMER = {"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": {"name": "t"}, "path": "patch.yaml"}


@pytest.mark.parametrize("entry", [yaml.safe_dump(TRANSFORMER), "../transformers"], ids=["inline", "in a folder"])
def test_the_patch_of_a_transformer_is_not_a_whole_object(results, write, entry):
    write("repo/transformers/t.yaml", TRANSFORMER)
    write("repo/prod/kustomization.yaml", {"transformers": [entry]})
    write("repo/prod/patch.yaml", shelf("a"))
    assert results("check", "repo") == []


def test_code_hosts_are_given_the_file_that_a_link_leads_to(usher, write):
    write("repo/real/a.yaml", shelf("a"))
    Path("repo/link").symlink_to("real")
    assert "file=repo/real/a.yaml" in usher("check", "repo", "-o", "github").stdout


def test_an_empty_exclude_leaves_out_nothing(findings, write):
    write("repo/a.yaml", shelf("a"))
    assert findings("check", "repo", "--exclude", "") == {"a": [EMPTY]}
