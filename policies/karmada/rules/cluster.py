"""Rules for the rest of a Cluster. They restate what Karmada's API server checks."""

from typing import TYPE_CHECKING

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.karmada.review import ClusterReview
from policies.karmada.views.cluster import TAINT_EFFECTS
from policies.kube import names

if TYPE_CHECKING:
    from urllib.parse import SplitResult

RULES = Rules[ClusterReview]()

# What checks a Cluster upstream.
SERVER = "Karmada's API server"

# With the prefix of a cluster's own namespace, a longer name would not be a DNS label.
_LONGEST_NAME = 48


@RULES.deny("karmada.cluster-name", upstream=SERVER)
def cluster_name(review: ClusterReview) -> Problems:
    """A Cluster's name is not a DNS label of at most 48 characters."""
    name = review.obj.metadata.name
    if name and (len(name) > _LONGEST_NAME or not names.is_dns_label(name)):
        message = (
            f"Karmada refuses {quoted(name)}; write at most {_LONGEST_NAME} lower-case letters, digits or inner '-'"
        )
        yield Problem("metadata.name", message, name)


@RULES.deny("karmada.cluster-connection", upstream=SERVER)
def connection(review: ClusterReview) -> Problems:
    """A Cluster has an invalid `syncMode`, `apiEndpoint` or `proxyURL`, or half a reference to a Secret."""
    spec = review.obj.spec
    if spec.sync_mode not in ("Push", "Pull"):
        written = quoted(spec.sync_mode) if spec.sync_mode else "missing"
        yield Problem("spec.syncMode", f"is {written}, which Karmada refuses; write Push or Pull", spec.sync_mode)
    for key, secret in (("secretRef", spec.secret_ref), ("impersonatorSecretRef", spec.impersonator_secret_ref)):
        for part, value in (("namespace", secret.namespace), ("name", secret.name)) if secret else ():
            if not value:
                message = "is missing, so the Secret cannot be found; give both namespace and name"
                yield Problem(f"spec.{key}.{part}", message, (key, part))
    # A URL may hold a password, so neither message repeats it.
    if spec.api_endpoint and not _is_endpoint(_parsed(spec.api_endpoint)):
        message = "must be a URL with a host and without user, query or fragment; write https://HOST:PORT"
        yield Problem("spec.apiEndpoint", message, ("apiEndpoint", spec.api_endpoint))
    if spec.proxy_url and _parsed(spec.proxy_url).scheme not in ("http", "https", "socks5"):
        message = "is not the URL of a proxy that Karmada can use; start it with http://, https:// or socks5://"
        yield Problem("spec.proxyURL", message, ("proxyURL", spec.proxy_url))


def _parsed(url: str) -> "SplitResult":
    """The parts, which are all empty if Go would refuse the URL. Python's parser lets more through."""
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(url)
    except ValueError:
        return urlsplit("")
    _, colon, port = parts.netloc.rpartition("@")[2].rpartition("]")[2].rpartition(":")
    bad_port = colon and port.strip("0123456789")
    bad_characters = not url.isprintable() or url.startswith(" ") or " " in parts.netloc
    return urlsplit("") if bad_port or bad_characters else parts


def _is_endpoint(url: "SplitResult") -> bool:
    return bool(url.netloc) and "@" not in url.netloc and not (url.query or url.fragment)


@RULES.deny("karmada.cluster-location", upstream=SERVER)
def location(review: ClusterReview) -> Problems:
    """A Cluster's provider, region or zone is not a valid label value, or it has both `zone` and `zones`."""
    spec = review.obj.spec
    fields = [("provider", "", spec.provider), ("region", "", spec.region), ("zone", "", spec.zone)]
    for key, index, value in (*fields, *(("zones", f"[{i}]", zone) for i, zone in enumerate(spec.zones))):
        if not names.is_label_value(value):
            message = f"{quoted(value)} is not a valid label value, which Karmada refuses; write {names.SEGMENT_FORM}"
            yield Problem(f"spec.{key}{index}", message, value)
    if spec.zone and spec.zones:
        yield Problem("spec.zone", "Karmada refuses zone together with zones; list them all in zones")


@RULES.deny("karmada.cluster-taint", upstream=SERVER)
def taints(review: ClusterReview) -> Problems:
    """A Cluster's taint has an invalid key, value or effect, or repeats the key and effect of another."""
    seen: set[tuple[str, str]] = set()
    for i, taint in enumerate(review.obj.spec.taints):
        path, identity = f"spec.taints[{i}]", (taint.key, taint.effect)
        if not names.is_qualified_name(taint.key):
            yield Problem(
                f"{path}.key", f"{quoted(taint.key)} is not a valid label key; write {names.QUALIFIED_FORM}", taint.key
            )
        if not names.is_label_value(taint.value):
            message = f"{quoted(taint.value)} is not a valid label value; write {names.SEGMENT_FORM}"
            yield Problem(f"{path}.value", message, ("value", taint.value))
        if taint.effect not in TAINT_EFFECTS:
            message = (
                f"{quoted(taint.effect)} is not an effect that a Cluster's taint can have; use NoSchedule or NoExecute"
            )
            yield Problem(f"{path}.effect", message, ("effect", taint.effect))
        if identity in seen:
            message = "repeats the key and effect of an earlier taint, which Karmada refuses; keep one"
            yield Problem(path, message, ("twice", identity))
        seen.add(identity)
