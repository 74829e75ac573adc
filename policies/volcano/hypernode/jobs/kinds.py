"""The kinds that can ask for a place in the topology."""

from policies.engine import Kind
from policies.kube.deployments import DEPLOYMENT

JOB = Kind("batch.volcano.sh", "Job", "jobs", ("v1alpha1",), namespaced=True)
POD_GROUP = Kind("scheduling.volcano.sh", "PodGroup", "podgroups", ("v1beta1",), namespaced=True)

# Volcano makes a PodGroup for their Pods, and takes its tier limit from annotations.
POD = Kind("", "Pod", "pods", ("v1",), namespaced=True)
POD_OWNERS = (
    DEPLOYMENT,
    Kind("apps", "StatefulSet", "statefulsets", ("v1",), namespaced=True),
    Kind("batch", "Job", "jobs", ("v1",), namespaced=True),
)
