"""The folders that a Flux Kustomization or an Argo CD Application applies, and what it changes in them."""

from typing import NamedTuple

from policies.engine.views import Document, mapping_at
from webhook.cli.inputs.repository.releases import ARGO_APPLICATION, group_and_kind

# The deployer's field for each field of a kustomization. These follow kustomize-controller's
# api/v1/kustomization_types.go, and `ApplicationSourceKustomize` in Argo CD's pkg/apis/application/v1alpha1/types.go.
_SAME_IN_BOTH = {name: name for name in ("patches", "components", "namePrefix", "nameSuffix")}
_FLUX_FIELDS = _SAME_IN_BOTH | {"namespace": "targetNamespace", "images": "images"}
_ARGO_FIELDS = _SAME_IN_BOTH | {"namespace": "namespace"}


class DeployedFolder(NamedTuple):
    # From the root of a repository.
    path: str
    # The fields of a kustomization that the deployer lays over the folder.
    overlay: Document


def deployed_folders(manifest: Document) -> list[DeployedFolder]:
    type_ = group_and_kind(manifest)
    spec = mapping_at(manifest, "spec")
    if type_ == ("kustomize.toolkit.fluxcd.io", "Kustomization"):
        return [DeployedFolder(str(spec.get("path") or "."), _overlay(spec, _FLUX_FIELDS))]
    if type_ != ARGO_APPLICATION:
        return []
    several = spec.get("sources")
    sources = map(mapping_at, several if several and isinstance(several, list) else [spec.get("source")])
    return [
        DeployedFolder(str(source["path"]), _overlay(mapping_at(source, "kustomize"), _ARGO_FIELDS))
        for source in sources
        if source.get("path")
    ]


def _overlay(options: Document, fields: dict[str, str]) -> Document:
    """The values are not validated here, because kustomize reports a wrong one."""
    return {field: options[option] for field, option in fields.items() if options.get(option)}
