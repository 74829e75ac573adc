"""What users add to the built-in families: other packages' families, their own CEL policies, and CRD schemas."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from policies.builtin import FAMILIES
from policies.engine import Engine, Family
from policies.engine.family import POLICY_FAMILY, SCHEMA_FAMILY
from policies.engine.text import quoted
from webhook.cli.errors import CommandError
from webhook.cli.inputs.reading import Source, read_paths

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from policies.custom.crds import Crds

ENTRY_POINT_GROUP = "usher.families"
# The prefixes of the engine's own rules, of `--policy` and of `--crds`.
_RESERVED_NAMES = ("object", POLICY_FAMILY, SCHEMA_FAMILY)


def plugin_families() -> list[Family]:
    """The families that installed packages offer, ordered by the names of their entry points."""
    if not _may_have_plugins():
        return []
    from importlib.metadata import entry_points

    owners = dict.fromkeys((*_RESERVED_NAMES, *(family.name for family in FAMILIES)), "usher itself")
    families = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: (entry.name, entry.value)):
        plugin = f"the plugin {entry.name} ({entry.value})"
        family = _load_plugin(entry, plugin)
        if family.name in owners:
            raise CommandError(f"{plugin}: the family name {quoted(family.name)} is taken by {owners[family.name]}")
        owners[family.name] = plugin
        families.append(family)
    return families


def policy_families(paths: Sequence[Path]) -> list[Family]:
    """The family of the ValidatingAdmissionPolicies in these files and folders."""
    if not paths:
        return []
    if not _has_cel():
        raise CommandError("--policy needs CEL, which is not installed; install kube-usher[cel]")
    from policies.custom.admission import policy_family

    sources = read_paths(paths)
    others = [*FAMILIES, *plugin_families()]
    with _located(sources):
        family = policy_family([source.document for source in sources], time.thread_time, others)
    if not family.policies:
        raise CommandError(f"--policy: there is no ValidatingAdmissionPolicy in {', '.join(map(str, paths))}")
    return [family]


def wanted_parameters(engine: Engine, namespaces: Iterable[str]) -> set[tuple[str, str, str, str]]:
    """The apiVersion, kind, namespace and name of each parameter that objects in these namespaces may need."""
    if not any(family.name == POLICY_FAMILY for family in engine.families):
        return set()
    from policies.custom.admission import named_parameters

    places = set(namespaces)
    return {
        (kind.api_version, kind.kind, namespace, reference.name)
        for kind, reference in named_parameters(engine.policies)
        for namespace in ([reference.namespace] if reference.namespace else places)
    }


def load_crds(paths: Sequence[Path]) -> "Crds":
    """The CustomResourceDefinitions in these files and folders. Without CEL, their CEL rules go unchecked."""
    from policies.custom.crds import Crds

    sources = read_paths(paths)
    with _located(sources):
        crds = Crds([source.document for source in sources], time.thread_time if _has_cel() else None)
    if paths and not crds.kinds:
        raise CommandError(f"--crds: there is no CustomResourceDefinition in {', '.join(map(str, paths))}")
    return crds


def _has_cel() -> bool:
    return find_spec("cel_expr_python") is not None


@contextmanager
def _located(sources: Sequence[Source]) -> Iterator[None]:
    from policies.custom.faults import DefinitionError

    try:
        yield
    except DefinitionError as error:
        lines = (f"{sources[i].place(fault.field)}: {fault}" for i, fault in error.faults)
        raise CommandError("\n".join(lines)) from None


def _may_have_plugins() -> bool:
    """Importing `importlib.metadata` costs more than judging a file, so look for the group's name first."""
    for place in map(Path, sys.path):
        if place.is_file():
            return True
        try:
            listings = [*place.glob("*-info/entry_points.txt")]
            if any(ENTRY_POINT_GROUP.encode() in listing.read_bytes() for listing in listings):
                return True
        except OSError:
            return True
    return False


def _load_plugin(entry: "EntryPoint", plugin: str) -> Family:
    try:
        family = entry.load()
    except Exception as error:
        raise CommandError(f"{plugin} does not load: {error!r}; repair or uninstall its package") from error
    if not isinstance(family, Family):
        raise CommandError(f"{plugin} must name a policies.engine.Family, not a {type(family).__name__}")
    if not family.name or "." in family.name:
        raise CommandError(f"{plugin}: {quoted(family.name)} is not a valid family name; write one word without a dot")
    for policy in family.policies:
        for declared in (*(rule.id for rule in policy.rules), *(mutation.id for mutation in policy.mutations)):
            if not declared.startswith(f"{family.name}."):
                raise CommandError(f'{plugin}: the id {quoted(declared)} must start with "{family.name}."')
    return family
