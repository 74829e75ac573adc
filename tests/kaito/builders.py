import json

CONTAINER = "spec.template.spec.containers[0]"
KARPENTER = "--node-provisioner=karpenter"
BYO = "--node-provisioner=byo"
ON_AWS = (
    "--karpenter-node-class-group=karpenter.k8s.aws",
    "--karpenter-node-class-kind=EC2NodeClass",
    "--karpenter-node-class-resource-name=ec2nodeclasses",
    "--karpenter-node-class-version=v1",
)
SECRET = {"name": "SECRET", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}


def kaito(*args, tag="0.12.0", role="workspace", cloud="azure", env=(), replicas=1, metadata=None, **container):
    variables = [*env, *([] if cloud is None else [{"name": "CLOUD_PROVIDER", "value": cloud}])]
    container = {
        "name": role,
        "image": f"example.com/kaito/{role}:{tag}",
        "args": list(args),
        "env": variables,
    } | container
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": role, "namespace": "kaito-workspace", **(metadata or {})},
        "spec": {"replicas": replicas, "template": {"spec": {"containers": [container]}}},
    }


def workspace(node_class=None, tuning=False, **resource):
    annotations = {"kaito.sh/node-class-name": node_class} if node_class else {}
    return {
        "apiVersion": "kaito.sh/v1beta1",
        "kind": "Workspace",
        "metadata": {"name": "phi", "namespace": "tenant", "annotations": annotations},
        "resource": resource,
        "tuning" if tuning else "inference": {"preset": {"name": "phi"}},
    }


def gates(text):
    return f"--feature-gates={text}"


def classes(entries):
    return f"--karpenter-node-classes={entries if isinstance(entries, str) else json.dumps(entries)}"


def declaring(name="gpu", **spec):
    return classes([{"name": name, "default": True, "spec": spec}])


def variables(*names):
    return [{"name": name, "value": "x"} for name in names]


def deny(rule, below):
    return [("deny", f"kaito.{rule}", f"{CONTAINER}.{below}")]


def warn(rule, below):
    return [("warn", f"kaito.{rule}", f"{CONTAINER}.{below}")]
