"""Prints charts/usher/files/families.yaml, from which the chart renders its webhooks and RBAC."""

import json

import msgspec
import yaml

from policies.builtin import FAMILIES
from webhook.registration import NOT_VITAL, entries


def render() -> str:
    resources = {
        family.name: {
            "watched": sorted({table.kind.resource for table in family.tables}),
            "audited": sorted({kind.resource for policy in family.policies for kind in policy.kinds}),
        }
        for family in FAMILIES
    }
    data = json.loads(
        msgspec.json.encode({"resources": resources, "webhooks": entries(FAMILIES), "notVital": NOT_VITAL})
    )
    text = yaml.safe_dump(data, sort_keys=False, default_flow_style=None, width=120)
    return f"# Generated from the families' declarations by `make generate`. Do not edit.\n{text}"


if __name__ == "__main__":
    print(render(), end="")
