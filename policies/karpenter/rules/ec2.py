"""The `spec` of an EC2NodeClass as a whole, and its AMI family."""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules
from policies.engine.text import did_you_mean, quoted
from policies.karpenter.review import EC2Review
from policies.karpenter.views import ALIAS_FAMILIES

_AMI_FAMILIES = (*ALIAS_FAMILIES.values(), "Custom")
_LONGEST_ALIAS = 30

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
        faults = list(_alias_faults(alias))
        # The same finding for each fault, so that an update may mend some of them.
        for fault in faults:
            yield Problem(f"spec.amiSelectorTerms[{i}].alias", f"{quoted(alias)} {faults[0]}", fault)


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
        yield Problem("spec.amiFamily", f"{quoted(written)} is not an AMI family{remedy}", written)
    elif spec.alias_family and written not in (spec.alias_family, "Custom"):
        message = f"{written} contradicts the alias, whose images are {spec.alias_family}; remove it, or use Custom"
        yield Problem("spec.amiFamily", message, (written, spec.alias_family))


def _alias_faults(alias: str) -> Iterator[str]:
    family, _, version = alias.partition("@")
    if "@" in version:
        yield "has a second @, on which the Karpenter process exits; write family@version"
    if not version:
        yield "has no version; write family@version, such as al2023@latest"
    if family not in ALIAS_FAMILIES:
        yield f"starts with {quoted(family)}, which is not an AMI family; use one of {', '.join(ALIAS_FAMILIES)}"
    elif family.startswith("windows") and version not in ("", "latest"):
        yield f"pins a version, which Windows aliases cannot; write {family}@latest"
    if len(alias) > _LONGEST_ALIAS:
        yield f"is longer than the {_LONGEST_ALIAS} characters that the schema allows; use a published version"
