"""From terms to fits: bin the rows, infer by the chosen route, and summarise the samples."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.methods.mcm import dense, dense_geovi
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
    histograms = [histogram(x, y, bins=settings.bins) for x, y in columns]
    grids = [each.counts for each in histograms]
    with jax_session(run.device):
        model = get_model(order, settings.bins)
        posteriors = _infer(model, grids, settings, run)
        return [_fit(model, *each) for each in zip(histograms, posteriors, strict=True)]


def _infer(model: Model, grids: list[Array], settings: Settings, run: Run) -> list[Posterior]:
    if settings.route == "nifty":
        return [_by_nifty(model, grid, model.start(grid), settings, run) for grid in grids]
    batch = GPU_BATCH if run.device == "gpu" else None
    normals = dense.infer(model, grids, settings, run.seed, batch=batch)
    if settings.route == "dense":
        return normals
    fitted = zip(grids, normals, strict=True)
    if settings.route == "geovi":
        return [dense_geovi.infer(model, *each, settings, run.seed) for each in fitted]
    return [_by_nifty(model, grid, normal.centre, settings, run) for grid, normal in fitted]


def _by_nifty(model: Model, counts: Array, start: Array, settings: Settings, run: Run) -> Posterior:
    from whichway.methods.mcm import nifty  # late, as the other routes do without NIFTy

    return nifty.infer(nifty.poisson_likelihood(model, counts), start, settings, run.seed)


def _fit(model: Model, binned: Histogram, posterior: Posterior) -> Fit:
    elbos = posterior.elbos.mean(axis=1)  # mirrored samples are not independent, but pairs are
    notes = list(posterior.notes)
    solved = posterior.unsolved <= _UNSOLVED_SHARE * posterior.elbos.size
    if not solved:
        text = f"{posterior.unsolved} of {posterior.elbos.size} samples did not converge."
        notes.append(Note("unsolved samples", text))
    if not np.isfinite(elbos).all():
        return Fit(-np.inf)  # which the evaluator reports as the pair's failure
    log_factorials = gammaln(binned.whole_counts + 1).sum()  # the same in both directions
    return Fit(
        value=float(elbos.mean() - log_factorials),
        error=float(np.hypot(elbos.std(ddof=1) / np.sqrt(len(elbos)), posterior.search_error)),
        converged=solved and posterior.settled,
        notes=tuple(notes),
        arrays=_picture(model, binned, posterior),
    )


def _picture(model: Model, binned: Histogram, posterior: Posterior) -> dict[str, np.ndarray]:
    """The reconstruction, in the units of the standardised columns. See docs/replication/mcm.md."""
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
