"""MIME user data, as the AWS provider reads it on AL2 and AL2023.

It follows `pkg/providers/amifamily/bootstrap/mime/mime.go`, which uses Go's `net/mail` and `mime/multipart`. Python's
`email` package forgives most of what those refuse. A defect names a line, and never holds any of the text.
"""

import re
from typing import NamedTuple

from policies.kube.golang import trim_space

_BLANKS = (" ", "\t")
_NEED_QUOTES = frozenset('()<>@,:\\"/[]?= \t')

_boundary = re.compile(r';\s*boundary([*0-9]*)\s*=\s*(?:"((?:[^"\\]|\\.)*+)"|([^;]*))', re.IGNORECASE).search
# Go takes any name for a header. This only tells a real header from a YAML key, to choose the remedy.
_looks_like_a_header = re.compile(r"(?:[A-Z]|(?i:content|mime|x)-)[\w-]*").fullmatch


class MimeDefect(NamedTuple):
    what: str
    remedy: str


class MimeReport(NamedTuple):
    # Why the text is not a multipart archive at all.
    wrong_type: str | None = None
    # The parser stops at this defect, and no node launches.
    fatal: MimeDefect | None = None
    # The parser passes over these, and content is lost.
    losses: tuple[MimeDefect, ...] = ()


class _HeaderBlock(NamedTuple):
    # The first value of each name, as it is written.
    headers: dict[str, str]
    # The index of the line after the empty one that ends the block.
    end: int


def is_mime(text: str) -> bool:
    return trim_space(text).startswith(("MIME-Version:", "Content-Type:"))


def read_mime(text: str) -> MimeReport:
    lines = [line.removesuffix("\r") for line in _trim_leading(text).removesuffix("\n").split("\n")]
    block = _read_headers(lines, 0)
    content_type = None if isinstance(block, MimeDefect) else _content_type(block.headers)
    if isinstance(block, _HeaderBlock) and content_type is None:
        return MimeReport(wrong_type="has no Content-Type header")
    if content_type is not None and not content_type.lower().startswith("multipart/"):
        return MimeReport(wrong_type="is not multipart")
    if text != _trim_leading(text):
        return MimeReport(fatal=MimeDefect("white space comes before the header in line 1", "remove it"))
    if isinstance(block, MimeDefect):
        return MimeReport(fatal=block)
    return _read_body(lines, block.end, content_type or "")


def _trim_leading(text: str) -> str:
    return text[text.find(trim_space(text)[:1]) :]


def _content_type(headers: dict[str, str]) -> str | None:
    return next((value for name, value in headers.items() if name.lower() == "content-type"), None)


def _read_body(lines: list[str], start: int, content_type: str) -> MimeReport:
    match = _boundary(content_type)
    if match is None:
        return MimeReport(wrong_type="names no boundary")
    continuation, in_quotes, unquoted = match.groups("")
    if continuation:
        # The boundary is encoded or split as in RFC 2231, so its delimiters are not known here.
        return MimeReport()
    boundary = unquoted.strip() or re.sub(r'\\(["\\])', r"\1", in_quotes)
    if not boundary:
        return MimeReport(wrong_type="names no boundary")
    if not _NEED_QUOTES.isdisjoint(unquoted.strip()):
        what = "the boundary in its first headers has a character that needs quotes"
        return MimeReport(fatal=MimeDefect(what, "put the boundary in double quotes"))
    if content_type[match.end() :].strip()[:1] not in ("", ";"):
        what = "other text follows the boundary in its first headers"
        return MimeReport(fatal=MimeDefect(what, "end the headers with a wholly empty line"))
    return _read_parts(lines, start, f"--{boundary}")


def _read_parts(lines: list[str], start: int, opening: str) -> MimeReport:
    closing = f"{opening}--"
    bare = [line.rstrip(" \t") for line in lines]

    def next_delimiter(position: int) -> int | None:
        return next((i for i in range(position, len(lines)) if bare[i] in (opening, closing)), None)

    losses = []
    has_part = False
    delimiter = next_delimiter(start)
    while delimiter is not None and bare[delimiter] == opening:
        block = _read_headers(lines, delimiter + 1)
        if isinstance(block, MimeDefect):
            return MimeReport(fatal=block)
        if "apiVersion" in block.headers or "kind" in block.headers:
            what = f"the YAML of the part that starts in line {delimiter + 1} is read as headers"
            losses.append(MimeDefect(what, "put an empty line after the part's Content-Type"))
        if block.end > len(lines):
            # The text ends among the headers, which Go takes for the end of the archive.
            break
        following = next_delimiter(block.end)
        if following is None:
            what = f"the part that starts in line {delimiter + 1} never ends"
            return MimeReport(fatal=MimeDefect(what, "add the closing delimiter: --, the boundary and --"))
        has_part, delimiter = True, following
    stray = None if has_part else _first_text(bare, start, (opening, closing))
    if delimiter is not None and bare[delimiter] == closing and opening in bare[delimiter:]:
        what = f"the part in line {bare.index(opening, delimiter) + 1} follows the closing delimiter"
        losses.append(MimeDefect(what, f"remove the last -- from line {delimiter + 1}"))
    elif stray and not losses:
        what = f"the text from line {stray} is in no part"
        losses.append(MimeDefect(what, "start each part with -- and the header's boundary, without indentation"))
    return MimeReport(losses=tuple(losses))


def _first_text(bare: list[str], start: int, delimiters: tuple[str, str]) -> int | None:
    """The number of the first line of the body that holds anything but a delimiter."""
    return next((i + 1 for i in range(start, len(bare)) if bare[i] and bare[i] not in delimiters), None)


def _read_headers(lines: list[str], start: int) -> _HeaderBlock | MimeDefect:
    """A block ends at a wholly empty line. A line that starts with a blank continues the one before."""
    headers: dict[str, str] = {}
    position = start
    remedy = ""
    if position < len(lines) and lines[position].startswith(_BLANKS):
        return MimeDefect(f"the headers in line {position + 1} start with a blank", "remove the indentation")
    while position < len(lines) and lines[position]:
        first = position
        position += 1
        while position < len(lines) and lines[position].startswith(_BLANKS):
            position += 1
        name, colon, value = " ".join(line.strip() for line in lines[first:position]).partition(":")
        if not colon:
            what = f"line {first + 1} is read as a header and has no colon"
            return MimeDefect(what, remedy or "put an empty line before it")
        if not (remedy or _looks_like_a_header(name)):
            remedy = f"put an empty line before line {first + 1}, where the content starts"
        headers.setdefault(name, value.strip())
    return _HeaderBlock(headers, position + 1)
