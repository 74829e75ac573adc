"""The section `families.hypernode` of the configuration."""

from fnmatch import fnmatchcase

from policies.engine import Settings

_SERVICE_ACCOUNT = "system:serviceaccount:"


class HyperNodeSettings(Settings):
    # Whether the server watches whole Nodes, which the test of whether a job could fit needs.
    capacity: bool = False
    # The ServiceAccounts of Volcano's controllers, each as `namespace:name`. A `*` stands for any text.
    controller_accounts: tuple[str, ...] = ("*:*-controllers", "*:*-hypernode-controller")

    def is_controller(self, username: str) -> bool:
        account = username.removeprefix(_SERVICE_ACCOUNT)
        return account != username and any(fnmatchcase(account, glob) for glob in self.controller_accounts)
