"""Figures quoted from Dhir, Power and van der Wilk (2024). None of them is measured here.

AUCs are in per cent, keyed by (method, variant) and then by data set.
"""

from whichway.replication.report.measures.margins import BEST

SOURCE = "Dhir et al. (2024)"
CE_SETS = ("ce-cha", "ce-multi", "ce-net", "ce-gauss", "ce-tueb")

Quoted = dict[tuple[str, str], dict[str, float]]


def _on_ce_sets(*figures: float) -> dict[str, float]:
    return dict(zip(CE_SETS, figures, strict=True))


TABLE1: Quoted = {
    ("lingam", ""): _on_ce_sets(57.8, 62.3, 3.3, 72.2, 31.1),
    ("anm", ""): _on_ce_sets(43.7, 25.5, 87.8, 90.7, 63.9),
    ("pnl", ""): _on_ce_sets(78.6, 51.7, 75.6, 84.7, 73.8),
    ("igci", ""): _on_ce_sets(55.6, 77.8, 57.4, 16.0, 63.1),
    ("reci", ""): _on_ce_sets(59.0, 94.7, 66.0, 71.0, 70.5),
    ("sloppy", BEST): _on_ce_sets(60.1, 95.7, 79.3, 71.4, 65.3),
    ("cgnn", ""): _on_ce_sets(76.2, 94.7, 86.3, 89.3, 76.6),
    ("gpi", ""): _on_ce_sets(71.5, 73.8, 88.1, 90.2, 70.6),
    ("cdci", BEST): _on_ce_sets(72.2, 96.0, 94.3, 91.8, 58.7),
    ("gplvm", ""): _on_ce_sets(81.9, 97.7, 98.9, 89.3, 78.3),
}
TABLE2: Quoted = {("gp", ""): {"an": 100.0}, ("gplvm", ""): {"an": 100.0}}
TABLE3: Quoted = {
    ("gplvm", "joint"): _on_ce_sets(81.9, 97.7, 98.9, 89.3, 78.3),
    ("gplvm", "conditional"): _on_ce_sets(61.5, 89.7, 70.3, 21.7, 36.2),
    ("gplvm", "marginal"): _on_ce_sets(44.5, 23.3, 42.6, 83.1, 75.7),
}
ERROR_PROBABILITY = 0.0  # section 4.3, on 100 samples of the prior with 1,000 rows each
