"""`spec.userData` of an EC2NodeClass, which each AMI family reads in its own way.

Messages never quote it, because it often holds credentials.
"""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.karpenter.model.bottlerocket import NotToml
from policies.karpenter.model.mime import is_mime
from policies.karpenter.review import EC2Review

RULES = Rules[EC2Review](when=lambda review: review.spec.user_data)

USER_DATA = "spec.userData"
_MOST_BYTES = 16384
_DEEPEST_YAML = 100
_STEPS_PER_YAML_CHARACTER = 20


@RULES.deny("nodeclass.ec2-user-data", upstream="controller")
def unusable(review: EC2Review) -> Iterator[Problem | Unchecked]:
    """`userData` is not TOML on Bottlerocket, is MIME but not multipart on Amazon Linux, or exceeds EC2's 16 KiB.
    Syntax that came with TOML 1.1 is a warning."""
    size = len(review.spec.user_data.encode())
    # On Bottlerocket the provider writes the text out again, so its size here says little.
    if size > _MOST_BYTES and review.family != "Bottlerocket":
        message = f"has {size} bytes and EC2 takes {_MOST_BYTES}, so no node would launch; fetch the rest at boot"
        yield Problem(USER_DATA, message, "size")
    if isinstance(review.toml, Unchecked):
        yield review.toml
    elif isinstance(review.toml, NotToml) and review.toml.may_be_newer:
        message = (
            f"is not TOML 1.0 {review.toml.position}, and only the newest providers read 1.1, so nodes may fail to "
            "launch; keep an inline table on one line without a last comma, and write \\u escapes for \\e and \\x"
        )
        yield Problem(USER_DATA, message, "version", warn_only=True)
    elif isinstance(review.toml, NotToml):
        fault = f"is not TOML {review.toml.position}".rstrip()
        is_script = review.spec.user_data.lstrip().startswith("#!")
        remedy = "write settings, not a script" if is_script else "correct the syntax"
        yield unusable_text(review, f"{fault}, so no Bottlerocket node would launch; {remedy}")
    if review.mime.wrong_type:
        message = (
            f"starts as MIME but {review.mime.wrong_type}, so no node would launch; "
            "use Content-Type: multipart/mixed with a boundary, or remove the headers"
        )
        yield unusable_text(review, message)


@RULES.deny("nodeclass.ec2-mime", upstream="controller")
def malformed_mime(review: EC2Review) -> Problems:
    """MIME user data has a header or a part that the provider cannot read, so no node launches."""
    defect = review.mime.fatal
    if defect:
        yield unusable_text(review, f"{defect.what}, so no node would launch; {defect.remedy}")


@RULES.warn("nodeclass.ec2-mime-lost")
def lost_mime(review: EC2Review) -> Problems:
    """MIME user data has text that the provider passes over, so nodes launch without it."""
    for defect in review.mime.losses:
        yield Problem(USER_DATA, f"{defect.what}, so nodes would launch without it; {defect.remedy}")


@RULES.warn("nodeclass.ec2-user-data-suspect")
def suspect(review: EC2Review) -> Problems:
    """`userData` would not run as its author meant: on AL2023 a YAML mapping that is not a NodeConfig,
    and on Windows a text with its own `<powershell>` tag."""
    text = review.spec.user_data
    if review.family.startswith("Windows") and "<powershell>" in text.lower():
        message = "the provider pastes this inside its own <powershell> element, so the tags would nest; remove them"
        yield Problem(USER_DATA, message)
    elif review.family == "AL2023" and len(text) <= _MOST_BYTES and not is_mime(text):
        review.request.budget.spend(len(text) * _STEPS_PER_YAML_CHARACTER)
        if _is_other_mapping(text):
            message = (
                "this parses as a YAML mapping, so the provider passes it on as a NodeConfig and it never runs; "
                "add kind: NodeConfig, or wrap it in a MIME multipart"
            )
            yield Problem(USER_DATA, message)


def unusable_text(review: EC2Review, message: str, value: object = None) -> Problem:
    """A fault that stops every launch. It may have been there all along, behind one that stopped the parser."""
    if review.old_user_data_was_unreadable:
        message += " (not refused: the stored user data does not parse either)"
    return Problem(USER_DATA, message, value, warn_only=review.old_user_data_was_unreadable)


def _is_other_mapping(text: str) -> bool:
    """Whether the first YAML document is a mapping without `kind: NodeConfig`. Events expand no aliases."""
    if ":" not in text:
        return False
    import yaml

    # The keys and values of the top level, in turn. None stands for one that is not a scalar.
    top: list[str | None] = []
    depth = 0
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.DocumentEndEvent):
                break
            if isinstance(event, yaml.NodeEvent):
                if depth > _DEEPEST_YAML or not (depth or isinstance(event, yaml.MappingStartEvent)):
                    return False
                if depth == 1:
                    top.append(getattr(event, "value", None))
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
    except yaml.YAMLError:
        return False
    return bool(top) and ("kind", "NodeConfig") not in zip(top[::2], top[1::2], strict=True)
