"""One container of Volcano's controller manager: its two flags, read as the binary reads them.

Follows cmd/controller-manager/app/options/options.go.
"""

import re
from collections import Counter
from typing import NamedTuple

from policies.engine import lazy
from policies.engine.text import listed, quoted
from policies.kube import feature_gates, golang, pflag
from policies.kube.deployments import Argument, Container, command_line
from policies.volcano.controllers.model import controller_list, release_data
from policies.volcano.controllers.model.recognition import PROGRAM, image_name
from policies.volcano.controllers.model.releases import Catalog

CONTROLLERS, FEATURE_GATES = "controllers", "feature-gates"

_is_shell = re.compile(r"(?:a|ba|da|k|z)?sh|.*\.(?:ba)?sh").fullmatch
_flag_or_variable = re.compile(r"[$`]|(?<![\w-])--?(?:controller|feature[-_]?gate)s?(?![\w-])", re.IGNORECASE).search
_words = re.compile(r"\w[\w-]*|\*").findall
_variables = re.compile(r"\$\([^)$]+\)").findall
# Either flag, or an attempt at one: in another case, in the singular, or with its value after a space.
_flag_attempt = re.compile(r"\s*(?:(controller)|feature-?gate)s?(?:\s(.*))?", re.IGNORECASE | re.DOTALL).fullmatch


class Written(NamedTuple):
    """Some text, and the path of the argument that holds it."""

    text: str
    field: str


class Malformed(NamedTuple):
    """An argument that was meant as one of the two flags, and makes the process exit."""

    flag: str
    argument: Written
    # The value that was meant for it, if there is one.
    value: str
    # Only the name is wrong, which an unknown release may see differently.
    misnamed: bool


class Gate(NamedTuple):
    name: str
    # None if the item has no `=`.
    value: str | None
    field: str

    @property
    def is_on(self) -> bool | None:
        return golang.parse_bool(self.value or "")


def arguments_field(container: Container, path: str) -> str:
    """Where a finding about the whole command line of the container at `path` points."""
    return f"{path}.command" if container.command and not container.args else f"{path}.args"


