import pytest

from tests.karpenter.builders import aks, condition, deny, named, warn
from tests.support import ENGINE, found, judge, request_for, state_with

PERIOD = "spec.kubelet.cpuCFSQuotaPeriod"


def subnet(group="net", vnet="main", name="nodes"):
    return f"/subscriptions/s/resourceGroups/{group}/providers/Microsoft.Network/virtualNetworks/{vnet}/subnets/{name}"


@pytest.mark.parametrize(
    ("spec", "expected"),
    named(
        {
            "a subnet in capitals": ({"vnetSubnetID": subnet().upper()}, []),
            **{
                f"bad subnet {bad!r}": ({"vnetSubnetID": bad}, deny("aks-subnet-form", "spec.vnetSubnetID"))
                for bad in ("", subnet() + "/", " " + subnet(), subnet(group="ends."))
            },
            **{
                f"period {good!r}": ({"kubelet": {"cpuCFSQuotaPeriod": good}}, [])
                for good in ("0", "0s", "1ms", "1s", "1000us")
            },
            **{
                f"not a duration {bad!r}": ({"kubelet": {"cpuCFSQuotaPeriod": bad}}, deny("aks-cfs-period", PERIOD))
                for bad in ("", "100", "1 s")
            },
            **{
                f"period out of range {odd!r}": (
                    {"kubelet": {"cpuCFSQuotaPeriod": odd}},
                    warn("aks-cfs-period", PERIOD),
                )
                for odd in ("999us", "2s", "-5ms")
            },
            "a size in Ki": ({"kubelet": {"containerLogMaxSize": "50Ki"}}, []),
            "a size in K": (
                {"linuxOSConfig": {"swapFileSize": "9K"}},
                warn("aks-size", "spec.linuxOSConfig.swapFileSize"),
            ),
            "supported sysctls": (
                {"kubelet": {"allowedUnsafeSysctls": ["kernel.shm*", "net.core.somaxconn, kernel.sem", "fs.mqueue.*"]}},
                [],
            ),
            "an unsupported sysctl in a list": (
                {"kubelet": {"allowedUnsafeSysctls": ["net.*", "kernel.msgmax,vm.swappiness"]}},
                warn("aks-sysctl", "spec.kubelet.allowedUnsafeSysctls[1]"),
            ),
            "tags that differ": ({"tags": {"a/b": "1", "a-b": "2"}}, []),
            "tags that collide": ({"tags": {"a/b": "1", "a_b": "2"}}, warn("aks-tag", "spec.tags[a_b]")),
            "a reserved tag": (
                {"tags": {"karpenter.sh/nodepool": "x"}},
                warn("aks-tag", "spec.tags[karpenter.sh/nodepool]"),
            ),
        }
    ),
)
def test_spec(spec, expected):
    assert found(judge(aks(**spec))) == expected


@pytest.mark.parametrize(
    ("other", "ready", "warns"),
    named(
        {
            "another subnet": (subnet(name="other"), "True", False),
            "a keyword in another case": (subnet().replace("resourceGroups", "resourcegroups"), "True", False),
            "another VNet": (subnet(vnet="other"), "True", True),
            "a group in another case": (subnet(group="NET"), "True", True),
            "a class that does not work": (subnet(vnet="other"), "False", False),
        }
    ),
)
def test_subnet_is_compared_with_working_classes(other, ready, warns):
    state = [aks("working", status=condition("SubnetsReady", ready), vnetSubnetID=other)]
    assert found(judge(aks(vnetSubnetID=subnet()), state)) == warn("aks-subnet-vnet", "spec.vnetSubnetID") * warns


def test_subnet_is_not_compared_with_the_stored_version_of_the_class():
    old = aks(status=condition("SubnetsReady", "True"), vnetSubnetID=subnet(vnet="other"))
    assert not ENGINE.validate(request_for(aks(vnetSubnetID=subnet()), old), state_with([old])).findings


def test_missing_spec_is_filled_on_create_only():
    bare = {key: value for key, value in aks().items() if key != "spec"}
    state = state_with([])
    assert ENGINE.mutate(request_for(bare), state).patch == [{"op": "add", "path": "/spec", "value": {}}]
    assert not ENGINE.mutate(request_for(bare, bare), state).patch
    assert not ENGINE.mutate(request_for(aks()), state).patch


def test_create_of_an_existing_class_reaches_the_api_server():
    request = request_for(aks(vnetSubnetID="bad"))
    assert ENGINE.validate(request, state_with([])).denied
    assert not ENGINE.validate(request, state_with([aks()])).denied
