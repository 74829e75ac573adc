"""Prints charts/usher/files/families.yaml, from which the chart renders its webhooks and RBAC."""

import yaml

from policies.builtin import FAMILIES
from policies.volcano.hypernode.settings import HyperNodeSettings
from webhook.registration import conditions, needs, webhooks


def render() -> str:
    named = needs.for_named_resources("policy", [])
    data = {
        "families": {family.name: needs.needs_of(family) for family in FAMILIES},
        # The chart fills in the rules of users' policies.
        "policies": {
            "named": named,
            "byVolcano": needs.for_volcano(named, []),
            "wildcard": needs.for_wildcards("policy", []),
        },
        "annotations": webhooks.ANNOTATIONS,
        "volcanoAccounts": HyperNodeSettings().controller_accounts,
        "byAccount": conditions.BY_ACCOUNT,
        "coveredBy": conditions.COVERED_BY,
    }
    text = yaml.safe_dump(needs.as_plain(data), sort_keys=False, default_flow_style=None, width=120)
    return f"# Generated from the families' declarations by `make generate`. Do not edit.\n{text}"


if __name__ == "__main__":
    print(render(), end="")
