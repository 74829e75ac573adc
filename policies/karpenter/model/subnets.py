"""The id of an Azure subnet, as the provider's `pkg/controllers/nodeclass/status/subnet.go` compares it."""

import re

SUBNET_FORM = "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/VNET/subnets/NAME"

_subnet = re.compile(
    r"/subscriptions/([^/]+)/resourceGroups/([-\w().]{0,89}[-\w()])"
    r"/providers/Microsoft\.Network/virtualNetworks/([^/]+)/subnets/[^/]+",
    re.IGNORECASE | re.ASCII,
).fullmatch

# Subscription, resource group and name.
Network = tuple[str, ...]


def network_of(subnet: str) -> Network | None:
    """The virtual network of a subnet, or None if the text is not the id of a subnet."""
    match = _subnet(subnet)
    return match.groups() if match else None
