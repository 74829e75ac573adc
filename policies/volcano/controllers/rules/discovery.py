"""Rules about the ConfigMap that configures topology discovery."""

from collections import Counter

from policies.engine import Problem, Problems, Rules
from policies.engine.text import did_you_mean, quoted
from policies.volcano import go_yaml
from policies.volcano.controllers.review import DiscoveryReview
from policies.volcano.go_yaml import Scalar
from policies.volcano.hypernode.discovery.file import BUILT_IN_SOURCES, LONGEST_TYPE_NAME, topology_types

RULES = Rules[DiscoveryReview]()

_HOSTNAME = "kubernetes.io/hostname"


@RULES.deny("volcano.discovery-too-large", limit=True)
def too_large(review: DiscoveryReview) -> Problems:
    """The discovery configuration has more than 10,000 values, or is nested more than 100 levels deep."""
    if review.file.too_large:
        message = f"has more than {go_yaml.MOST_VALUES:,} values or is nested too deeply to judge; shorten it"
        yield Problem(review.field, message)


@RULES.deny("volcano.discovery-unreadable")
def unreadable(review: DiscoveryReview) -> Problems:
    """The discovery configuration does not parse or its key is missing, so the controller keeps its old settings."""
    if review.obj.controller_file is None:
        message = "the key is missing, so the controller keeps its old settings; add it, even if it stays empty"
        yield Problem(review.field, message)
    yield from review.load_errors("until it parses, the controller keeps its old settings")


@RULES.deny("volcano.discovery-ufm")
def ufm(review: DiscoveryReview) -> Problems:
    """The enabled `ufm` source lacks an endpoint, which can crash the controller, or the reference to its Secret."""
    entry = review.file.first("ufm")
    if entry is None:
        return
    endpoint = entry.config.get("endpoint")
    value = endpoint.value if isinstance(endpoint, Scalar) else None
    if not (isinstance(value, str) and value):
        consequence = "discovery cannot work" if value == "" else "the whole controller process crashes"
        message = f"{entry.path}.config.endpoint is not an address, so {consequence}; write the URL of the UFM server"
        yield review.fault(message, ("endpoint", value == ""), "ufm")
    for key, written in (("name", entry.secret_name), ("namespace", entry.secret_namespace)):
        if not written:
            message = f"{entry.path}.credentials.secretRef has no {key}, so this and later sources do not start; add it"
            yield review.fault(message, key, "ufm")


@RULES.deny("volcano.discovery-label-type")
def label_type(review: DiscoveryReview) -> Problems:
    """The enabled `label` source has no topology type, or one that yields nothing. Its HyperNodes would be deleted."""
    entry = review.file.first("label")
    if entry is None:
        return
    types = topology_types(entry)
    if not types:
        message = f"{entry.path}.config.networkTopologyTypes has no type, so all label HyperNodes are deleted"
        yield review.fault(f"{message}; map a name to a list of nodeLabel items", None, "label")
    for name, keys in (types or {}).items():
        for fault, remedy in _type_faults(name, keys):
            lost = "all label HyperNodes" if keys is None else "its HyperNodes"
            message = f"the type {quoted(name)} {fault}, so {lost} are deleted; {remedy}"
            yield review.fault(message, (name, fault), keys[0] if keys else name)


def _type_faults(name: str, keys: list[str] | None) -> list[tuple[str, str]]:
    faults = []
    if len(name.encode()) > LONGEST_TYPE_NAME:
        faults.append((f"has a name of more than {LONGEST_TYPE_NAME} bytes", "shorten it"))
    if keys is None:
        return [*faults, ("does not decode", "write a list of items like `nodeLabel: KEY`")]
    if len(keys) < 2:
        faults.append(("has fewer than two items", f"list the tiers' labels and then {_HOSTNAME}"))
    elif not keys[-2]:
        faults.append(("has no nodeLabel for tier 1", "add it"))
    elif keys.count("") > 1:
        faults.append(("has several items without a nodeLabel", "add them"))
    repeated = [key for key, times in Counter(keys).items() if key and times > 1]
    return faults + [(f"repeats {quoted(key)}", "list it once") for key in repeated]


@RULES.warn("volcano.discovery-source")
def source(review: DiscoveryReview) -> Problems:
    """An enabled source is unknown, which keeps later ones from starting, or is repeated and so ignored."""
    known = (*BUILT_IN_SOURCES, *review.settings.discovery_sources)
    seen = set()
    # A source of the wrong type reads as empty, and is reported as that.
    for entry in () if review.file.errors else review.file.sources:
        subject = f"{entry.path} has the source {quoted(entry.name)}"
        if entry.name in seen:
            yield Problem(review.field, f"{subject} again, and only the first one's settings apply; merge them")
        elif entry.name not in known:
            remedy = did_you_mean(entry.name, known) or f"; use {' or '.join(known)}"
            yield Problem(review.field, f"{subject}, which Volcano lacks, so it and later ones do not start{remedy}")
        seen.add(entry.name)


@RULES.warn("volcano.discovery-interval")
def interval(review: DiscoveryReview) -> Problems:
    """The interval of the `ufm` source is a bare number, which is read as nanoseconds."""
    entry = review.file.first("ufm")
    if entry and entry.interval and isinstance(entry.interval.value, float) and entry.interval.value > 0:
        message = f"{entry.path}.interval is {quoted(entry.interval.text)}, which means nanoseconds"
        yield Problem(review.field, f"{message}; add a unit, as in 600s or 10m")


@RULES.warn("volcano.discovery-last-label")
def last_label(review: DiscoveryReview) -> Problems:
    """The last label of a topology type is not `kubernetes.io/hostname`. It is always dropped, and makes no tier."""
    entry = review.file.first("label")
    types = topology_types(entry) if entry else None
    for name, keys in (types or {}).items():
        if keys and len(keys) > 1 and keys[-1] != _HOSTNAME:
            message = f"the type {quoted(name)} ends with {quoted(keys[-1])}, and the last item makes no tier"
            yield Problem(review.field, f"{message}; end the list with {_HOSTNAME}")
