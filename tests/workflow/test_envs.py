"""The conda environments keep in step with pyproject.toml. After a change there, run envs/pin."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import distributions
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from whichway.methods.registry import NAMES, get_method
from whichway.replication.study.conda import stamped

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


def test_conda_supplies_a_torch_that_pip_will_keep():
    (version,) = re.findall(r"pytorch-cpu=(\S+)", " ".join(contents("baselines")[0]))
    (torch,) = [each for each in map(Requirement, EXTRAS["baselines"]) if each.name == "torch"]
    assert f"{version}.0" in torch.specifier and f"{version}.99" in torch.specifier


def test_an_environments_file_changes_with_the_pins_and_the_clone_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    envs = shutil.copytree(ROOT / "envs", tmp_path / "envs")
    (envs / "core.post-deploy.sh").write_text("echo done")

    def text(clone):
        return Path(stamped(str(envs / "core.yaml"), clone)).read_text()

    before = text(tmp_path)
    assert yaml.safe_load(before) == yaml.safe_load((envs / "core.yaml").read_text())
    assert before == text(tmp_path) != text(ROOT)
    (envs / "constraints.txt").write_text("numpy==1.26.3\n")
    assert text(tmp_path) != before
    copy = Path(stamped(str(envs / "core.yaml"), tmp_path))
    assert copy.with_suffix(".post-deploy.sh").read_text() == "echo done"


def test_a_clones_environment_keeps_its_bytecode_inside_itself(tmp_path):
    venv.create(tmp_path / "venv")
    (packages,) = tmp_path.glob("venv/lib/python*/site-packages")
    shutil.copy(ROOT / "envs/whichway-bytecode.pth", packages)
    (tmp_path / "mine.py").touch()
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    for flags, copies in ((["-B"], 0), ([], 1)):
        command = [tmp_path / "venv/bin/python", *flags, "-c", "import mine"]
        subprocess.run(command, cwd=tmp_path, env=variables, check=True)
        assert len(list(tmp_path.glob("venv/**/mine.*.pyc"))) == copies
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gets CUDA")
def test_the_default_install_has_jaxs_cuda_plugin_and_one_generation_of_cuda():
    names = {canonicalize_name(each.name) for each in distributions()}
    assert "jax-cuda12-plugin" in names
    assert [name for name in names if name.startswith("nvidia-cudnn-cu")] == ["nvidia-cudnn-cu12"]
    assert not [name for name in names if name.endswith("-cu13")]
