"""The reliability diagram: is `auto` right as often as its probability says?"""

import numpy as np
from matplotlib.figure import Figure

from whichway.evaluation import calibration
from whichway.evaluation.study import StudyScores
from whichway.render.paper.notes import why_not_run
from whichway.render.style import GREY, PALETTE, figure_style, not_run_figure


@figure_style()
def reliability_figure(study: StudyScores) -> Figure:
    rows = calibration.real_rows(study.scores)
    if rows.empty:
        reasons = why_not_run(study, [calibration.DATASET])
        return not_run_figure("The study has no scores of auto on CE-Tueb.", *reasons)
    curves = {"Auto's probability, held out": calibration.held_out_log_odds(rows)}
    if len(gplvm := calibration.real_rows(study.scores, "gplvm")):
        curves["GPLVM's Bayes factor, taken as odds"] = gplvm["margin"].to_numpy()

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
    axes.set(xlim=(0.48, 1.02), ylim=(0, 1.02), title=f"CE-Tueb ({len(rows)} pairs)")
    axes.set(xlabel="Probability of the favoured direction", ylabel="Share of pairs right")
    axes.legend(loc="lower right")
    return figure
