"""Prints pip constraints for the lowest version of each dependency that `pyproject.toml` allows."""

import tomllib

from packaging.requirements import Requirement

from sandbox import ROOT

if __name__ == "__main__":
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for requirement in map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["cel"]]):
        (lowest,) = (each.version for each in requirement.specifier if each.operator == ">=")
        print(f"{requirement.name}=={lowest}")
