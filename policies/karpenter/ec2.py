"""The view of an EC2NodeClass, and its image family."""

from typing import Any

from msgspec import field

from policies.engine import Object, Problem, Problems, Rules, View, lazy
from policies.engine.text import did_you_mean, quoted
from policies.karpenter.classes import ClassReview

# The family of each alias.
FAMILIES = {
    "al2": "AL2",
    "al2023": "AL2023",
    "bottlerocket": "Bottlerocket",
    "windows2019": "Windows2019",
    "windows2022": "Windows2022",
    "windows2025": "Windows2025",
}
_AMI_FAMILIES = (*FAMILIES.values(), "Custom")
_LONGEST_ALIAS = 30


class Term(View):
    """A selector term of any list. The schema tells an empty field from an absent one."""

    tags: dict[str, str] | None = None
    id: str | None = None
    name: str | None = None
    alias: str | None = None
    owner: str | None = None
    ssm_parameter: str | None = None
    owner_id: str | None = field(default=None, name="ownerID")
    instance_match_criteria: str | None = None


class EC2Spec(View):
    ami_family: str | None = None
    ami_selector_terms: tuple[Term, ...] | None = None
    subnet_selector_terms: tuple[Term, ...] | None = None
    security_group_selector_terms: tuple[Term, ...] | None = None
    capacity_reservation_selector_terms: tuple[Term, ...] | None = None
    placement_group_selector: Term | None = None
    # An open map in the newest CRD.
    kubelet: dict[str, Any] = {}
    user_data: str = ""

    @property
    def aliases(self) -> list[tuple[int, str]]:
        return [(i, term.alias) for i, term in enumerate(self.ami_selector_terms or ()) if term.alias is not None]

    @property
    def alias_family(self) -> str:
        return next((FAMILIES.get(alias.partition("@")[0], "") for _, alias in self.aliases), "")


class EC2NodeClass(Object):
    spec: EC2Spec | None = None

    @property
    def family(self) -> str:
        """The family that decides how a node boots. Empty if the class names none."""
        return (self.spec.ami_family or self.spec.alias_family) if self.spec else ""


class EC2Review(ClassReview[EC2NodeClass]):
    @lazy
    def spec(self) -> EC2Spec:
        return self.obj.spec or EC2Spec()

    @lazy
    def family(self) -> str:
        return self.obj.family


RULES = Rules[EC2Review]()


@RULES.deny("nodeclass.ec2-spec", upstream="controller")
def no_spec(review: EC2Review) -> Problems:
    """An EC2NodeClass has no `spec`, so it selects no subnet and is never Ready."""
    if review.obj.spec is None:
        message = "is missing, so the class would never be Ready; give a role and AMI, subnet and security group terms"
        yield Problem("spec", message)


@RULES.deny("nodeclass.ec2-alias", upstream="schema, except for a second @")
def bad_alias(review: EC2Review) -> Problems:
    """An AMI alias is not `family@version` with a known family. On a second `@` the Karpenter process exits."""
    for i, alias in review.spec.aliases:
        if fault := _alias_fault(alias):
            yield Problem(f"spec.amiSelectorTerms[{i}].alias", f"{quoted(alias)} {fault}", alias)


@RULES.deny("nodeclass.ec2-ami-family", upstream="schema")
def bad_family(review: EC2Review) -> Problems:
    """`amiFamily` is unknown, contradicts the alias, or is missing where there is no alias."""
    spec = review.spec
    written = spec.ami_family
    if written is None:
        if spec.ami_selector_terms and not spec.aliases:
            yield Problem("spec.amiFamily", f"is required without an alias; use one of {', '.join(_AMI_FAMILIES)}")
    elif written not in _AMI_FAMILIES:
        remedy = did_you_mean(written, _AMI_FAMILIES) or f"; use one of {', '.join(_AMI_FAMILIES)}"
        yield Problem("spec.amiFamily", f"{quoted(written)} is no AMI family{remedy}", written)
    elif spec.alias_family and written not in (spec.alias_family, "Custom"):
        message = f"{written} contradicts the alias, whose images are {spec.alias_family}; remove it, or use Custom"
        yield Problem("spec.amiFamily", message, (written, spec.alias_family))


def _alias_fault(alias: str) -> str | None:
    family, _, version = alias.partition("@")
    if "@" in version:
        return "has a second @, on which the Karpenter process exits; write family@version"
    if not version:
        return "has no version; write family@version, such as al2023@latest"
    if family not in FAMILIES:
        return f"names no AMI family; start it with one of {', '.join(FAMILIES)}"
    if family.startswith("windows") and version != "latest":
        return f"pins a version, which Windows aliases cannot; write {family}@latest"
    if len(alias) > _LONGEST_ALIAS:
        return f"is longer than the {_LONGEST_ALIAS} characters that the schema allows; use a published version"
    return None
