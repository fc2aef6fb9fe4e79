"""`gplvm`: the paper's model on the data as given, fitted by the fast engine."""

from collections.abc import Sequence

from whichway.data.column import Array
from whichway.engines.contract import Fit, Run, Term
from whichway.engines.gplvm.settings import Settings
from whichway.methods.contract import Factorised


def fit(terms: Sequence[Term], settings: Settings, run: Run) -> list[Fit]:
    from whichway.engines.gplvm.engine import fit_terms

    return fit_terms(terms, settings, run)


def density(fit: Fit, causes: Array, effects: Array) -> Array:
    from whichway.engines.gplvm.solution import conditional_density

    return conditional_density(fit, causes, effects)


GPLVM = Factorised(
    name="gplvm",
    label="GPLVM",
    assumes="continuous columns; the effect is any smooth function of the cause and of noise",
    version=2,
    settings=Settings(),
    gpu=True,
    fit=fit,
    density=density,
)
