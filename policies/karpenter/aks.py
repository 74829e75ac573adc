"""What an AKSNodeClass may say and the Azure provider then refuses or drops."""

import re
from collections.abc import Iterator

from msgspec import field

from policies.engine import Edit, Index, Key, Object, Problem, Problems, Ref, Rules, State, View, lazy
from policies.engine.text import quoted
from policies.karpenter.classes import TABLE_OF, ClassReview, ClassRow
from policies.karpenter.kinds import AKS_NODE_CLASS
from policies.kube.golang import SECOND, parse_duration

_SUBNET_FORM = "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/VNET/subnets/NAME"
_subnet = re.compile(
    r"/subscriptions/([^/]+)/resourceGroups/([-\w().]{0,89}[-\w()])"
    r"/providers/Microsoft\.Network/virtualNetworks/([^/]+)/subnets/[^/]+",
    re.IGNORECASE | re.ASCII,
).fullmatch
_SYSCTL_PREFIXES = ("kernel.shm", "kernel.msg", "fs.mqueue.", "net.")
_RESERVED_TAGS = frozenset(("karpenter.azure.com_cluster", "compute.aks.billing", "karpenter.sh_nodepool"))

# Subscription, resource group and name.
Network = tuple[str, ...]


class Kubelet(View):
    cfs_period: str | None = field(default=None, name="cpuCFSQuotaPeriod")
    container_log_max_size: str = ""
    allowed_unsafe_sysctls: tuple[str, ...] = ()


class LinuxConfig(View):
    swap_file_size: str = ""


class AKSSpec(View):
    subnet: str | None = field(default=None, name="vnetSubnetID")
    kubelet: Kubelet = field(default_factory=Kubelet)
    linux: LinuxConfig = field(default_factory=LinuxConfig, name="linuxOSConfig")
    tags: dict[str, str] = {}


class AKSNodeClass(Object):
    spec: AKSSpec | None = None


class AKSReview(ClassReview[AKSNodeClass]):
    @lazy
    def spec(self) -> AKSSpec:
        return self.obj.spec or AKSSpec()


class ReadyNetworks(Index):
    """The classes whose subnet the provider has accepted, by virtual network."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.classes: dict[Network, set[Key]] = {}
        state.follow(TABLE_OF[AKS_NODE_CLASS], self._change)

    def _change(self, key: Key, old: ClassRow | None, new: ClassRow | None) -> None:
        if old and (network := _network(old.ready_subnet)):
            self.classes[network].remove(key)
            if not self.classes[network]:
                del self.classes[network]
        if new and (network := _network(new.ready_subnet)):
            self.classes.setdefault(network, set()).add(key)


RULES = Rules[AKSReview]()


@RULES.mutation("nodeclass.fill-aks-spec")
def fill_spec(review: AKSReview) -> Iterator[Edit]:
    """A new AKSNodeClass without `spec` gets an empty one, so that the schema's defaults apply."""
    if review.obj.spec is None:
        yield Edit(("spec",), {})


@RULES.deny("nodeclass.aks-subnet-form", upstream="schema")
def subnet_form(review: AKSReview) -> Problems:
    """`vnetSubnetID` is not the resource id of a subnet."""
    subnet = review.spec.subnet
    if subnet is not None and not _network(subnet):
        yield Problem("spec.vnetSubnetID", f"is not the id of a subnet; write {_SUBNET_FORM}", subnet)


@RULES.warn("nodeclass.aks-subnet-vnet", upstream="controller")
def subnet_in_other_network(review: AKSReview) -> Problems:
    """`vnetSubnetID` lies in another virtual network than the subnet of a class that works. Case counts."""
    own = _network(review.spec.subnet or "")
    if own is None:
        return
    for network, keys in review.state.index(ReadyNetworks).classes.items():
        if network != own and (others := keys - {review.key}):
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
    """`kubelet.cpuCFSQuotaPeriod` is no duration, so the provider cannot decode the class.
    A duration outside 1ms to 1s is a warning."""
    written = review.spec.kubelet.cfs_period
    if written is None:
        return
    period = parse_duration(written)
    if period is None:
        message = f"{quoted(written)} is no duration, so the provider could not read the class; add a unit, as in 100ms"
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
            yield Problem(
                path, f"{quoted(size)} is no quantity, so the provider drops it; write Ki for K", (path, size)
            )


@RULES.warn("nodeclass.aks-sysctl")
def unsupported_sysctl(review: AKSReview) -> Problems:
    """An entry of `kubelet.allowedUnsafeSysctls` is outside the five groups that AKS supports."""
    for i, entry in enumerate(review.spec.kubelet.allowed_unsafe_sysctls):
        names = (name.strip() for name in entry.split(","))
        if outside := next((name for name in names if name and not _is_supported(name)), None):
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
        if on_azure in _RESERVED_TAGS:
            message = f"the provider sets the tag {on_azure} itself, so one value is lost; use another key"
            yield Problem(f"spec.tags[{key}]", message, key)
        elif (first := first_key.setdefault(on_azure, key)) != key:
            message = f"this is the same tag as {quoted(first)} once / becomes _, so one value is lost; keep one"
            yield Problem(f"spec.tags[{key}]", message, on_azure)


def _network(subnet: str) -> Network | None:
    match = _subnet(subnet)
    return match.groups() if match else None


def _is_supported(sysctl: str) -> bool:
    return sysctl == "kernel.sem" or sysctl.startswith(_SYSCTL_PREFIXES)
