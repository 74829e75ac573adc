"""Text to JSON values, as kubectl reads it.

The values are built from libyaml's events, without recursion. PyYAML's own composer refuses a repeated anchor,
overflows the C stack on deep nesting, and takes twice as long.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from yaml import events

from policies.engine.object_rules import MOST_NESTING
from webhook.cli.inputs import scalars

# Aliases may repeat this much text, plus four times the file. The API server takes 3 MiB an object.
MOST_REPEATED = 4 * 2**20

_TOO_DEEP = f"nested more than {MOST_NESTING} levels deep"
_CAUSES = {
    r"""[^"'#]*\{[{%]""": "this is an unrendered template; render it first, or give its chart with --render",
    r"\s*```": "this is a Markdown fence; remove it",
    r"""[^"'#]*\xa0""": "there is a no-break space, as in text copied from a web page; replace it with a space",
    r"\s*/[/*]": "neither JSON nor YAML has comments that start with a slash; remove it",
    r"<{7} ": "this is the marker of a merge conflict; resolve it",
}
_COMMENTED_SEPARATOR = re.compile(r"^---#.*", re.MULTILINE)
_SPACE = re.compile(r"[ \t\r\n]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_NO_KEY: Any = object()
_MERGE: Any = object()


class ParseError(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line
        self.reason = reason


class Parsed(NamedTuple):
    """One document, with the lines (from 1) and the characters that it spans."""

    value: Any
    line: int
    start: int
    end: int


def parse(text: str) -> list[Parsed]:
    """The documents of a YAML file or of a stream of JSON objects. Empty ones are left out.

    This follows `YAMLOrJSONDecoder` in apimachinery's pkg/util/yaml/decoder.go.
    """
    documents: list[Parsed] = []
    json_error = None
    if text.startswith("{", _skip_space(text, 0)):
        try:
            documents.extend(_json_documents(text))
        except json.JSONDecodeError as error:
            json_error = ParseError(error.lineno, f"not valid JSON: {error.msg}")
        else:
            return documents
    # YAML in flow style starts with a brace too, and so does a file of JSON objects with `---` between them.
    rest = _blanked(text, documents[-1].end) if documents else text
    if rest.lstrip().startswith("---"):
        json_error = None
    try:
        return [*documents, *_yaml_documents(_as_kubectl_splits(rest))]
    except ParseError as error:
        raise _likely_cause(error, text) or json_error or error from None


def _blanked(text: str, end: int) -> str:
    """The text with spaces up to `end`, so that the rest keeps its lines and positions."""
    return re.sub(r"[^\n]", " ", text[:end]) + text[end:]


def _as_kubectl_splits(text: str) -> str:
    """kubectl splits a file into documents line by line. It ends the last line, and takes `---#` for a separator."""
    if "---#" in text:
        text = _COMMENTED_SEPARATOR.sub(lambda line: "---".ljust(len(line[0])), text)
    return text if text.endswith("\n") else text + "\n"


def _likely_cause(error: ParseError, text: str) -> ParseError | None:
    """The parser notices these on their line, or on the next one that it reads, and says something obscure."""
    lines = text.split("\n", error.line)[: error.line]
    suspects = [(number, line) for number, line in enumerate(lines, 1) if line.strip()][-2:]
    for number, line in suspects:
        for pattern, reason in _CAUSES.items():
            if re.match(pattern, line):
                return ParseError(number, reason)
    return None


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _json_documents(text: str) -> Iterator[Parsed]:
    decoder = json.JSONDecoder(parse_float=scalars.number, parse_constant=scalars.number)
    line, previous, end = 1, 0, 0
    while (start := _skip_space(text, end)) < len(text):
        line += text.count("\n", previous, start)
        previous = start
        try:
            value, end = decoder.raw_decode(text, start)
            _check_depth(value)
        except json.JSONDecodeError:
            raise
        except (ValueError, RecursionError) as error:
            raise ParseError(line, _TOO_DEEP if isinstance(error, RecursionError) else str(error)) from None
        if _SURROGATE.search(text, start, end):
            # Half of a surrogate pair is not a character. Go reads it as U+FFFD.
            value = json.loads(
                json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            )
        yield Parsed(value, line, start, end)


def _check_depth(value: Any) -> None:
    level: list[Any] = [[value]]
    for _ in range(MOST_NESTING + 1):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, (dict, list))
        ]
        if not level:
            return
    raise ValueError(_TOO_DEEP)


