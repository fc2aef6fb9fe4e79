"""The paper's model in GPflow: trained as the paper does, or from the fast engine's optimum."""

import ctypes
import os
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import distributions

from whichway.methods.contract import Factorised, Fit, Run, Term
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.gplvm.protocols.settings import (
    AuthorsSettings,
    ClosedFormSettings,
    PolishSettings,
    SharedSettings,
    StochasticSettings,
)
from whichway.methods.terms import Device

_POLISHING_VERSION = 1
_REQUIRES = ("gpflow", "tensorflow")
# TensorFlow reads these as it starts. A value that the user has set stands.
_TENSORFLOW_ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "3",  # or each failed factorisation prints a paragraph
    "TF_ENABLE_ONEDNN_OPTS": "0",  # no use in float64, and it announces itself at any log level
    "TF_NUM_INTRAOP_THREADS": "1",  # one thread sums in one order, and jobs may share cores
    "TF_NUM_INTEROP_THREADS": "1",
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",  # or it takes all of a card's memory at once
}


def prepare_tensorflow(device: Device = "cpu") -> None:
    for name, value in _TENSORFLOW_ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    if device == "gpu":
        # TensorFlow finds every CUDA library of pip's but this one, and then it sees no GPU.
        for package in distributions(name="nvidia-cusolver-cu12"):
            ctypes.CDLL(str(package.locate_file("nvidia/cusolver/lib/libcusolver.so.11")))


def fit(terms: Sequence[Term], settings: SharedSettings, run: Run) -> list[Fit]:
    prepare_tensorflow(run.device)
    from whichway.methods.gplvm.protocols.closed_form import ClosedFormTrainer
    from whichway.methods.gplvm.protocols.restarts import fit_terms
    from whichway.methods.gplvm.protocols.stochastic import StochasticTrainer

    what = "conditionals" if terms[0].cause else "marginals"
    if isinstance(settings, ClosedFormSettings):
        return fit_terms(ClosedFormTrainer, terms, settings, run, f"{CLOSED_FORM.name} {what}")
    name = AUTHORS_CODE.name if isinstance(settings, AuthorsSettings) else STOCHASTIC.name
    return fit_terms(StochasticTrainer, terms, settings, run, f"{name} {what}")


def polish(terms: Sequence[Term], settings: PolishSettings, run: Run) -> list[Fit]:
    prepare_tensorflow(run.device)
    from whichway.methods.gplvm.protocols.polish import polish_terms

    return polish_terms(terms, settings, run)


CLOSED_FORM = Factorised(
    name="gplvm-gpflow",
    label="GPLVM (closed form)",
    assumes="as gplvm; trained by the paper's closed-form protocol, which takes weeks a pair",
    version=2,
    settings=ClosedFormSettings(),
    max_rows=1_500,  # the most that the paper gives it; memory grows by megabytes a row
    extra="gpflow",
    requires=_REQUIRES,
    gpu=True,
    gpu_library="tensorflow",
    fit=fit,
)
STOCHASTIC = Factorised(
    name="gplvm-svi",
    label="GPLVM (stochastic)",
    assumes="as gplvm, with rougher functions; the paper's stochastic protocol takes days a pair",
    version=1,
    settings=StochasticSettings(),
    extra="gpflow",
    requires=_REQUIRES,
    gpu=True,
    gpu_library="tensorflow",
    fit=fit,
)
AUTHORS_CODE = replace(
    STOCHASTIC,
    name="gplvm-svi-code",
    label="GPLVM (stochastic, as in the authors' code)",
    assumes="as gplvm-svi; trained as the authors' code does, which takes hours to weeks a pair",
    settings=AuthorsSettings(),
)
POLISHED = Factorised(
    name="gplvm-polished",
    label="GPLVM (GPflow, from our optimum)",
    assumes="as gplvm, which it checks: GPflow goes on from its optimum, for minutes a pair",
    version=int(GPLVM.version) + _POLISHING_VERSION,
    settings=PolishSettings(),
    max_rows=300,  # a step's time and memory grow with the rows times the points squared
    extra="gpflow",
    requires=_REQUIRES,
    fit=polish,
)
