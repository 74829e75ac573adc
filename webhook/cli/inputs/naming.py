"""Objects that the user names as `KIND/NAME` or `KIND/NAMESPACE/NAME`, with kinds spelled as kubectl takes them."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from policies.engine.kinds import Kind
from policies.engine.manifest import Manifest
from policies.engine.text import did_you_mean, listed, quoted
from webhook.cli.errors import CommandError

# As Kubernetes and the upstreams' CRDs declare them. KubeFleet and Karmada give their bindings the same ones.
_SHORT_NAMES = {
    "AKSNodeClass": ("aksnc", "aksncs"),
    "ClusterOverridePolicy": ("cop",),
    "ClusterPropagationPolicy": ("cpp",),
    "ClusterResourceBinding": ("crb",),
    "ClusterResourcePlacement": ("crp",),
    "ClusterStagedUpdateRun": ("csur",),
    "ClusterStagedUpdateStrategy": ("csus",),
    "ConfigMap": ("cm",),
    "CronJob": ("cj",),
    "DaemonSet": ("ds",),
    "Deployment": ("deploy",),
    "EC2NodeClass": ("ec2nc", "ec2ncs"),
    "HyperNode": ("hn",),
    "Job.batch.volcano.sh": ("vcjob", "vj"),
    "MemberCluster": ("cluster",),
    "Namespace": ("ns",),
    "Node": ("no",),
    "OverridePolicy": ("op",),
    "PodGroup": ("pg", "podgroup-v1beta1"),
    "PropagationPolicy": ("pp",),
    "RAGEngine": ("rag",),
    "ResourceBinding": ("rb",),
    "ResourcePlacement": ("rp",),
    "Service": ("svc",),
    "StagedUpdateRun": ("sur",),
    "StagedUpdateStrategy": ("sus",),
    "StatefulSet": ("sts",),
    "Workspace": ("wk", "wks"),
}


def _spellings(group: str, kind: str, plural: str) -> set[str]:
    names = {kind.lower(), plural, *_SHORT_NAMES.get(kind, ()), *_SHORT_NAMES.get(f"{kind}.{group}", ())}
    return names | {f"{name}.{group}" for name in names if group}


class ObjectName(NamedTuple):
    kind: str
    # Empty if the user gave none.
    namespace: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "ObjectName":
        parts = text.split("/")
        if len(parts) not in (2, 3) or not all(parts):
            raise CommandError(f"write KIND/NAME or KIND/NAMESPACE/NAME, not {quoted(text)}")
        return cls(parts[0], parts[1] if len(parts) == 3 else "", parts[-1])

    def kinds_among(self, kinds: Iterable[Kind]) -> list[Kind]:
        return [kind for kind in kinds if self.kind.lower() in _spellings(kind.group, kind.name, kind.plural)]

    def find(self, manifests: Collection[Manifest], kinds: Collection[Kind], default_namespace: str) -> list[Manifest]:
        """The objects that match, which is at least one. The name and the namespace may be globs.

        Without a namespace they are those of the default one, or else of the only namespace that has any.
        """
        of_kind = self._of_kind(manifests, kinds)
        in_namespace = [each for each in of_kind if not self.namespace or fnmatchcase(each.key[0], self.namespace)]
        found = [each for each in in_namespace if fnmatchcase(each.key[1], self.name)]
        if not found:
            kind = of_kind[0].kind_name if of_kind else self.kinds_among(kinds)[0].name
            where = f" in the namespace {quoted(self.namespace)}" if self.namespace else ""
            hint = did_you_mean(self.name, (each.key[1] for each in in_namespace))
            raise CommandError(f"there is no {kind} {quoted(self.name)}{where}{hint}")
        if not self.namespace:
            found = [each for each in found if each.key[0] == default_namespace] or found
        self._refuse_ambiguity(found)
        return found

    def _of_kind(self, manifests: Collection[Manifest], kinds: Collection[Kind]) -> list[Manifest]:
        """A kind that no family declares is known by the objects that are there."""
        plurals = {(each.group, each.kind_name): f"{each.kind_name.lower()}s" for each in manifests}
        plurals |= {(kind.group, kind.name): kind.plural for kind in kinds}
        spellings = {kind: _spellings(*kind, plural) for kind, plural in plurals.items()}
        meant = {kind for kind, names in spellings.items() if self.kind.lower() in names}
        if not meant:
            hint = did_you_mean(self.kind, (name for names in spellings.values() for name in sorted(names)))
            raise CommandError(f"the objects that usher has read include no kind {quoted(self.kind)}{hint}")
        return [each for each in manifests if (each.group, each.kind_name) in meant]

    def _refuse_ambiguity(self, found: Collection[Manifest]) -> None:
        kinds = sorted({f"{each.kind_name}.{each.group}" for each in found})
        if len(kinds) > 1:
            raise CommandError(f"{quoted(self.kind)} could be any of {listed(kinds)}; write one of these")
        namespaces = sorted({each.key[0] for each in found})
        if len(namespaces) > 1 and not self.namespace:
            kind = next(iter(found)).kind_name
            remedy = f"write {kind}/NAMESPACE/{self.name}"
            raise CommandError(f"there is a {kind} {quoted(self.name)} in each of {listed(namespaces)}; {remedy}")
