"""A table's statistics: of each pair, of each column among the others, and of the whole."""

import numpy as np

from whichway.analysis.graph.learner.associations import Associations
from whichway.analysis.graph.learner.columns import LEAST_SHORTFALL, describe
from whichway.analysis.graph.learner.pairs import HEAP, SMALL_LEAD, Features, of_pairs
from whichway.analysis.graph.search.findings import Findings
from whichway.stats.additive.term import FEW_LEVELS

_NORMAL_KURTOSIS = 3.0
# A normal sample's correlation with its normal scores is within this power of the rows of 1, about
# 99 times in 100.
_NORMAL_POWER = -0.85


def features_of(findings: Findings, origin: str = "") -> Features:
    """Each is an array [a, b]. A statistic of one column is that of a, whatever b is."""
    links = Associations(findings.columns)
    described = [describe(column) for column in findings.columns]
    own = {name: np.array([each[name] for each in described], float) for name in described[0]}
    pair = of_pairs(findings, links, own, origin)
    column = own | _in_table(findings, links, own, pair)
    features = pair | {name: values[:, None] for name, values in column.items()}
    features |= _of_table(findings, column, pair)
    return {name: np.broadcast_to(each, findings.arrows.shape) for name, each in features.items()}


def undirectable(features: Features) -> np.ndarray:
    """Two normal columns and a small lead. Whatever else the regression sees there is chance."""
    shortfall = np.exp(features["from_normal"]) - LEAST_SHORTFALL
    normal = (shortfall < np.exp(_NORMAL_POWER * features["rows"])) & (features["nominal"] == 0)
    normal &= features["levels"] > np.log(FEW_LEVELS + 0.5)
    return normal & normal.T & (np.abs(features["lead"]) < SMALL_LEAD)


def _in_table(findings: Findings, links: Associations, own: Features, pair: Features) -> Features:
    """Each column among the others. Effects are the better predicted, for one."""
    arrows = findings.arrows
    size, rows = len(arrows), len(findings.columns[0].values)
    edges, others = arrows | arrows.T, 1 - np.eye(size)
    near = edges / np.maximum(edges.sum(axis=1, keepdims=True), 1)
    surprise = np.log(0.05 + links.chi_squared / links.freedom)
    misfit, tails, leftover = np.array([_misfit(findings, links, own, at) for at in range(size)]).T
    strong = np.log1p(links.rows * links.partial**2 / 4)
    between = np.einsum("ab,bc,ac->a", near, links.correlation, near)
    return {
        "unexplained": np.log(links.unexplained),
        "unexplained_by_curves": np.log(links.unexplained_by_curves + 0.02),
        "mean_correlation": links.correlation.sum(axis=1) / (size - 1),
        "top_correlation": links.correlation.max(axis=1),
        "related_share": links.related.sum(axis=1) / (size - 1),
        "least_dependence": np.where(others, surprise, np.inf).min(axis=1).clip(max=3),
        "mean_dependence": (others * surprise.clip(max=2)).sum(axis=1) / (size - 1),
        "degree": np.log1p(edges.sum(axis=1)),
        "causes": np.log1p(arrows.sum(axis=0)),
        "effects": np.log1p(arrows.sum(axis=1)),
        "gain": np.sqrt(np.maximum(findings.gains, 0) / rows),
        "sum_of_leads": np.arcsinh(pair["lead"].sum(axis=1)),
        "mean_shape": (near * pair["shape"]).sum(axis=1),
        "mean_alone": (near * pair["alone"]).sum(axis=1),
        "as_collider": (near * pair["shortfall"].T).sum(axis=1),
        "colliders_in": np.arcsinh((edges * pair["colliders"].T).sum(axis=1)),
        "neighbours_correlation": between / np.maximum(1 - (near**2).sum(axis=1), 0.5),
        "neighbours_entropy": near @ own["entropy"],
        "entropy_in_table": (own["entropy"] - own["entropy"].mean()),
        "determines": pair["nested"].max(axis=1),
        "determined": pair["nested"].max(axis=0),
        "misfit": misfit,
        "leftover": leftover,
        "latent_explained": np.sqrt(links.latent_explained),
        "mean_latent": links.latent.sum(axis=1) / (size - 1),
        "latent_in_table": links.latent.sum(axis=1) / (links.latent.sum(axis=1).max() + 1e-9),
        "partial_sum": np.sqrt(np.abs(links.partial).sum(axis=1)),
        "partial_strength": strong.sum(axis=1) / (strong.sum(axis=1).max() + 1e-9),
        "several_sources": 1
        - links.correlation.max(axis=1) ** 2 / (1.03 - links.unexplained).clip(0.03),
        "most_determined": pair["determination"].max(axis=0),
        "most_determining": pair["determination"].max(axis=1),
        "mean_bend": (near * (pair["bend"] - pair["bend"].T)).sum(axis=1),
        "mean_spread": (near * (pair["spread"] - pair["spread"].T)).sum(axis=1),
        "kept": (links.related * pair["kept_in_partial"]).sum(axis=1)
        / (links.related.sum(axis=1) + 1),
        "noise_tails": tails,
    }


def _misfit(
    findings: Findings, links: Associations, own: Features, at: int
) -> tuple[float, float, float]:
    """What a column's residuals keep of its causes, their tails, and what they keep of the rest."""
    residuals, causes = findings.residuals[at], list(findings.parents[at])
    dependence, misfit, tails = links.dependence_on(residuals), 0.0, 0.0
    if causes:
        misfit, tails = dependence[causes].max(), _NORMAL_KURTOSIS
    measured = own["levels"][at] > np.log(FEW_LEVELS + 0.5) and own["commonest_share"][at] < HEAP
    if causes and measured and not own["nominal"][at]:
        centred = residuals - np.nanmedian(residuals)
        misfit = max(misfit, links.dependence_on(np.abs(centred))[causes].max())
        tails = np.nanmean(centred**4) / (np.nanmean(centred**2) ** 2 + 1e-12)
    others = [each for each in findings.order[: findings.order.index(at)] if each not in causes]
    leftover = np.log(0.3 + dependence[others].mean()) - 0.2 if others else 0.0  # 0 by chance
    return np.log1p(misfit), np.log1p(tails), leftover


def _of_table(findings: Findings, column: Features, pair: Features) -> Features:
    """These say how far the search's model can be trusted here."""
    arrows = findings.arrows
    count, effects = max(arrows.sum(), 1), max(arrows.any(axis=0).sum(), 1)
    edges = arrows | arrows.T
    return {
        "rows": np.log(len(findings.columns[0].values)),
        "columns": np.log(min(len(arrows), 12)),
        "density": min(count / len(arrows), 2.5),
        "triangles": (edges * (edges @ edges)).sum() / (2 * count),
        "table_misfit": column["misfit"].sum() / effects,
        "table_lead": (arrows * pair["lead"]).sum() / max((arrows & ~findings.settled).sum(), 1),
        "table_bend": (edges * pair["bend"]).sum() / (2 * count),
        "table_agreement": (arrows * pair["shape"]).sum() / count,
        "table_distinct": column["distinct_share"].mean(),
        "table_entropy": column["entropy"].mean(),
        "table_most_entropy": column["entropy"].max(),
        "table_skew": column["skew"].mean(),
        "table_normality": column["from_normal"].mean(),
        "table_heaping": column["heaping"].mean(),
    }
