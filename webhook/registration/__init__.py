"""What usher asks of the API server: which requests to send it, and what it may read.

`needs.py` is the one source. It turns the families' declarations into data, which `webhooks.py` assembles for
`usher manifests` and the chart assembles from its values.
"""

from webhook.registration.webhooks import CONFIGURATION_KINDS, MUTATING, VALIDATING, configurations

__all__ = ["CONFIGURATION_KINDS", "MUTATING", "VALIDATING", "configurations"]
