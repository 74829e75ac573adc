"""A YAML file inside a ConfigMap, decoded into Go's types."""

from typing import NamedTuple

from policies.volcano import go_yaml
from policies.volcano.go_yaml import Node, RepeatedKey, Scalar, YamlError, YamlTooLargeError


class LoadError(NamedTuple):
    """Why the program cannot load the file."""

    message: str
    # What tells this error from others. It does not change when the error moves to another line.
    identity: object
    # The text at fault, which is never shown.
    source: str


class EmbeddedFile:
    """A subclass reads the fields of one program's file. A value of the wrong type is noted and read as absent."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.errors: list[LoadError] = []
        self.has_syntax_error = False
        self.too_large = False
        self.repeated_keys: list[RepeatedKey] = []
        try:
            root, self.repeated_keys = go_yaml.load(text)
        except YamlTooLargeError:
            self.too_large = True
        except YamlError as error:
            self.has_syntax_error = True
            source = "".join(text.split("\n")[error.line - 1 : error.line]).strip()
            message = f"line {error.line} is not valid YAML ({error.problem[:80]})"
            self.errors.append(LoadError(message, (error.problem, source), source))
        else:
            document = self._mapping(root, "the document")
            if not self.errors:
                self._read(document)

    @property
    def loads(self) -> bool:
        return not (self.errors or self.too_large)

    def _read(self, document: dict[str, Node]) -> None:
        raise NotImplementedError

    def _expect(self, fits: bool, node: Node, path: str, wanted: str) -> None:
        if fits or node is None:
            return
        found, scalar = go_yaml.type_name(node), _first_scalar(node)
        place = f"{path} (line {scalar.line})" if scalar else path
        # A string of several lines is a block of YAML that slipped, and is the same fault whatever it holds.
        source = scalar.text if scalar and "\n" not in scalar.text else ""
        identity = (path.rpartition("]")[2], wanted, found, source if node is scalar else "")
        self.errors.append(LoadError(f"{place} must be {wanted}, not {found}", identity, source))

    def _mapping(self, node: Node, path: str, wanted: str = "a mapping") -> dict[str, Node]:
        self._expect(isinstance(node, dict), node, path, wanted)
        return node if isinstance(node, dict) else {}

    def _list(self, node: Node, path: str) -> list[Node]:
        self._expect(isinstance(node, list), node, path, "a list with a dash before each item")
        return node if isinstance(node, list) else []

    def _string(self, node: Node, path: str, wanted: str = "a string") -> str:
        """Go takes any scalar for a string."""
        self._expect(isinstance(node, Scalar), node, path, wanted)
        return node.text if isinstance(node, Scalar) else ""

    def _boolean(self, node: Node, path: str) -> bool | None:
        """A value such as `"true"` is an error, but is read as it was meant, so that its repair reveals no fault."""
        is_boolean = isinstance(node, Scalar) and isinstance(node.value, bool)
        self._expect(is_boolean, node, path, "true or false without quotes")
        return node.text.lower() in ("true", "yes", "y", "on", "1") if isinstance(node, Scalar) else None


def _first_scalar(node: Node) -> Scalar | None:
    while isinstance(node, list | dict):
        node = next(iter(node.values() if isinstance(node, dict) else node), None)
    return node
