"""KAITO's releases, with the gates, flags and clouds of each. A new release changes this file only.

They come from `pkg/featuregates/featuregates.go`, `cmd/*/main.go` and `pkg/sku/helpers.go` at each tag.
"""

# Oldest first. Earlier ones have neither the gates flag nor CLOUD_PROVIDER.
RELEASES = (
    *("0.3.0", "0.3.1", "0.3.2"),
    *("0.4.0", "0.4.1", "0.4.2", "0.4.3", "0.4.4", "0.4.5", "0.4.6"),
    *("0.5.0", "0.5.1"),
    *("0.6.0", "0.6.1", "0.6.2"),
    *("0.7.0", "0.7.1", "0.7.2"),
    *("0.8.0-rc.0", "0.8.0", "0.8.1"),
    *("0.9.0", "0.9.1", "0.9.2", "0.9.3", "0.9.4"),
    "0.10.0",
    "0.11.0",
    "0.12.0",
)
NEWEST = RELEASES[-1]
UNJUDGED_PREFIXES = ("0.0.", "0.1.", "0.2.")
# The first release in which nothing reads a Workspace's `resource.preferredNodes`.
PREFERRED_NODES_IGNORED_FROM = "0.8.0"

# Name, first release, last release (None while it lasts) and default.
GATES = (
    ("Karpenter", "0.3.0", "0.4.1", False),
    ("vLLM", "0.4.0", None, True),
    ("ensureNodeClass", "0.4.5", "0.10.0", False),
    ("disableNodeAutoProvisioning", "0.7.0", None, False),
    ("gatewayAPIInferenceExtension", "0.7.0", None, False),
    ("enableInferenceSetController", "0.8.0-rc.0", "0.10.0", False),
    ("enableInferenceSetController", "0.11.0", None, True),
    ("enableMultiRoleInferenceController", "0.11.0", None, False),
    ("ModelMirror", "0.11.0", None, False),
    ("ModelStreaming", "0.11.0", None, False),
    ("enableBaseImageAutoUpgrade", "0.11.0", None, False),
    ("enableMIG", "0.12.0", None, False),
    ("enableAccelerator", "0.12.0", None, False),
)

# The first release of each.
CLOUDS = {"azure": "0.3.0", "aws": "0.3.0", "arc": "0.4.5"}
COMMON_FLAGS = {"kube-client-qps": "0.8.0-rc.0", "kube-client-burst": "0.8.0-rc.0", "version": "0.8.0-rc.0"}
WORKSPACE_FLAGS = {
    "default-node-image-family": "0.9.0",
    "node-provisioner": "0.11.0",
    "karpenter-node-class-group": "0.11.0",
    "karpenter-node-class-kind": "0.11.0",
    "karpenter-node-class-version": "0.11.0",
    "karpenter-node-class-resource-name": "0.11.0",
    "default-model-mirror-storage-class": "0.11.0",
    "default-streaming-service-account": "0.11.0",
    "model-mirror-download-cpu": "0.11.0",
    "model-mirror-download-memory": "0.11.0",
    "karpenter-node-classes": "0.12.0",
}

# Any other flag defaults to the empty string, as far as the rules go.
FLAG_DEFAULTS = {
    "node-provisioner": "azure-gpu-provisioner",
    "karpenter-node-class-group": "karpenter.azure.com",
    "karpenter-node-class-kind": "AKSNodeClass",
    "karpenter-node-class-version": "v1beta1",
    "karpenter-node-class-resource-name": "aksnodeclasses",
}
PROVISIONERS = ("azure-gpu-provisioner", "karpenter", "byo")
IMAGE_FAMILIES = ("ubuntu", "azurelinux")
INTEGER_FLAGS = ("kube-client-qps", "kube-client-burst")

# These include what klog, zap and controller-runtime register, and are not complete.
BOOLEAN_FLAGS = (
    *("leader-elect", "webhook", "version", "zap-devel"),
    *("add_dir_header", "alsologtostderr", "logtostderr", "one_output", "skip_headers", "skip_log_headers"),
)
OTHER_VALUE_FLAGS = (
    *("feature-gates", "metrics-bind-address", "health-probe-bind-address", "kubeconfig"),
    *("v", "vmodule", "stderrthreshold", "log_backtrace_at", "log_dir", "log_file", "log_file_max_size"),
    *("zap-encoder", "zap-log-level", "zap-stacktrace-level", "zap-time-encoding"),
)
