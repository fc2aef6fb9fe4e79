"""`gp`: a normal cause, and Gaussian-process regression of the effect on it."""

from whichway.engines.gp import density, fit_term
from whichway.methods.contract import Factorised

GP = Factorised(
    name="gp",
    label="Gaussian process",
    assumes="a Gaussian cause; the effect is a smooth function of it plus Gaussian noise",
    version=1,
    fit=lambda terms, settings, run: [fit_term(term) for term in terms],
    density=density,
)