class Manager:
    def __init__(self, container: Container, path: str, catalog: Catalog) -> None:
        self.name = container.name
        self._container = container
        self._container_path = path
        self.catalog = catalog
        self.release = catalog.release(container.tag, renamed=image_name(container) != PROGRAM)
        self.path = arguments_field(container, path)
        self.values: dict[str, list[Written]] = {CONTROLLERS: [], FEATURE_GATES: []}
        self.malformed: list[Malformed] = []
        # Arguments that are neither a flag nor its value, and flags that another flag took for its value.
        self.positional: list[Written] = []
        self.swallowed: list[Written] = []
        # Arguments with one dash and a controller's name: what is left of a list that was split at its commas.
        self.strays: list[Written] = []
        # Where the object does not show what the flags are, by flag.
        self.unreadable: dict[str, Written] = {}
        self._arguments: list[Argument] = []
        self.in_shell = any(_is_shell(text.rpartition("/")[2]) for text in container.command or container.args[:1])
        if self.in_shell:
            self.unreadable = dict.fromkeys(self.values, Written(container.program, self.path))
            return
        self._arguments = command_line(container, path).arguments
        # Behind a wrapper such as tini, the binary's own arguments start after its path.
        if container.command and container.program != PROGRAM:
            programs = [argument.text.rpartition("/")[2] for argument in self._arguments]
            del self._arguments[: programs.index(PROGRAM) + 1 if PROGRAM in programs else 0]
        for word in pflag.words([argument.text for argument in self._arguments], release_data.SWITCHES):
            self._read(word)

    def _read(self, word: pflag.Word) -> None:
        argument, holder = self._arguments[word.at], self._arguments[word.value_at]
        written, value = Written(argument.text, argument.field), Written(word.value or "", holder.field)
        attempt = _flag_attempt(word.name)
        if not argument.known and (argument.text.startswith("$(") or "$(" in word.name):
            self.unreadable = dict.fromkeys(self.values, written) | self.unreadable
        elif not word.dashes:
            self.positional.append(written)
        elif word.dashes == "--" and word.name in self.values and word.value is not None:
            self.values[word.name].append(value)
            if not holder.known:
                self.unreadable.setdefault(word.name, value)
        elif attempt:
            flag = CONTROLLERS if attempt[1] else FEATURE_GATES
            spaced = attempt[2] is not None
            meant = argument.text.split(None, 1)[-1] if attempt[2] else value.text
            misnamed = word.dashes == "--" and word.name != flag and not spaced
            self.malformed.append(Malformed(flag, written, meant, misnamed))
        elif word.dashes == "-" and word.name in self.catalog.controllers:
            self.strays.append(written)
        elif word.value_at != word.at and value.text.startswith((f"--{CONTROLLERS}", "--feature")):
            self.swallowed.append(value)

    @property
    def script_may_set_flags(self) -> bool:
        """Whether a shell's command line names either flag, or a variable that could hold one."""
        return any(map(_flag_or_variable, self._as_written.values()))

    def as_written(self, field: str) -> str:
        """An argument before the kubelet fills in its variables."""
        return self._as_written.get(field, "")

    def is_spelt_out(self, text: str) -> bool:
        """False for text that comes from the environment. It could be a credential, so no message repeats it."""
        return text in self._all_as_written

    def quote(self, text: str, field: str) -> str:
        """A part of the argument at `field`, as a message may show it."""
        written = self.as_written(field)
        variables = _variables(written) if "$(" in written and text not in written else ()
        names = dict.fromkeys(variable[:80] for variable in variables)
        return f"a value from {listed(names, 3)}" if names else quoted(text)

    @lazy
    def _as_written(self) -> dict[str, str]:
        parts = (("command", self._container.command), ("args", self._container.args))
        return {f"{self._container_path}.{part}[{i}]": text for part, texts in parts for i, text in enumerate(texts)}

    @lazy
    def _all_as_written(self) -> str:
        return "\0".join(self._as_written.values())

    @lazy
    def length(self) -> int:
        """How many characters the arguments have, with their variables filled in."""
        return sum(len(argument.text) for argument in self._arguments)

    @property
    def size(self) -> int:
        """How many items and faulty arguments there are to judge, at most."""
        values = (value for values in self.values.values() for value in values)
        faulty = (*self.malformed, *self.strays, *self.swallowed, *self.positional_items)
        return 1 + len(faulty) + sum(value.text.count(",") + 1 for value in values)

    @property
    def hidden_values(self) -> int:
        """How many faults keep a value from being judged item by item."""
        unparsed = sum(record is None for _, record in self.records)
        return len(self.malformed) + len(self.strays) + unparsed + sum("," in item.text for item in self.items)

    @property
    def words(self) -> Counter[str]:
        """The words of all arguments, without signs, quotes and other punctuation."""
        return Counter(word for argument in self._arguments for word in _words(argument.text))

    @property
    def words_in_values(self) -> Counter[str]:
        return Counter(word for values in self.values.values() for value in values for word in _words(value.text))

    @lazy
    def records(self) -> list[tuple[Written, pflag.Record | None]]:
        return [(value, pflag.string_slice(value.text)) for value in self.values[CONTROLLERS]]

    @lazy
    def items(self) -> list[Written]:
        """The items of all `--controllers` flags that parse."""
        return [Written(item, value.field) for value, record in self.records if record for item in record.items]

    @lazy
    def effective_list(self) -> list[str]:
        return [item.text for item in self.items] if self.records else self.release.default_list

    @property
    def list_field(self) -> str:
        return self.values[CONTROLLERS][0].field if self.records else self.path

    @lazy
    def listed(self) -> frozenset[str] | None:
        """What the list starts, or None if the process would not accept it or it cannot be read."""
        items = self.effective_list
        is_fatal = controller_list.repeats(items) or controller_list.has_fatal_star(items, self.release)
        return None if is_fatal else self.wanted

    @lazy
    def wanted(self) -> frozenset[str] | None:
        """What the list would start if the process accepted it, or None if it cannot be read."""
        if (
            CONTROLLERS in self.unreadable
            or self.strays
            or any(each.flag == CONTROLLERS for each in self.malformed)
            or any(record is None for _, record in self.records)
        ):
            return None
        return controller_list.starting(self.effective_list, self.release)

    @lazy
    def starting(self) -> frozenset[str] | None:
        """The controllers that start, or None if the process would exit or the object does not show them."""
        bad_gates = any(gate.is_on is None or self.is_fatal_gate(gate.name) for gate in self.gates)
        too_old = not self.release.has_flags and any(self.values.values())
        return None if self.malformed or bad_gates or too_old else self.listed

    @lazy
    def remedy(self) -> str:
        """The list that was most likely meant, in full."""
        attempts = [
            *(value.text for value in self.values[CONTROLLERS]),
            *(each.value for each in self.malformed if each.flag == CONTROLLERS),
            *(argument.text for argument in (*self.positional_items, *self.strays)),
        ]
        items = controller_list.meant(attempts, self.release, self.catalog.controllers)
        known = ("*", *self.catalog.controllers)
        shown = (item if controller_list.name_of(item) in known or self.is_spelt_out(item) else "..." for item in items)
        return f"write --{CONTROLLERS}={','.join(shown)}"

    @lazy
    def positional_items(self) -> list[Written]:
        """Positional arguments that look like part of the list."""
        known = self.catalog.controllers
        return [each for each in self.positional if controller_list.name_of(each.text.partition(",")[0]) in known]

    @lazy
    def gates(self) -> list[Gate]:
        values = () if FEATURE_GATES in self.unreadable else self.values[FEATURE_GATES]
        return [Gate(name, value, field) for text, field in values for _, name, value in feature_gates.split(text)]

    def gate_called(self, name: str) -> str | None:
        """The gate of any release that has this name, apart from case and quotes."""
        if name in self.catalog.gates:
            return name
        folded = name.strip(controller_list.WRAPPING).lower()
        return next((gate for gate in self.catalog.gates if gate.lower() == folded), None)

    def is_fatal_gate(self, name: str) -> bool:
        return name not in self.release.gates and self.gate_called(name) is not None

    def gate_that_turns_off(self, name: str) -> Gate | None:
        """The setting that turns off an alpha gate that is on by default."""
        last = {gate.name: gate for gate in self.gates}
        deciding = last.get(name) or last.get("AllAlpha")
        return deciding if deciding and deciding.is_on is False else None
