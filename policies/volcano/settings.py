"""The section `families.volcano` of the configuration. The family `hypernode` reads it too."""

import re

from policies.engine import Settings, View
from policies.engine.text import quoted
from policies.kube.names import is_dns_label

MINOR_RELEASE = r"v([0-9]{1,6})\.([0-9]{1,6})"
_is_release = re.compile(MINOR_RELEASE).fullmatch
_is_name = re.compile(r"[A-Za-z0-9][-A-Za-z0-9_./]*").fullmatch


class Additions(View, forbid_unknown_fields=True):
    """What one release adds to the one before it."""

    controllers: tuple[str, ...] = ()
    # Controllers that `*` starts, but the default list does not.
    off_by_default: tuple[str, ...] = ()
    gates: tuple[str, ...] = ()


class VolcanoSettings(Settings):
    # Where Volcano runs. A tenant can copy its objects, so those in other namespaces say nothing about the cluster.
    namespaces: tuple[str, ...] = ("volcano-system", "kube-system")
    # What a private build has in every release.
    controllers: tuple[str, ...] = ()
    gates: tuple[str, ...] = ()
    discovery_sources: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    releases: dict[str, Additions] = {}

    def errors(self) -> list[str]:
        names = [*self.controllers, *self.gates, *self.actions, *self.plugins]
        for added in self.releases.values():
            names += (*added.controllers, *added.off_by_default, *added.gates)
        return [
            *(f"{quoted(key)} is not a release; write it like v1.16" for key in self.releases if not _is_release(key)),
            *(
                f"{quoted(name)} is not a valid name of a controller, gate, action or plugin"
                for name in names
                if not _is_name(name)
            ),
            *(f"{quoted(name)} is not a valid namespace name" for name in self.namespaces if not is_dns_label(name)),
        ]
