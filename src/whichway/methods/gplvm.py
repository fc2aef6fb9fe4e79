"""`gplvm`: the paper's model on the data as given, fitted by the fast engine."""

from whichway.engines.gplvm.settings import Settings
from whichway.methods.contract import Factorised, lazy

GPLVM = Factorised(
    name="gplvm",
    label="GPLVM",
    assumes="continuous columns; the effect is any smooth function of the cause and of noise",
    version=5,
    settings=Settings(),
    gpu=True,
    takes_covariates=True,
    fit=lazy("engines.gplvm.engine:fit_terms"),
    warm_up=lazy("engines.gplvm.ahead:compile_marginal"),
    density=lazy("engines.gplvm.solution:conditional_density"),
)
