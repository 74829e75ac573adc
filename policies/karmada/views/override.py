"""The view that OverridePolicy and ClusterOverridePolicy share."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import field

from policies.engine import Object, View
from policies.karmada.views.placement import Affinity
from policies.karmada.views.policy import ResourceSelector


class ImagePredicate(View):
    path: str = ""


class ImageOverrider(View):
    component: str = ""
    operator: str = ""
    value: str = ""
    predicate: ImagePredicate | None = None


class ContainerOverrider(View):
    container_name: str = ""
    operator: str = ""
    value: tuple[str, ...] = ()


class MetadataOverrider(View):
    operator: str = ""
    value: dict[str, str] | None = None


class InnerPatch(View):
    sub_path: str = ""
    operator: str = ""
    value: Any = None


class FieldOverrider(View):
    field_path: str = ""
    json: tuple[InnerPatch, ...] = ()
    yaml: tuple[InnerPatch, ...] = ()


class PlaintextOverrider(View):
    path: str = ""
    operator: str = ""
    value: Any = None


Overrider = ImageOverrider | ContainerOverrider | MetadataOverrider | FieldOverrider | PlaintextOverrider


class Overriders(View):
    image_overrider: tuple[ImageOverrider, ...] = ()
    command_overrider: tuple[ContainerOverrider, ...] = ()
    args_overrider: tuple[ContainerOverrider, ...] = ()
    labels_overrider: tuple[MetadataOverrider, ...] = ()
    annotations_overrider: tuple[MetadataOverrider, ...] = ()
    field_overrider: tuple[FieldOverrider, ...] = ()
    plaintext: tuple[PlaintextOverrider, ...] = ()


class Step(NamedTuple):
    """One overrider of a policy."""

    path: str
    overrider: Overrider
    # The key that a container's or a metadata overrider changes: command, args, labels or annotations.
    key: str = ""


class OverrideRule(View):
    target_cluster: Affinity | None = None
    overriders: Overriders = field(default_factory=Overriders)

    def steps(self, path: str) -> Iterator[Step]:
        """In the order in which Karmada applies them. `path` is the rule's own."""
        overriders = self.overriders
        lists: tuple[tuple[str, tuple[Overrider, ...], str], ...] = (
            ("imageOverrider", overriders.image_overrider, ""),
            ("commandOverrider", overriders.command_overrider, "command"),
            ("argsOverrider", overriders.args_overrider, "args"),
            ("labelsOverrider", overriders.labels_overrider, "labels"),
            ("annotationsOverrider", overriders.annotations_overrider, "annotations"),
            ("fieldOverrider", overriders.field_overrider, ""),
            ("plaintext", overriders.plaintext, ""),
        )
        for name, entries, key in lists:
            for i, overrider in enumerate(entries):
                yield Step(f"{path}.overriders.{name}[{i}]", overrider, key)


class OverrideSpec(OverrideRule):
    """The older form has the fields of one rule directly in `spec`."""

    resource_selectors: tuple[ResourceSelector, ...] = ()
    override_rules: tuple[OverrideRule, ...] = ()

    def rules(self) -> list[tuple[str, OverrideRule]]:
        """Each with its path."""
        if not self.override_rules:
            return [("spec", self)]
        return [(f"spec.overrideRules[{i}]", rule) for i, rule in enumerate(self.override_rules)]

    def affinities(self) -> list[tuple[str, Affinity]]:
        return [(f"{path}.targetCluster", rule.target_cluster) for path, rule in self.rules() if rule.target_cluster]


class OverridePolicy(Object):
    spec: OverrideSpec = field(default_factory=OverrideSpec)
