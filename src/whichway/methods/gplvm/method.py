"""`gplvm`: the paper's model on the data as given, fitted by the fast engine."""

from whichway.methods.contract import Factorised, lazy
from whichway.methods.gplvm.settings import Settings

GPLVM = Factorised(
    name="gplvm",
    label="GPLVM",
    assumes="continuous columns; the effect is any smooth function of the cause and of noise",
    version=6,
    settings=Settings(),
    gpu=True,
    takes_covariates=True,
    fit=lazy("methods.gplvm.engine:fit_terms"),
    density=lazy("methods.gplvm.solution:conditional_density"),
)
