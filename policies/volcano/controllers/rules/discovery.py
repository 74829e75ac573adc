"""Rules about the ConfigMap that configures topology discovery."""

from collections import Counter

from policies.engine import Kind, Object, Problem, Problems, Review, Rules, lazy
from policies.engine.text import did_you_mean, quoted
from policies.volcano import go_yaml
from policies.volcano.controllers.model import release_data
from policies.volcano.controllers.model.discovery_config import DiscoveryConfig, topology_types
from policies.volcano.controllers.model.releases import VolcanoSettings
from policies.volcano.go_yaml import Scalar

CONFIG_MAP = Kind("", "ConfigMap", "configmaps", ("v1",), namespaced=True)

_KEY = "volcano-controller.conf"
_FIELD = f"data[{_KEY}]"
_NAME_ENDING = "-controller-configmap"
_DEFAULT_NAME = f"volcano{_NAME_ENDING}"
_HOSTNAME = "kubernetes.io/hostname"
_LONGEST_TYPE_NAME = 20

MATCH_CONDITION = (
    f"has(object.metadata) && has(object.metadata.name) && (object.metadata.name == '{_DEFAULT_NAME}'"
    f" || (object.metadata.name.endsWith('{_NAME_ENDING}') && ((has(object.data) && '{_KEY}' in object.data)"
    f" || (oldObject != null && has(oldObject.data) && '{_KEY}' in oldObject.data))))"
)


class ConfigMap(Object):
    # The API server stores a null as an empty string, so the key is there.
    data: dict[str, str | None] = {}


class DiscoveryReview(Review[ConfigMap]):
    def applies(self) -> bool:
        name = self.obj.metadata.name
        has_key = _KEY in self.obj.data or (self.old is not None and _KEY in self.old.data)
        return name == _DEFAULT_NAME or (has_key and name.endswith(_NAME_ENDING))

    @lazy
    def discovery(self) -> DiscoveryConfig:
        return DiscoveryConfig(self.obj.data.get(_KEY) or "")


RULES = Rules[DiscoveryReview]()


@RULES.deny("volcano.discovery-too-large", limit=True)
def too_large(review: DiscoveryReview) -> Problems:
    """The discovery configuration has more than 10,000 values, or is nested more than 100 levels deep."""
    if review.discovery.too_large:
        message = f"has more than {go_yaml.MOST_VALUES:,} values or is nested too deeply to judge; shorten it"
        yield Problem(_FIELD, message)


@RULES.deny("volcano.discovery-unreadable")
def unreadable(review: DiscoveryReview) -> Problems:
    """The discovery configuration does not parse or its key is missing, so the controller keeps its old settings."""
    if _KEY not in review.obj.data:
        yield Problem(_FIELD, "the key is missing, so the controller keeps its old settings; add it, if only empty")
    for fault in review.discovery.faults:
        yield Problem(_FIELD, f"{fault.message}; until it parses, the controller keeps its old settings", fault.value)


@RULES.deny("volcano.discovery-ufm")
def ufm(review: DiscoveryReview) -> Problems:
    """The enabled `ufm` source lacks an endpoint, which can crash the controller, or the reference to its Secret."""
    entry = review.discovery.first("ufm")
    if entry is None:
        return
    endpoint = entry.config.get("endpoint")
    value = endpoint.value if isinstance(endpoint, Scalar) else None
    if not (isinstance(value, str) and value):
        consequence = "discovery cannot work" if value == "" else "the whole controller process crashes"
        message = f"{entry.path}.config.endpoint is no address, so {consequence}; write the URL of the UFM server"
        yield Problem(_FIELD, message, ("endpoint", value == ""))
    for key, written in (("name", entry.secret_name), ("namespace", entry.secret_namespace)):
        if not written:
            message = f"{entry.path}.credentials.secretRef has no {key}, so this and later sources do not start; add it"
            yield Problem(_FIELD, message, key)


@RULES.deny("volcano.discovery-label-type")
def label_type(review: DiscoveryReview) -> Problems:
    """The enabled `label` source has no topology type, or one that yields nothing. Its HyperNodes would be deleted."""
    entry = review.discovery.first("label")
    if entry is None:
        return
    types = topology_types(entry)
    if not types:
        message = f"{entry.path}.config.networkTopologyTypes has no type, so all label HyperNodes are deleted"
        yield Problem(_FIELD, f"{message}; map a name to a list of nodeLabel items")
    for name, keys in (types or {}).items():
        for fault, remedy in _type_faults(name, keys):
            lost = "all label HyperNodes" if keys is None else "its HyperNodes"
            yield Problem(_FIELD, f"the type {quoted(name)} {fault}, so {lost} are deleted; {remedy}", (name, fault))


def _type_faults(name: str, keys: list[str] | None) -> list[tuple[str, str]]:
    faults = []
    if len(name.encode()) > _LONGEST_TYPE_NAME:
        faults.append((f"has a name of more than {_LONGEST_TYPE_NAME} bytes", "shorten it"))
    if keys is None:
        return [*faults, ("does not decode", "write a list of items like `nodeLabel: KEY`")]
    if len(keys) < 2:
        faults.append(("has fewer than two items", f"list the tiers' labels and then {_HOSTNAME}"))
    elif not keys[-2]:
        faults.append(("has no nodeLabel for tier 1", "add it"))
    return faults + [(f"repeats {quoted(key)}", "list it once") for key, times in Counter(keys).items() if times > 1]


@RULES.warn("volcano.discovery-source")
def source(review: DiscoveryReview) -> Problems:
    """An enabled source is unknown, which keeps later ones from starting, or is repeated and so ignored."""
    known = (*release_data.DISCOVERY_SOURCES, *review.config.settings(VolcanoSettings).discovery_sources)
    seen = set()
    # A source of the wrong type reads as empty, and is reported as that.
    for entry in () if review.discovery.faults else review.discovery.entries:
        subject = f"{entry.path} has the source {quoted(entry.source)}"
        if entry.source in seen:
            yield Problem(_FIELD, f"{subject} again, and only the first one's settings apply; merge them")
        elif entry.source not in known:
            remedy = did_you_mean(entry.source, known) or f"; use {' or '.join(known)}"
            yield Problem(_FIELD, f"{subject}, which Volcano lacks, so it and later ones do not start{remedy}")
        seen.add(entry.source)


@RULES.warn("volcano.discovery-interval")
def interval(review: DiscoveryReview) -> Problems:
    """The interval of the `ufm` source is a bare number, which is read as nanoseconds."""
    entry = review.discovery.first("ufm")
    if entry and entry.interval and isinstance(entry.interval.value, float) and entry.interval.value > 0:
        message = f"{entry.path}.interval is {quoted(entry.interval.text)}, which means nanoseconds"
        yield Problem(_FIELD, f"{message}; add a unit, as in 600s or 10m")


@RULES.warn("volcano.discovery-last-label")
def last_label(review: DiscoveryReview) -> Problems:
    """The last label of a topology type is not `kubernetes.io/hostname`. It is always dropped, and makes no tier."""
    entry = review.discovery.first("label")
    for name, keys in (topology_types(entry) or {}).items() if entry else ():
        if keys and len(keys) > 1 and keys[-1] != _HOSTNAME:
            message = f"the type {quoted(name)} ends with {quoted(keys[-1])}, and the last item makes no tier"
            yield Problem(_FIELD, f"{message}; end the list with {_HOSTNAME}")
