"""From terms to fits: bin the rows, infer by the chosen route, and summarise the samples."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from whichway.methods.mcm import dense, dense_geovi, stock
from whichway.methods.mcm.binning import Histogram, histogram
from whichway.methods.mcm.model import Model, get_model
from whichway.methods.mcm.posterior import Posterior, describe
from whichway.methods.mcm.settings import Settings
from whichway.methods.runtime.jax_session import jax_session
from whichway.methods.terms import Fit, Run, Term

GPU_BATCH = 32  # directions, at most
_UNSOLVED_SHARE = 0.1  # of the samples; with more, the ELBO may be off by more than its error


def fit_terms(terms: Sequence[Term], settings: Settings, run: Run, *, order: int) -> list[Fit]:
    """The joint evidence of each term's cause and target."""
    columns = [[each.standardised for each in (*term.parents, term.target)] for term in terms]
    histograms = [histogram(x, y, bins=settings.bins, seed=run.seed) for x, y in columns]
    grids = [each.counts for each in histograms]
    with jax_session(run.device):
        model = get_model(order, settings.bins)
        if settings.route == "nifty":
            posteriors = [stock.infer(model, grid, settings, run.seed) for grid in grids]
        else:
            batch = GPU_BATCH if run.device == "gpu" else None
            posteriors = dense.infer(model, grids, settings, run.seed, batch=batch)
        if settings.route == "geovi":
            posteriors = [
                dense_geovi.infer(model, grid, normal, settings, run.seed)
                for grid, normal in zip(grids, posteriors, strict=True)
            ]
        return [_fit(model, *each) for each in zip(histograms, posteriors, strict=True)]


def _fit(model: Model, binned: Histogram, posterior: Posterior) -> Fit:
    elbos = posterior.elbos.mean(axis=1)  # mirrored samples are not independent, but pairs are
    notes = list(posterior.notes)
    solved = posterior.unsolved <= _UNSOLVED_SHARE * posterior.elbos.size
    if not solved:
        notes.append(f"{posterior.unsolved} of {posterior.elbos.size} samples did not converge.")
    if not np.isfinite(elbos).all():
        return Fit(-np.inf)  # which the evaluator reports as the pair's failure
    return Fit(
        value=float(elbos.mean() - gammaln(binned.counts + 1).sum()),
        error=float(elbos.std(ddof=1) / np.sqrt(len(elbos))),
        converged=solved and posterior.settled,
        notes=tuple(notes),
        arrays=_picture(model, binned, posterior),
    )


def _picture(model: Model, binned: Histogram, posterior: Posterior) -> dict[str, np.ndarray]:
    """The reconstruction, in the units of the standardised columns. See docs/mcm.md."""
    marginal, conditional, mean = describe(model, posterior.latent)
    causes, effects = binned.cause_edges, binned.effect_edges
    mean = effects[0] + np.ptp(effects) * mean
    return {
        "cause_edges": causes,
        "effect_edges": effects,
        "marginal": marginal.mean(axis=0) / np.diff(causes),
        "conditional": (conditional.mean(axis=0) / np.diff(effects)).astype(np.float32),
        "mean": mean.mean(axis=0),
        "mean_deviation": mean.std(axis=0, ddof=1),
        "rounds": np.array(posterior.rounds),
        "unsolved": np.array(posterior.unsolved),
    }