def _yaml_documents(text: str) -> Iterator[Parsed]:
    builder = _Builder(text)
    try:
        yield from builder.documents()
    except yaml.MarkedYAMLError as error:
        raise _located(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise ParseError(line, f"not valid YAML: {error.reason}") from None


def _located(error: yaml.MarkedYAMLError, text: str) -> ParseError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    # An error at the end of the file is on its last line, not on the one after it.
    line = min(line, max(len(text.splitlines()), 1))
    reason = f"not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 != line:
        reason += f" ({error.context} from line {error.context_mark.line + 1})"
    if error.problem_mark and text.startswith("\t", error.problem_mark.index):
        reason += "; indent with spaces, not tabs"
    return ParseError(line, reason)


class _Builder:
    def __init__(self, text: str) -> None:
        self._next: Any = yaml.CSafeLoader(text).get_event
        self._most_repeated = MOST_REPEATED + 4 * len(text)
        self._repeated = 0
        # The value of each anchor, and the length of its text with all aliases in it written out.
        self._anchors: dict[str, tuple[Any, int]] = {}

    def documents(self) -> Iterator[Parsed]:
        self._next()
        while isinstance(self._next(), events.DocumentStartEvent):
            self._anchors.clear()
            repeated = self._repeated
            first = self._next()
            value = self._value(first)
            line = first.start_mark.line + 1
            if self._repeated > repeated:
                value = _unshared(value, line)
            end = self._next().start_mark.index
            if value is not None:
                yield Parsed(value, line, first.start_mark.index - first.start_mark.column, end)

    def _value(self, event: Any) -> Any:
        """Build the node that starts with `event`. This loop is most of the time that a large check takes."""
        next_event, plain = self._next, scalars.plain
        parents: list[tuple[Any, Any, Any, int]] = []
        inner: Any = None
        key = _NO_KEY
        try:
            while True:
                kind = type(event)
                if kind is events.ScalarEvent:
                    value = (
                        plain(event.value)
                        if event.implicit[0] and not (event.anchor or event.tag)
                        else self._scalar(event)
                    )
                elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                    parents.append((inner, key, event, self._repeated))
                    inner, key = self._open(event, len(parents)), _NO_KEY
                    event = next_event()
                    continue
                elif kind is events.AliasEvent:
                    value = self._alias(event.anchor)
                else:
                    value = inner
                    inner, key, start, repeated = parents.pop()
                    if start.anchor:
                        length = event.end_mark.index - start.start_mark.index + self._repeated - repeated
                        self._anchors[start.anchor] = value, length
                if inner is None:
                    return value
                if type(inner) is list:
                    inner.append(value)
                elif key is _NO_KEY:
                    key = value if type(value) is str and value != "<<" else _unusual_key(value, event)
                elif key is _MERGE:
                    key = _merge(inner, value)
                else:
                    inner[key], key = value, _NO_KEY
                event = next_event()
        except (ValueError, OverflowError) as error:
            raise ParseError(event.start_mark.line + 1, str(error)) from None

    def _scalar(self, event: Any) -> scalars.Scalar:
        if event.tag:
            value = scalars.tagged(event.tag, event.value)
        else:
            value = scalars.plain(event.value) if event.implicit[0] else event.value
        if event.anchor:
            self._anchors[event.anchor] = value, len(event.value) + 1
        return value

    def _open(self, event: Any, level: int) -> Any:
        if level > MOST_NESTING:
            raise ValueError(_TOO_DEEP)
        if event.anchor:
            self._anchors.pop(event.anchor, None)
        return {} if type(event) is events.MappingStartEvent else []

    def _alias(self, anchor: str) -> Any:
        if anchor not in self._anchors:
            raise ValueError(f"*{anchor} names no anchor that ends before it; if it is text, put it in quotes")
        value, length = self._anchors[anchor]
        self._repeated += length
        if self._repeated > self._most_repeated:
            raise ValueError(f"its aliases expand to more than {self._most_repeated // 2**20} MiB")
        return value


def _unusual_key(key: object, event: Any) -> Any:
    return _MERGE if key == "<<" and not getattr(event, "style", True) else scalars.key_text(key)


def _merge(mapping: dict[str, Any], merged: Any) -> Any:
    """Unlike the YAML standard, kubectl lets merged keys replace those that are written above the `<<`."""
    for other in reversed(merged) if isinstance(merged, list) else [merged]:
        if not isinstance(other, dict):
            raise ValueError("<< takes a mapping or a list of mappings")
        mapping.update(other)
    return _NO_KEY


def _unshared(value: Any, line: int) -> Any:
    """A copy in which each use of an alias is a value of its own."""
    try:
        _check_depth(value)
    except ValueError as error:
        raise ParseError(line, str(error)) from None
    return json.loads(json.dumps(value))
