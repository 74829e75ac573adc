"""The section `families.hypernode` of the configuration."""

import re
from fnmatch import fnmatchcase

from policies.engine import Settings
from policies.engine.text import quoted

_SERVICE_ACCOUNT = "system:serviceaccount:"
_is_account_glob = re.compile(r"[a-z0-9.*-]+:[a-z0-9.*-]+").fullmatch


class HyperNodeSettings(Settings):
    # Whether the server watches whole Nodes, which the test of whether a job could fit needs.
    capacity: bool = False
    # The ServiceAccounts of Volcano's controllers, each as `namespace:name`. A `*` stands for any text.
    controller_accounts: tuple[str, ...] = ("*:*-controllers", "*:*-hypernode-controller")

    def errors(self) -> list[str]:
        return [
            f"controllerAccounts holds {quoted(glob)}; write namespace:name, as in volcano-system:volcano-controllers"
            for glob in self.controller_accounts
            if not _is_account_glob(glob)
        ]

    def is_controller(self, username: str) -> bool:
        account = username.removeprefix(_SERVICE_ACCOUNT)
        return account != username and any(fnmatchcase(account, glob) for glob in self.controller_accounts)
