import copy

from sandbox.processes import wait_for
from tests.objects import HYPERNODES
from tests.support import ENGINE


def collection(document):
    group, _, version = document["apiVersion"].rpartition("/")
    kind = ENGINE.kinds[group, document["kind"]]
    scope = f"/namespaces/{document['metadata'].get('namespace', 'default')}" if kind.namespaced else ""
    return f"/{'apis' if group else 'api'}/{kind.api_version(version)}{scope}/{kind.plural}"


def path_of(document):
    return f"{collection(document)}/{document['metadata']['name']}"


def create(plane, *documents):
    """Store objects, each with its status."""
    for document in documents:
        reply = plane.request("POST", collection(document), document)
        assert reply.ok, reply
        if "status" in document:
            reply = plane.request("PATCH", f"{path_of(document)}/status", {"status": document["status"]})
            assert reply.ok, reply


def dry_run(plane, document):
    return plane.request("POST", f"{collection(document)}?dryRun=All", document)


def count_of(plane, name):
    return plane.request("GET", f"{HYPERNODES}/{name}").json.get("status", {}).get("nodeCount")


def await_count(plane, name, count):
    wait_for(lambda: count_of(plane, name) == count, f"{name} to count {count} Nodes", 90)


def await_cached(replica, resource, count):
    wait_for(lambda: replica.metric("usher_cache_objects", resource=resource) == count, f"{count} cached {resource}")


def storable(document):
    """With what the API server demands of a Deployment and no rule reads."""
    if document["kind"] != "Deployment":
        return document
    document = copy.deepcopy(document)
    spec = document.setdefault("spec", {})
    template = spec.setdefault("template", {})
    labels = template.setdefault("metadata", {}).setdefault("labels", {"test": "usher"})
    spec.setdefault("selector", {"matchLabels": labels})
    for i, container in enumerate(template.setdefault("spec", {}).setdefault("containers", [{}])):
        container.setdefault("name", f"c{i}")
        container.setdefault("image", "image")
    return document
