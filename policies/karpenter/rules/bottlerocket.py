"""Settings and disks of an EC2NodeClass that Bottlerocket nodes would not get. Messages quote keys, never values."""

from typing import Any

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.engine.views import Document
from policies.karpenter.model.bottlerocket import is_dropped, kubernetes_settings, wrong_types
from policies.karpenter.review import EC2Review
from policies.karpenter.rules.user_data import USER_DATA, unusable_text
from policies.kube import quantity

RULES = Rules[EC2Review](when=lambda review: review.family == "Bottlerocket")

_OS_DEVICE, _DATA_DEVICE = "/dev/xvda", "/dev/xvdb"
_DEFAULT_DATA_SIZE = 20 * 2**30 * quantity.UNIT


@RULES.deny("nodeclass.bottlerocket-type", upstream="controller")
def wrong_type(review: EC2Review) -> Problems:
    """A key of `settings.kubernetes` in Bottlerocket's user data has the wrong type, so no node launches."""
    for key, value in kubernetes_settings(_document(review)):
        for wrong in wrong_types(key, value):
            name = f"settings.kubernetes.{key}"
            if len(wrong.keys) > 1:
                name = f"{quoted(wrong.keys[1])} in {name}"
            remedy = "put a key with a dot in double quotes" if wrong.is_nested else f"make it {wrong.wanted}"
            message = f"{name} is not {wrong.wanted}, so no node would launch; {remedy}"
            yield unusable_text(review, message, wrong.keys)


@RULES.warn("nodeclass.bottlerocket-ignored")
def ignored_setting(review: EC2Review) -> Problems:
    """Bottlerocket's user data has a setting that the provider drops or overwrites."""
    document = _document(review)
    for key in document:
        if key.lower() != "settings":
            message = f"the provider keeps only the table settings, and drops {quoted(key)}; move it under [settings]"
            yield Problem(USER_DATA, message, key)
    for key, value in kubernetes_settings(document):
        fate = None if any(wrong_types(key, value)) else _fate(key, value, review.spec.kubelet)
        if fate:
            yield Problem(USER_DATA, f"{quoted(key)} in settings.kubernetes {fate}", ("kubernetes", key))


@RULES.warn("nodeclass.bottlerocket-disk")
def large_os_volume(review: EC2Review) -> Problems:
    """A Bottlerocket class enlarges `/dev/xvda`, which holds only the OS, and not `/dev/xvdb`, which pods use."""
    if review.spec.instance_store_policy == "RAID0":
        return
    sizes = {device.device_name: device.ebs.volume_size for device in review.spec.block_device_mappings}
    os_size = quantity.parse(sizes.get(_OS_DEVICE, ""))
    # A listed volume without a size takes that of its snapshot.
    data_size = quantity.parse(sizes[_DATA_DEVICE]) if _DATA_DEVICE in sizes else _DEFAULT_DATA_SIZE
    if os_size is not None and data_size is not None and os_size > max(data_size, _DEFAULT_DATA_SIZE):
        message = (
            f"Bottlerocket keeps only its OS on {_OS_DEVICE} ({sizes[_OS_DEVICE]}), and images and pods on "
            f"{_DATA_DEVICE} ({sizes.get(_DATA_DEVICE, '20Gi by default')}); give the large size to {_DATA_DEVICE}"
        )
        yield Problem("spec.blockDeviceMappings", message)


def _document(review: EC2Review) -> Document:
    """It is empty if the text does not parse, which is another rule's finding."""
    return review.toml if isinstance(review.toml, dict) else {}


def _fate(key: str, value: Any, kubelet: Document) -> str | None:
    """What the provider does with a setting instead of passing it on, with the remedy."""
    name = key.lower()
    if is_dropped(key):
        return "is dropped, as the provider does not know it; use spec.kubelet, or Bottlerocket's key with hyphens"
    if name == "node-taints" and value:
        return "is overwritten with the pool's taints; put them in the NodePool"
    if name == "max-pods" and value != kubelet.get("maxPods"):
        return "is always overwritten; set spec.kubelet.maxPods instead"
    addresses = kubelet.get("clusterDNS")
    if name == "cluster-dns-ip" and not (isinstance(addresses, list) and addresses[:1] == [value]):
        return "is overwritten with the address of kube-dns or spec.kubelet.clusterDNS; set the latter instead"
    return None
