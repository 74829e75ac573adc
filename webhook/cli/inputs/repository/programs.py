"""Runs kustomize and helm, and traces what they print back to its files. Only `--render` imports this."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from policies.engine import Kind
from policies.engine.views import Document
from webhook.cli.errors import CommandError
from webhook.cli.inputs.reading import UnreadableError, documents_in, manifests_in
from webhook.cli.inputs.repository.releases import HelmRun

# kustomize fetches remote bases, and a fetch can hang.
_MOST_SECONDS = 300
_LONGEST_ERROR = 600
_ORIGIN = "config.kubernetes.io/origin"
_ORIGIN_FILE = re.compile(r"^(?:path|configuredIn): (.+)$", re.MULTILINE)
_HELM_SOURCE = re.compile(r"^---\n# Source: [^/\n]*/(.*)$", re.MULTILINE)
# Carries a document's template through a post-renderer.
_TEMPLATE = "kube-usher/template"


class BuildError(Exception):
    """The program ran and refused its input."""


class Built(NamedTuple):
    document: Document
    # The file that it was made from, if the program says.
    origin: Path | None


def build_kustomization(folder: Path, *, with_helm: bool) -> list[Built]:
    """kustomize names each object's file only if the outermost kustomization asks, so one is put around the user's."""
    try:
        return build_overlay(folder, [folder], {}, with_helm=with_helm)
    except BuildError:
        # Build the folder by itself, so that the error does not mention the outer kustomization.
        return [Built(document, None) for document in _kustomize(folder, with_helm=with_helm)]


def build_overlay(folder: Path, resources: Sequence[Path], overlay: Document, *, with_helm: bool) -> list[Built]:
    """Builds a kustomization with the fields of `overlay`, as if it lay in `folder`."""
    with TemporaryDirectory() as scratch:
        outer, inner = Path(scratch).resolve(), folder.resolve()
        fields = overlay | {
            "resources": [os.path.relpath(resource.resolve(), outer) for resource in resources],
            "buildMetadata": ["originAnnotations"],
        }
        if isinstance(overlay.get("components"), list):
            fields["components"] = [os.path.relpath(inner / str(each), outer) for each in overlay["components"]]
        _write_kustomization(outer, fields)
        documents = _kustomize(outer, with_helm=with_helm)
    built = []
    for document in documents:
        origin = _pop_annotation(document, _ORIGIN)
        named = None if "repo: " in origin else _ORIGIN_FILE.search(origin)
        file = os.path.normpath(folder / os.path.relpath(outer / named[1], inner)) if named else None
        built.append(Built(document, Path(file) if file else None))
    return built


def build_release(release: HelmRun, default_namespace: str, kinds: Sequence[Kind]) -> list[Built]:
    """Many charts write an object only if the cluster serves its kind, so they are told that it serves `kinds`."""
    served = {name for kind in kinds for name in (kind.api_version(), f"{kind.api_version()}/{kind.name}")}
    with TemporaryDirectory() as scratch:
        arguments = ["--skip-tests", f"--namespace={release.namespace or default_namespace}"]
        arguments += (f"--api-versions={name}" for name in sorted(served))
        arguments += _value_arguments(release, Path(scratch))
        # A path that is absolute can be taken neither for a flag nor for a chart in a remote repository.
        output = _run([_helm(), "template", *arguments, "--", release.name, str(release.chart.absolute())])
        _, *pieces = _HELM_SOURCE.split(output)
        built = [
            Built(document, Path(os.path.normpath(release.chart / template)))
            for template, text in zip(pieces[::2], pieces[1::2], strict=True)
            for document in _manifests(text, template)
        ]
        for renderer in release.post_renderers:
            built = _post_rendered(built, renderer, Path(scratch))
    return built


def _value_arguments(release: HelmRun, scratch: Path) -> Iterator[str]:
    for number, values in enumerate(release.values):
        file = values if isinstance(values, Path) else scratch / f"values-{number}.yaml"
        if not isinstance(values, Path):
            file.write_text(values if isinstance(values, str) else json.dumps(values, ensure_ascii=False), "utf-8")
        yield f"--values={file.absolute()}"
    yield from (f"{flag}={value}" for flag, value in release.flags)
    for number, (path, text) in enumerate(release.secrets.items()):
        file = scratch / f"secret-{number}"
        file.write_text(text, "utf-8")
        yield f"--set-file={path}={file}"


def _post_rendered(built: Sequence[Built], renderer: Document, scratch: Path) -> list[Built]:
    for document, origin in built:
        metadata = document.get("metadata")
        if isinstance(metadata, dict) and isinstance(metadata.get("annotations"), dict | None):
            metadata["annotations"] = (metadata.get("annotations") or {}) | {_TEMPLATE: str(origin or "")}
    items = {"apiVersion": "v1", "kind": "List", "items": [each.document for each in built]}
    (scratch / "rendered.json").write_text(json.dumps(items, ensure_ascii=False), "utf-8")
    steps: Document = {key: renderer[key] for key in ("patches", "images") if key in renderer}
    _write_kustomization(scratch, {"resources": ["rendered.json"], **steps})
    traced = ((document, _pop_annotation(document, _TEMPLATE)) for document in _kustomize(scratch))
    return [Built(document, Path(template) if template else None) for document, template in traced]


def _write_kustomization(folder: Path, fields: Document) -> None:
    (folder / "kustomization.yaml").write_text(json.dumps(fields, ensure_ascii=False), "utf-8")


def _pop_annotation(document: Document, name: str) -> str:
    metadata = document.get("metadata")
    annotations = metadata.get("annotations") if isinstance(metadata, dict) else None
    if not isinstance(annotations, dict) or name not in annotations:
        return ""
    value = annotations.pop(name)
    if not annotations:
        del document["metadata"]["annotations"]
    return str(value)


def _kustomize(folder: Path, *, with_helm: bool = False) -> list[Document]:
    flags = ["--enable-helm", "--helm-command", _helm()] if with_helm else []
    kustomize, kubectl = shutil.which("kustomize"), shutil.which("kubectl")
    if kustomize:
        command = [kustomize, "build"]
    elif kubectl:
        command = [kubectl, "kustomize"]
    else:
        raise CommandError("--render needs kustomize or kubectl to build a kustomization, and neither is on PATH")
    # Flux lets a kustomization read files outside its own folder.
    output = _run([*command, str(folder.absolute()), "--load-restrictor=LoadRestrictionsNone", *flags])
    return _manifests(output, "the output")


def _helm() -> str:
    helm = shutil.which("helm")
    if helm is None:
        raise CommandError("--render needs helm to build a chart, and it is not on PATH")
    return helm


def _manifests(text: str, name: str) -> list[Document]:
    try:
        return [each.document for document in documents_in(name, text) for each in manifests_in(document, True)]
    except UnreadableError as error:
        raise BuildError(f"{name} is {error.reason}") from None


def _run(command: Sequence[str]) -> str:
    program = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MOST_SECONDS,
            encoding="utf-8",
            errors="replace",
        )
    except subprocess.TimeoutExpired:
        raise BuildError(f"{program} did not finish in {_MOST_SECONDS} seconds") from None
    except ValueError as error:
        raise BuildError(f"{program} cannot be given its arguments: {error}") from None
    except OSError as error:
        raise CommandError(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode:
        raise BuildError(f"{program} says: {_complaint(done.stderr) or f'exit status {done.returncode}'}")
    return done.stdout


def _complaint(stderr: str) -> str:
    """The error on one line, without the warnings before it and the advice about the program's own flags."""
    error = re.split(r"(?im)^error: ", stderr, maxsplit=1)[-1].partition("Use --debug flag")[0]
    text = " ".join(error.split())
    return text if len(text) <= _LONGEST_ERROR else f"...{text[-_LONGEST_ERROR:]}"
