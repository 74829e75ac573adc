"""The objects that a workload refers to (`resourceinterpreter/default/native/dependencies.go`)."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from policies.karmada.views.template import Reference, TemplateContainer, TemplatePodSpec, Volume

DEPENDENCY_KINDS = ("ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim")


class Dependency(NamedTuple):
    """An object of the core group, in the workload's namespace."""

    kind: str
    name: str
    # The workload starts without it.
    optional: bool = False


def dependencies_of(pod: TemplatePodSpec, claim_templates: Collection[str] = ()) -> tuple[Dependency, ...]:
    """`claim_templates` are a StatefulSet's, whose claims each member makes for itself."""
    found = [Dependency("Secret", secret.name) for secret in pod.image_pull_secrets]
    if pod.service_account_name != "default":
        found.append(Dependency("ServiceAccount", pod.service_account_name))
    for volume in pod.volumes:
        found += _mounted(volume, claim_templates)
    for container in (*pod.containers, *pod.init_containers):
        found += _in_environment(container)
    return distinct(found)


def distinct(found: Iterable[Dependency]) -> tuple[Dependency, ...]:
    """A dependency is optional only if every reference to it is."""
    optional: dict[tuple[str, str], bool] = {}
    for each in found:
        if each.name:
            optional[each.kind, each.name] = each.optional and optional.get((each.kind, each.name), True)
    return tuple(Dependency(kind, name, is_optional) for (kind, name), is_optional in sorted(optional.items()))


def _mounted(volume: Volume, claim_templates: Collection[str]) -> Iterator[Dependency]:
    yield from _referenced(volume.config_map, None)
    if secret := volume.secret or volume.azure_file:
        yield Dependency("Secret", secret.secret_name, secret.optional)
    if volume.csi:
        yield from _referenced(None, volume.csi.node_publish_secret_ref)
    drivers = volume.cephfs, volume.cinder, volume.flex_volume, volume.iscsi, volume.rbd, volume.scale_io
    for driver in filter(None, (*drivers, volume.storageos)):
        yield from _referenced(None, driver.secret_ref)
    for source in volume.projected.sources if volume.projected else ():
        yield from _referenced(source.config_map, source.secret)
    claim = volume.persistent_volume_claim
    if claim and claim.claim_name not in claim_templates and volume.name not in claim_templates:
        yield Dependency("PersistentVolumeClaim", claim.claim_name)


def _in_environment(container: TemplateContainer) -> Iterator[Dependency]:
    for variable in container.env:
        if variable.value_from:
            yield from _referenced(variable.value_from.config_map_key_ref, variable.value_from.secret_key_ref)
    for source in container.env_from:
        yield from _referenced(source.config_map_ref, source.secret_ref)


def _referenced(config_map: Reference | None, secret: Reference | None) -> Iterator[Dependency]:
    if config_map:
        yield Dependency("ConfigMap", config_map.name, config_map.optional)
    if secret:
        yield Dependency("Secret", secret.name, secret.optional)
