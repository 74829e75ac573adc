"""`spec.userData` of an EC2NodeClass, which each AMI family reads in its own way.

Messages never quote it, because it often holds credentials.
"""

import re
from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.karpenter.ec2 import EC2Review
from policies.kube.golang import trim_space

RULES = Rules[EC2Review]()

_PATH = "spec.userData"
_MOST_BYTES = 16384
# tomllib is slow on long texts, and quadratic in the parts of a dotted key.
_LONGEST_TOML = 4 * _MOST_BYTES
_MOST_DOTS_IN_A_LINE = 200
_DEEPEST_YAML = 100

_end_of_headers = re.compile(r"\n\r?\n").split
_content_type = re.compile(r"^content-type:(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.MULTILINE).search
_boundary = re.compile(r';\s*boundary[*0-9]*\s*=\s*(?:"[^"]|[^\s";])', re.IGNORECASE).search
_position = re.compile(r"\(at [^()]*\)$").search


@RULES.deny("nodeclass.ec2-user-data", upstream="controller")
def unusable(review: EC2Review) -> Iterator[Problem | Unchecked]:
    """`userData` is not TOML on Bottlerocket, is MIME but not multipart on Amazon Linux, or exceeds EC2's 16 KiB."""
    text = review.spec.user_data
    if not text:
        return
    if review.family == "Bottlerocket":
        # The provider writes this text out again, so its size here says little.
        yield from _toml_problems(text)
    elif (size := len(text.encode())) > _MOST_BYTES:
        message = f"has {size} bytes and EC2 takes {_MOST_BYTES}, so no node would launch; fetch the rest at boot"
        yield Problem(_PATH, message, "size")
    if review.family in ("AL2", "AL2023") and _is_mime(text) and (fault := _mime_fault(text)):
        message = (
            f"starts as MIME but {fault}, so no node would launch; "
            "use Content-Type: multipart/mixed with a boundary, or remove the headers"
        )
        yield Problem(_PATH, message, (fault, text))


@RULES.warn("nodeclass.ec2-user-data-suspect")
def suspect(review: EC2Review) -> Problems:
    """`userData` would not run as its author meant: on AL2023 a YAML mapping that is no NodeConfig or
    MIME behind white space, on Windows a text with its own `<powershell>` tag."""
    text = review.spec.user_data
    if review.family.startswith("Windows") and "<powershell>" in text.lower():
        message = "the provider pastes this inside its own <powershell> element, so the tags would nest; remove them"
        yield Problem(_PATH, message)
    elif review.family == "AL2023" and _is_mime(text):
        if text[0].isspace():
            yield Problem(_PATH, "white space before the MIME headers hides them from the provider's parser; remove it")
    elif review.family == "AL2023" and len(text) <= _MOST_BYTES and _is_other_mapping(text):
        message = (
            "this parses as a YAML mapping, so the provider passes it on as a NodeConfig and it never runs; "
            "add kind: NodeConfig, or wrap it in a MIME multipart"
        )
        yield Problem(_PATH, message)


def _is_mime(text: str) -> bool:
    return trim_space(text).startswith(("MIME-Version:", "Content-Type:"))


def _mime_fault(text: str) -> str | None:
    """Only the top-level headers are read: working examples have parts that a strict parser refuses."""
    header = _content_type(_end_of_headers(trim_space(text), maxsplit=1)[0])
    if header is None:
        return "has no Content-Type header"
    if not header[1].strip().lower().startswith("multipart/"):
        return "is not multipart"
    return None if _boundary(header[1]) else "names no boundary"


def _toml_problems(text: str) -> Iterator[Problem | Unchecked]:
    import tomllib

    if len(text) > _LONGEST_TOML or any(line.count(".") > _MOST_DOTS_IN_A_LINE for line in text.split("\n")):
        yield Unchecked("userData is too large to be read as TOML")
        return
    try:
        tomllib.loads(text)
    except RecursionError:
        yield Unchecked("userData nests too deeply to be read as TOML")
    except ValueError as error:
        where = f" {position[0]}" if (position := _position(str(error))) else ""
        message = f"is not TOML{where}, so no Bottlerocket node would launch; write settings, not a script"
        yield Problem(_PATH, message, ("toml", text))


def _is_other_mapping(text: str) -> bool:
    """Whether the first YAML document is a mapping without `kind: NodeConfig`. Events expand no aliases."""
    if ":" not in text:
        return False
    import yaml

    # The keys and values of the top level, in turn. None stands for one that is no scalar.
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
