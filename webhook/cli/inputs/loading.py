"""The engine that a command works with, from `--config`, `--policy` and `--crds`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from policies.builtin import FAMILIES
from policies.engine import Family
from policies.engine.config import Config, ConfigError, parse_config
from policies.engine.engine import Engine
from webhook.cli.errors import CommandError
from webhook.cli.inputs.extensions import plugin_families, policy_families
from webhook.cli.inputs.reading import read_documents

if TYPE_CHECKING:
    from policies.custom.crds import Crds

# The reader reports a path that it cannot read, in the same words for every option.
PATH = click.Path(path_type=Path, allow_dash=True, readable=False)

config_option = click.option(
    "--config", type=PATH, metavar="FILE", help="The configuration: modes of rules, families, overrides."
)
policy_option = click.option(
    "--policy", "policies", type=PATH, multiple=True, help="Your own ValidatingAdmissionPolicies. May be repeated."
)
crds_option = click.option(
    "--crds", type=PATH, multiple=True, help="CRDs whose defaults and schemas to apply. May be repeated."
)


def load_engine(config: Path | None, policies: Sequence[Path], crds: "Crds | None" = None) -> Engine:
    families = [*FAMILIES, *plugin_families(), *policy_families(policies), *([crds.family] if crds else [])]
    try:
        return Engine(families, _load_config(config, families) if config else None)
    except ConfigError as error:
        raise CommandError(str(error)) from None


def _load_config(path: Path, families: Sequence[Family]) -> Config:
    documents = read_documents(path)
    if len(documents) > 1:
        raise CommandError(f"{documents[1].place()}: the configuration must be one document")
    try:
        return parse_config(documents[0].document if documents else None, families)
    except ConfigError as error:
        raise CommandError("\n".join(f"{path}: {line}" for line in str(error).split("\n"))) from None
