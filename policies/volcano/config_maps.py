"""Volcano's ConfigMaps, which both families read: the scheduler's and the controller manager's."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from msgspec import UNSET, UnsetType, field

from policies.engine import Key, Kind, Object, View

Row = TypeVar("Row")

CONFIG_MAP = Kind("", "ConfigMap", "configmaps", ("v1",), namespaced=True)

SCHEDULER_KEY = "volcano-scheduler.conf"
SCHEDULER_NAME_ENDING = "-scheduler-configmap"
CONTROLLER_KEY = "volcano-controller.conf"
CONTROLLER_NAME_ENDING = "-controller-configmap"


class _Files(View):
    """Only these two keys are read, so that no snapshot holds what other ConfigMaps contain."""

    scheduler: str | UnsetType | None = field(default=UNSET, name=SCHEDULER_KEY)
    controller: str | UnsetType | None = field(default=UNSET, name=CONTROLLER_KEY)


class ConfigMap(Object):
    data: _Files = field(default_factory=_Files)

    @property
    def scheduler_file(self) -> str | None:
        """The text, or None if this is not the scheduler's ConfigMap."""
        return self._file(self.data.scheduler, SCHEDULER_NAME_ENDING)

    @property
    def controller_file(self) -> str | None:
        """The text, or None if this is not the controller manager's ConfigMap or it lacks the key."""
        return self._file(self.data.controller, CONTROLLER_NAME_ENDING)

    def _file(self, text: str | UnsetType | None, name_ending: str) -> str | None:
        if text is UNSET or not self.metadata.name.endswith(name_ending):
            return None
        # The API server stores a null as an empty string.
        return text or ""


def in_force(rows: Mapping[Key, Row], trusted: Collection[str]) -> dict[Key, Row]:
    """The ConfigMaps that Volcano is taken to read: those in the trusted namespaces.

    If there is none, those of any namespace count. That is safe because the server never reads these rows, so a
    tenant's copy cannot affect admission.
    """
    chosen = {key: row for key, row in rows.items() if key[0] in trusted}
    return chosen or dict(rows)
