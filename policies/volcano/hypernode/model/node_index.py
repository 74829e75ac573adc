"""Nodes by name and by label."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Collection, Mapping

from policies.kube.regex_literals import marked
from policies.volcano.hypernode.tables import Labels

# A set of names that the garbage collector never walks. Many labels are on one Node only, and a tuple is far smaller.
_Names = dict[str, None] | tuple[str]

_LONGEST_BLOCK = 512
# Names are printable ASCII, which sorts before DEL.
_AFTER_ALL_CHARACTERS = "\x7f"


class NameBlock:
    """Some hundreds of names in lower case, sorted."""

    __slots__ = ("_text", "names")

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self._text: str | None = None

    def add(self, name: str) -> None:
        insort(self.names, name)
        self._text = None

    def remove(self, name: str) -> None:
        del self.names[bisect_left(self.names, name)]
        self._text = None

    def starting_with(self, prefix: str) -> list[str]:
        return self.names[bisect_left(self.names, prefix) : bisect_left(self.names, prefix + _AFTER_ALL_CHARACTERS)]

    def containing_rarest(self, literals: Collection[str]) -> list[str]:
        """The names whose marked form contains the one of these strings that the fewest contain."""
        if self._text is None:
            self._text = "".join(f"{marked(name)}\n" for name in self.names)
        text = self._text
        if not all(literal in text for literal in literals):
            return []
        rarest = min(literals, key=text.count)
        found = []
        at = text.find(rarest)
        while at >= 0:
            start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
            found.append(text[start + 1 : end - 1])
            at = text.find(rarest, end)
        return found


class SortedNames:
    """Sorted blocks of sorted names, so that adding one costs the same however many there are."""

    def __init__(self) -> None:
        self._blocks = [NameBlock([])]
        # Each block holds the names from its floor up to the next block's.
        self._floors = [""]
        # The API server allows no capitals in a Node's name, but a file may have them. Every pattern tries these.
        self.with_capitals: set[str] = set()

    def add(self, name: str) -> None:
        if name != name.lower():
            self.with_capitals.add(name)
            return
        at = bisect_right(self._floors, name) - 1
        block = self._blocks[at]
        block.add(name)
        if len(block.names) > _LONGEST_BLOCK:
            half = len(block.names) // 2
            self._blocks[at : at + 1] = NameBlock(block.names[:half]), NameBlock(block.names[half:])
            self._floors.insert(at + 1, block.names[half])

    def remove(self, name: str) -> None:
        if name in self.with_capitals:
            self.with_capitals.remove(name)
            return
        at = bisect_right(self._floors, name) - 1
        self._blocks[at].remove(name)
        if at and not self._blocks[at].names:
            del self._blocks[at], self._floors[at]

    def blocks(self, prefix: str) -> list[NameBlock]:
        """The blocks that may hold a name with this prefix."""
        first = bisect_right(self._floors, prefix) - 1
        return self._blocks[first : bisect_right(self._floors, prefix + _AFTER_ALL_CHARACTERS)]


class NodeIndex:
    def __init__(self) -> None:
        self.labels: dict[str, Labels] = {}
        self.names = SortedNames()
        # How many Nodes have each label key.
        self.key_counts: Counter[str] = Counter()
        # Selectors use a few of a Node's dozens of keys, so a key is indexed only once it is asked for.
        self._by_label: dict[str, dict[str, _Names]] = {}

    def put(self, name: str, labels: Labels | None) -> None:
        """Store a Node, or with None forget it."""
        old = self.labels.get(name)
        if labels is None:
            self.names.remove(name)
            del self.labels[name]
        else:
            self.labels[name] = labels
            self._file(name, labels, old or {})
        if old is None:
            self.names.add(name)
        else:
            self._unfile(name, old, labels or {})

    def must_index(self, key: str) -> bool:
        """Whether `by_value` would first have to pass over all Nodes."""
        return key in self.key_counts and key not in self._by_label

    def by_value(self, key: str) -> Mapping[str, Collection[str]]:
        """The names of the Nodes that have this label key, by its value."""
        if self.must_index(key):
            by_value = self._by_label[key] = {}
            for name, labels in self.labels.items():
                if key in labels:
                    _add(by_value, labels[key], name)
        return self._by_label.get(key, {})

    def _file(self, name: str, labels: Labels, old: Labels) -> None:
        self.key_counts.update(labels.keys() - old.keys() if old else labels.keys())
        for key in self._by_label.keys() & labels.keys():
            if labels[key] != old.get(key):
                _add(self._by_label[key], labels[key], name)

    def _unfile(self, name: str, old: Labels, labels: Labels) -> None:
        for key in self._by_label.keys() & old.keys():
            if old[key] != labels.get(key):
                _remove(self._by_label[key], old[key], name)
        for key in old.keys() - labels.keys():
            self.key_counts[key] -= 1
            if not self.key_counts[key]:
                del self.key_counts[key]
                self._by_label.pop(key, None)


def _add(by_value: dict[str, _Names], value: str, name: str) -> None:
    names = by_value.get(value)
    if isinstance(names, dict):
        names[name] = None
    else:
        by_value[value] = dict.fromkeys((*names, name)) if names else (name,)


def _remove(by_value: dict[str, _Names], value: str, name: str) -> None:
    names = by_value[value]
    if isinstance(names, dict) and len(names) > 1:
        del names[name]
    else:
        del by_value[value]
