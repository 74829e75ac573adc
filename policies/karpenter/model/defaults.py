"""The defaults that the API server gives the `spec` of a NodeClass, from each provider's CRD."""

from policies.engine import Kind
from policies.engine.views import Document
from policies.karpenter.kinds import AKS_NODE_CLASS, EC2_NODE_CLASS

_FIELDS: dict[Kind, Document] = {
    AKS_NODE_CLASS: {"imageFamily": "Ubuntu", "osDiskSizeGB": 128},
    EC2_NODE_CLASS: {"metadataOptions": {}},
}
# These apply only inside a section that is there.
_SECTIONS: dict[Kind, dict[str, Document]] = {
    AKS_NODE_CLASS: {
        "gpu": {"mode": "Driver"},
        "kubelet": {
            "containerLogMaxFiles": 5,
            "containerLogMaxSize": "50Mi",
            "cpuCFSQuota": True,
            "cpuCFSQuotaPeriod": "100ms",
            "cpuManagerPolicy": "none",
            "topologyManagerPolicy": "none",
        },
    },
    EC2_NODE_CLASS: {
        "metadataOptions": {
            "httpEndpoint": "enabled",
            "httpProtocolIPv6": "disabled",
            "httpPutResponseHopLimit": 1,
            "httpTokens": "required",
        }
    },
}


def with_defaults(kind: Kind, spec: Document | None) -> Document:
    filled = _FIELDS[kind] | without_nulls(spec or {})
    for name, defaults in _SECTIONS[kind].items():
        if isinstance(filled.get(name), dict):
            filled[name] = defaults | without_nulls(filled[name])
    return filled


def without_nulls(mapping: Document) -> Document:
    return {key: value for key, value in mapping.items() if value is not None}
