"""What one overrider does to an object (`util/overridemanager/`). No function here changes the document it is given."""

import json
from typing import Any

from policies.engine import ObjectId
from policies.engine.views import Document
from policies.karmada.model import images
from policies.karmada.model.templates import WITH_POD_TEMPLATE
from policies.karmada.views.override import (
    ContainerOverrider,
    FieldOverrider,
    ImageOverrider,
    InnerPatch,
    MetadataOverrider,
    Step,
)
from policies.kube.json_patch import OPERATORS, PatchError, patched, value_at


class OverriderError(Exception):
    """The overrider fails for a reason other than a path into the object. No message holds a value of the object."""

    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(reason)
        self.advice = advice


def applied(step: Step, identity: ObjectId, document: Document) -> Document:
    """Raises PatchError or OverriderError where Karmada fails."""
    overrider = step.overrider
    if isinstance(overrider, FieldOverrider):
        return _with_field(overrider, document)
    if overrider.operator not in OPERATORS:
        raise OverriderError("its operator is not valid", "use add, remove or replace")
    if isinstance(overrider, ImageOverrider):
        return _with_images(overrider, identity, document)
    if isinstance(overrider, ContainerOverrider):
        return _with_words(overrider, step.key, identity, document)
    if isinstance(overrider, MetadataOverrider):
        return _with_metadata(overrider, step.key, document)
    result = patched(document, overrider.operator, overrider.path, overrider.value)
    if not isinstance(result, dict):
        raise OverriderError("it replaces the whole object", "write the path of a field")
    return result


def containers_of(identity: ObjectId, document: Document) -> dict[str, Document]:
    """By their paths. Karmada passes over init containers, and over all other kinds, a CronJob too."""
    kind = identity.group, identity.kind
    if kind not in WITH_POD_TEMPLATE and kind != ("", "Pod"):
        return {}
    path = "/spec/template/spec/containers" if kind in WITH_POD_TEMPLATE else "/spec/containers"
    containers = _value_or_none(document, path)
    items = enumerate(containers) if isinstance(containers, list) else ()
    return {f"{path}/{i}": container for i, container in items if isinstance(container, dict)}


def metadata_map(document: Document, key: str) -> Document:
    values = _value_or_none(document, f"/metadata/{key}")
    return values if isinstance(values, dict) else {}


def _value_or_none(document: Document, path: str) -> Any:
    try:
        return value_at(document, path)
    except PatchError:
        return None


def _with_images(overrider: ImageOverrider, identity: ObjectId, document: Document) -> Document:
    if overrider.predicate:
        paths = [overrider.predicate.path]
    else:
        paths = [f"{path}/image" for path in containers_of(identity, document)]
    for path in paths:
        reference = _text_at(document, path)
        image = images.parse(reference)
        if image:
            document = patched(document, "replace", path, str(images.overridden(image, overrider)))
        elif "${" not in reference:
            # A placeholder is filled in before the object is stored.
            raise OverriderError(f"{path} is not a valid image reference", "correct the image")
    return document


def _with_words(overrider: ContainerOverrider, key: str, identity: ObjectId, document: Document) -> Document:
    for path, container in containers_of(identity, document).items():
        if container.get("name") != overrider.container_name:
            continue
        words = container[key] if isinstance(container.get(key), list) else []
        if overrider.operator == "add":
            document = patched(document, "add", f"{path}/{key}", [*words, *overrider.value])
        elif words:
            document = patched(
                document, "add", f"{path}/{key}", [word for word in words if word not in overrider.value]
            )
    return document


def _with_metadata(overrider: MetadataOverrider, key: str, document: Document) -> Document:
    present, given = metadata_map(document, key), overrider.value or {}
    if overrider.operator == "add":
        changed = present | given
    elif overrider.operator == "replace":
        changed = {name: given.get(name, value) for name, value in present.items()}
    else:
        changed = {name: value for name, value in present.items() if name not in given}
    result: Document = patched(document, "add", f"/metadata/{key}", changed)
    return result


def _with_field(overrider: FieldOverrider, document: Document) -> Document:
    path = overrider.field_path
    text = _text_at(document, path)
    text = _with_yaml(overrider.yaml, text, path) if overrider.yaml else _with_json(overrider.json, text, path)
    result: Document = patched(document, "replace", path, text)
    return result


def _with_json(patches: tuple[InnerPatch, ...], text: str, path: str) -> str:
    try:
        inner = json.loads(text)
    except (ValueError, RecursionError):
        raise OverriderError(f"{path} does not hold JSON", "use yaml in place of json") from None
    return json.dumps(_with_patches(patches, inner, path))


def _with_yaml(patches: tuple[InnerPatch, ...], text: str, path: str) -> str:
    import yaml

    from policies.karmada.model.embedded_yaml import TextLoader

    try:
        inner = next(yaml.load_all(text, TextLoader), None)
    except (yaml.YAMLError, RecursionError):
        raise OverriderError(f"{path} does not hold YAML", "correct the field") from None
    return yaml.safe_dump(_with_patches(patches, inner, path))


def _with_patches(patches: tuple[InnerPatch, ...], inner: Any, path: str) -> Any:
    for patch in patches:
        if patch.operator not in OPERATORS:
            raise OverriderError("its operator is not valid", "use add, remove or replace")
        try:
            inner = patched(inner, patch.operator, patch.sub_path, patch.value)
        except PatchError as error:
            raise OverriderError(f"inside {path}, {error}", "correct subPath, or add its parent first") from None
    return inner


def _text_at(document: Document, path: str) -> str:
    text = value_at(document, path)
    if not isinstance(text, str):
        raise OverriderError(f"{path or 'the object'} is not a string", "write the path of a string")
    return text
