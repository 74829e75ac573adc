"""The variables in the value of an override's patch, after `controllers/workgenerator/override.go`.

They are replaced in the JSON text of the value, so one that is not closed runs on to the next brace of that text.
"""

import re
from typing import Any

import msgspec

from policies.engine import lazy
from policies.engine.decoding import document_of
from policies.fleet.model.members import NAME_LABEL, Member
from policies.kube import names

NAME_VARIABLE = "${MEMBER-CLUSTER-NAME}"
LABEL_VARIABLE = "${MEMBER-CLUSTER-LABEL-KEY-"

# The second group is empty if the variable is not closed.
_LABEL_USE = re.compile(rf"{re.escape(LABEL_VARIABLE)}([^}}]*)(\}}?)")
_LOOKALIKE = re.compile(r"\$\{member[-\w]{0,60}\}?", re.IGNORECASE)


class PatchValue:
    def __init__(self, value: Any) -> None:
        self._value = value
        self._text = msgspec.json.encode(value).decode()

    @lazy
    def has_variables(self) -> bool:
        return NAME_VARIABLE in self._text or LABEL_VARIABLE in self._text

    @lazy
    def is_unclosed(self) -> bool:
        return any(not brace for _, brace in _LABEL_USE.findall(self._text.replace(NAME_VARIABLE, "")))

    @lazy
    def impossible_keys(self) -> list[str]:
        return [key for key in self.label_keys("a") if not names.is_qualified_name(key)]

    @lazy
    def lookalike(self) -> str:
        """Text that starts like a variable and is left as it stands, if there is any."""
        return lookalike_in(_LABEL_USE.sub("", self._text.replace(NAME_VARIABLE, "")))

    def label_keys(self, cluster_name: str) -> list[str]:
        """The name is replaced first, so it can be a part of a key."""
        uses = _LABEL_USE.findall(self._text.replace(NAME_VARIABLE, cluster_name))
        return list(dict.fromkeys(key for key, _ in uses))

    def missing_label(self, member: Member) -> str | None:
        """The first label that the value needs and the cluster lacks. The hub always sets `NAME_LABEL`."""
        missing = (key for key in self.label_keys(member.name) if key not in member.labels and key != NAME_LABEL)
        return next(missing, None)

    def __len__(self) -> int:
        return len(self._text)

    def on(self, member: Member) -> Any:
        """The value for a cluster that has no `missing_label`."""
        if not self.has_variables:
            return self._value

        def label(use: re.Match[str]) -> str:
            return _inside_json_string(member.labels.get(use[1], member.name))

        text = self._text.replace(NAME_VARIABLE, _inside_json_string(member.name))
        return document_of(_LABEL_USE.sub(label, text).encode())


def lookalike_in(text: str) -> str:
    match = _LOOKALIKE.search(text)
    return match[0] if match else ""


def _inside_json_string(text: str) -> str:
    return msgspec.json.encode(text).decode()[1:-1]
