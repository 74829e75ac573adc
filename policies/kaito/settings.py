"""The `families.kaito` section of the configuration."""

from policies.engine import Settings, View
from policies.engine.text import quoted
from policies.kaito.model import history
from policies.kaito.model.gate_list import is_gate_name
from policies.kube.names import is_dns_label


class ReleaseSettings(View, forbid_unknown_fields=True):
    # The built-in release that this one starts from. By default that is itself, or else the newest.
    like: str = ""
    gates: dict[str, bool] = {}
    removed_gates: tuple[str, ...] = ()


class KaitoSettings(Settings):
    # A Deployment counts as the cluster's KAITO only here, because a tenant can copy everything in one.
    namespaces: tuple[str, ...] = ("kaito-workspace", "kaito-ragengine", "kube-system")
    # Gates that every release has besides its own, with their defaults.
    gates: dict[str, bool] = {}
    # By image tag.
    releases: dict[str, ReleaseSettings] = {}

    def errors(self) -> list[str]:
        gates = [*self.gates, *(gate for release in self.releases.values() for gate in release.gates)]
        return [
            *(f"namespaces: {quoted(name)} is not a namespace" for name in self.namespaces if not is_dns_label(name)),
            *(
                f"releases[{tag}].like: {quoted(release.like)} is not a built-in release, such as {history.NEWEST}"
                for tag, release in self.releases.items()
                if release.like and release.like.removeprefix("v") not in history.RELEASES
            ),
            *(f"{quoted(gate)} cannot be the name of a gate" for gate in gates if not is_gate_name(gate)),
        ]
