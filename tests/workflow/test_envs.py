"""The conda environments keep in step with pyproject.toml. After a change there, run envs/pin."""

import re
import sys
import tomllib
from importlib.metadata import distributions
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from whichway.methods.registry import NAMES, get_method

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


def contents(stack):
    """What an environment takes from conda, and what from pip."""
    environment = yaml.safe_load((ROOT / "envs" / f"{stack}.yaml").read_text())
    assert environment["channels"] == ["conda-forge"]
    *conda, pip = environment["dependencies"]
    return conda, pip["pip"]


@pytest.mark.parametrize("extra", sorted({get_method(name).extra or "" for name in NAMES}))
def test_each_stack_installs_this_clone_at_the_pinned_versions(extra):
    conda, pip = contents(extra or "core")
    assert f"python={(ROOT / '.python-version').read_text().strip()}" in conda
    assert "--constraint ${WHICHWAY_CLONE}/envs/constraints.txt" in pip
    assert "--editable ${WHICHWAY_CLONE}" + (extra and f"[{extra}]") in pip


def test_the_light_rules_have_all_of_the_workflow_extra_but_snakemake():
    names = {Requirement(line).name for line in EXTRAS["workflow"]}
    assert {name for name in names if "snakemake" not in name} <= set(contents("core")[1])


def test_every_requirement_has_one_pin_that_satisfies_it():
    pins = re.findall(r"^(.+)==(.+)$", (ROOT / "envs/constraints.txt").read_text(), re.MULTILINE)
    extras = [line for name, lines in EXTRAS.items() if name != "cuda" for line in lines]
    for requirement in map(Requirement, [*PROJECT["dependencies"], *extras]):
        if requirement.name != "torch":  # conda supplies it
            (version,) = [pin for name, pin in pins if name == canonicalize_name(requirement.name)]
            assert version in requirement.specifier, requirement


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gets CUDA")
def test_the_default_install_has_jaxs_cuda_plugin_and_one_generation_of_cuda():
    names = {canonicalize_name(each.name) for each in distributions()}
    assert "jax-cuda12-plugin" in names
    assert [name for name in names if name.startswith("nvidia-cudnn-cu")] == ["nvidia-cudnn-cu12"]
    assert not [name for name in names if name.endswith("-cu13")]
