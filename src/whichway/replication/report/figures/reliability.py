"""The reliability diagram: is a method right as often as its probability says?"""

import numpy as np
from matplotlib.figure import Figure

from whichway.base.plot_style import GREY, PALETTE, figure_style, not_run_figure
from whichway.replication.report.captions import dataset_label, in_order, method_label, why_not_run
from whichway.replication.report.measures import calibration
from whichway.replication.report.study_scores import StudyScores

_REAL = ("ordinary-pairs", "real-pairs", "ce-tueb")


@figure_style()
def reliability_figure(study: StudyScores) -> Figure:
    curves = {}
    for dataset in in_order(study.datasets, study.scores["dataset"]):
        for method in in_order(study.methods, study.scores["method"]) if dataset in _REAL else ():
            rows = calibration.rows_of(study.scores, dataset, method)
            if calibration.has_probability(rows):
                label = f"{method_label(study, method)} on {dataset_label(study, dataset)}"
                curves[f"{label} ({len(rows)} pairs)"] = calibration.stated_log_odds(rows)
    if not curves:
        reasons = why_not_run(study, _REAL)
        return not_run_figure("The study has no probabilities on real pairs.", *reasons)

    figure = Figure(figsize=(4.2, 4.2))
    axes = figure.add_subplot()
    axes.plot([0.5, 1], [0.5, 1], color=GREY, linewidth=0.7, zorder=0)
    for (label, log_odds), colour in zip(curves.items(), PALETTE, strict=False):
        bins = calibration.reliability(log_odds)
        axes.errorbar(
            bins["confidence"],
            bins["right"],
            np.abs([bins["right"] - bins["low"], bins["high"] - bins["right"]]),
            color=colour,
            marker="o",
            elinewidth=0.7,
            capsize=2,
            label=label,
        )
    axes.set(xlim=(0.48, 1.02), ylim=(0, 1.02))
    axes.set(xlabel="Probability of the favoured direction", ylabel="Share of pairs right")
    axes.legend(loc="lower right")
    return figure
