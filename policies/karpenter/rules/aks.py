"""What an AKSNodeClass may say and the Azure provider then refuses or drops."""

from collections.abc import Iterator

from policies.engine import Edit, Problem, Problems, Ref, Rules
from policies.engine.text import quoted
from policies.karpenter.kinds import AKS_NODE_CLASS
from policies.karpenter.model.defaults import with_defaults
from policies.karpenter.model.subnets import SUBNET_FORM, network_of
from policies.karpenter.review import AKSReview
from policies.karpenter.tables import ReadyNetworks
from policies.kube.golang import SECOND, parse_duration

_SYSCTL_PREFIXES = ("kernel.shm", "kernel.msg", "fs.mqueue.", "net.")
_RESERVED_TAGS = frozenset(("karpenter.azure.com_cluster", "compute.aks.billing", "karpenter.sh_nodepool"))

RULES = Rules[AKSReview]()


@RULES.mutation("nodeclass.fill-aks-spec", on=("CREATE", "UPDATE"))
def fill_spec(review: AKSReview) -> Iterator[Edit]:
    """A new AKSNodeClass without `spec` gets an empty one, so that the schema's defaults apply.
    So does an update without one, while the stored class has only those defaults."""
    if review.obj.spec is None and (review.old is None or _has_only_defaults(review)):
        yield Edit(("spec",), {})


@RULES.deny("nodeclass.aks-subnet-form", upstream="schema")
def subnet_form(review: AKSReview) -> Problems:
    """`vnetSubnetID` is not the resource id of a subnet."""
    subnet = review.spec.subnet
    if subnet is not None and not network_of(subnet):
        yield Problem("spec.vnetSubnetID", f"is not the id of a subnet; write {SUBNET_FORM}", subnet)


@RULES.warn("nodeclass.aks-subnet-vnet", upstream="controller")
def subnet_in_other_network(review: AKSReview) -> Problems:
    """`vnetSubnetID` lies in another virtual network than the subnet of a class that works. Case counts."""
    own = network_of(review.spec.subnet or "")
    if own is None:
        return
    for network, keys in review.state.index(ReadyNetworks).classes.items():
        others = keys - {review.key}
        if network != own and others:
            other = Ref(AKS_NODE_CLASS, min(others))
            noun, mine, theirs = next(
                parts
                for parts in zip(("subscription", "resource group", "VNet"), own, network, strict=True)
                if parts[1] != parts[2]
            )
            message = (
                f"the {noun} is {quoted(mine)}, but {quoted(theirs)} in the working {other}; "
                "the provider takes only subnets of the cluster's VNet, spelled in the same case"
            )
            yield Problem("spec.vnetSubnetID", message, own, rests_on=(other,))
            return


@RULES.deny("nodeclass.aks-cfs-period")
def cfs_period(review: AKSReview) -> Problems:
    """`kubelet.cpuCFSQuotaPeriod` is not a duration, so the provider cannot decode the class.
    A duration outside 1ms to 1s is a warning."""
    written = review.spec.kubelet.cfs_period
    if written is None:
        return
    period = parse_duration(written)
    if period is None:
        message = f"{quoted(written)} is not a duration, so the provider could not read the class; write it as 100ms"
        yield Problem("spec.kubelet.cpuCFSQuotaPeriod", message, written)
    elif period and not SECOND // 1000 <= period <= SECOND:
        message = f"{quoted(written)} is outside the documented range, and nothing checks it; use 1ms to 1s"
        yield Problem("spec.kubelet.cpuCFSQuotaPeriod", message, written, warn_only=True)


@RULES.warn("nodeclass.aks-size")
def size_in_capital_k(review: AKSReview) -> Problems:
    """A log or swap size ends in `K`, which the schema allows and the provider drops."""
    for path, size in (
        ("spec.kubelet.containerLogMaxSize", review.spec.kubelet.container_log_max_size),
        ("spec.linuxOSConfig.swapFileSize", review.spec.linux.swap_file_size),
    ):
        if size.endswith("K"):
            message = f"{quoted(size)} is not a valid quantity, so the provider drops it; write Ki for K"
            yield Problem(path, message, (path, size))


@RULES.warn("nodeclass.aks-sysctl")
def unsupported_sysctl(review: AKSReview) -> Problems:
    """An entry of `kubelet.allowedUnsafeSysctls` is outside the five groups that AKS supports."""
    for i, entry in enumerate(review.spec.kubelet.allowed_unsafe_sysctls):
        names = (name.strip() for name in entry.split(","))
        outside = next((name for name in names if name and not _is_supported(name)), None)
        if outside:
            message = (
                f"AKS does not support {quoted(outside)}; "
                "keep to kernel.shm*, kernel.msg*, kernel.sem, fs.mqueue.* and net.*"
            )
            yield Problem(f"spec.kubelet.allowedUnsafeSysctls[{i}]", message, entry)


@RULES.warn("nodeclass.aks-tag")
def colliding_tags(review: AKSReview) -> Problems:
    """Two tag keys are the same once `/` becomes `_`, or one is the provider's own, so a value is lost."""
    first_key: dict[str, str] = {}
    for key in review.spec.tags:
        on_azure = key.replace("/", "_")
        first = first_key.setdefault(on_azure, key)
        if on_azure in _RESERVED_TAGS:
            message = f"the provider sets the tag {on_azure} itself, so one value is lost; use another key"
            yield Problem(f"spec.tags[{key}]", message, key)
        elif first != key:
            message = f"this is the same tag as {quoted(first)} once / becomes _, so one value is lost; keep one"
            yield Problem(f"spec.tags[{key}]", message, on_azure)


def _has_only_defaults(review: AKSReview) -> bool:
    stored = review.row(review.request.old_object)
    spec = stored.spec if stored else None
    return spec is not None and with_defaults(AKS_NODE_CLASS, spec) == with_defaults(AKS_NODE_CLASS, {})


def _is_supported(sysctl: str) -> bool:
    return sysctl == "kernel.sem" or sysctl.startswith(_SYSCTL_PREFIXES)
