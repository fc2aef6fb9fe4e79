"""Every table and figure that a study may list. To add one, write its function and a line here.

The Snakefile reads this module, so it imports neither pandas nor matplotlib.
"""

from __future__ import annotations

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whichway.replication.report.study_scores import StudyScores


@dataclass(frozen=True)
class Entry:
    builder: str  # "module:function" in this package; the function takes a StudyScores
    caption: str  # plain text
    subject: str = "pairs"  # of the studies that it is for

    @property
    def module(self) -> str:
        return "replication.report." + self.builder.partition(":")[0]

    def build(self, study: StudyScores) -> Any:
        """A `PrintedTable` for an entry of `TABLES`, and a `Figure` for one of `FIGURES`."""
        if study.subject != self.subject:
            from whichway.base.plot_style import not_run_figure
            from whichway.base.printed_table import not_run_table

            why = f"This is for a study of {self.subject}, and not one of {study.subject}."
            return (
                not_run_table(self.caption, why) if self in TABLES.values() else not_run_figure(why)
            )
        return resolve_name(f"whichway.replication.report.{self.builder}")(study)


TABLES = {
    "table1": Entry(
        "tables.benchmarks:auc_table",
        "ROC AUC of each method, in per cent, with its 95% interval. Where Table 1 of Dhir et "
        "al. (2024) has a figure, it is quoted beside ours, and its claim that the GPLVM leads "
        "is tested.",
    ),
    "accuracy": Entry(
        "tables.benchmarks:accuracy_table",
        "Share of pairs whose score has the right sign, in per cent, with its 95% interval.",
    ),
    "detail": Entry(
        "tables.detail:detail_table",
        "Each data set in detail: plain and weighted AUC and accuracy, run time, and each "
        "method's AUC less that of the reference method on the same pairs, with 95% intervals.",
    ),
    "tuebingen": Entry(
        "tables.detail:tuebingen_table",
        "The Tübingen pairs (CE-Tueb) in detail: plain and weighted AUC and accuracy, run time, "
        "and each method's AUC less that of the reference method on the same pairs, with 95% "
        "intervals.",
    ),
    "table2": Entry(
        "tables.benchmarks:additive_noise_table",
        "ROC AUC of plain Gaussian-process evidence and of the GPLVM, in per cent. Table 2 of "
        "Dhir et al. (2024) makes this comparison on the additive-noise pairs, AN.",
    ),
    "table3": Entry(
        "tables.benchmarks:ablation_table",
        "ROC AUC of the GPLVM when it decides by the joint, the conditional or the marginal "
        "bounds, in per cent, beside the figure quoted from Table 3 of Dhir et al. (2024). Its "
        "claim that the joint bound leads is tested.",
    ),
    "agreement": Entry(
        "tables.agreement:agreement_table",
        "Our GPLVM against the fits that Dhir et al. (2024) stored, on the same pairs: the bounds, "
        "the verdicts, and ROC AUC in per cent with its 95% interval.",
    ),
    "error-probability": Entry(
        "tables.error_probability:error_probability_table",
        "The GPLVM's probability of error on samples of its own prior and on data from outside "
        "it (sections 4.3 and 4.4 of Dhir et al., 2024).",
    ),
    "mcm": Entry(
        "tables.mcm:mcm_table",
        "The flexible noise model and the moment-constrained models of Guardiani et al. (2022) "
        "beside the GPLVM: right, undecided and wrong verdicts, and ROC AUC in per cent.",
    ),
    "inference": Entry(
        "tables.inference:inference_table",
        "The papers' own inference beside the fast engines, on the same pairs: the bounds, the "
        "verdicts and the CPU time.",
    ),
    "stress": Entry(
        "tables.stress:stress_table",
        "The stress suite: verdicts on generated pairs that are clean, corrupted in one way, "
        "on a recorded scale or without a direction, in per cent of each group's pairs.",
    ),
    "real-pairs": Entry(
        "tables.real_pairs:real_pairs_table",
        "The real pairs, whose directions are model-labelled: each method's AUC, accuracy and "
        "log loss, cross-validated by origin, with 95% intervals from resampling the origins.",
    ),
    "ordinary-pairs": Entry(
        "tables.real_pairs:ordinary_pairs_table",
        "The related pairs of the real tables' columns, whose order is model-labelled: each "
        "method's AUC, accuracy and log loss, cross-validated by origin, with 95% intervals from "
        "resampling the origins.",
    ),
    "auto-tuebingen": Entry(
        "tables.auto:auto_table",
        "Auto on the Tübingen pairs (CE-Tueb) beside its components and GRCI, in per cent, and "
        "the quality of its probability, with 95% intervals.",
    ),
    "scenarios": Entry(
        "tables.covariates:covariates_table",
        "Generated pairs with covariates, serial rows and delayed effects",
        "scenarios",
    ),
    "generated": Entry(
        "tables.graphs:generated",
        "Graphs of generated tables: means over the tables of each set",
        "tables",
    ),
    "real": Entry(
        "tables.graphs:real",
        "Graphs of real tables, found without their tiers and judged by them",
        "tables",
    ),
    "real-tables": Entry(
        "tables.real_tables:real_tables_table",
        "The real tables, whose orders of columns are model-labelled: right, reversed and open "
        "edges, cross-validated by origin, with 95% intervals from resampling the origins.",
        "tables",
    ),
}

FIGURES = {
    "roc": Entry(
        "figures.curves:roc_figure",
        "ROC curve of each method on each data set. Every pair counts once in each column "
        "order, so the area under a curve is the AUC of the tables.",
    ),
    "decision-rate": Entry(
        "figures.curves:decision_rate_figure",
        "Accuracy when a method decides only the pairs with its largest scores. Guessing stays "
        "inside the grey band 95% of the time.",
    ),
    "bounds": Entry(
        "figures.bounds:bounds_figure",
        "The GPLVM's four bounds for each pair, in nats a row above a standard normal, and the "
        "log Bayes factor of the true direction, by which the pairs are sorted.",
    ),
    "agreement": Entry(
        "figures.agreement:agreement_figure",
        "Our GPLVM against the fits that Dhir et al. (2024) stored: each of a pair's four bounds, "
        "and the log Bayes factor of its true direction. They agree on the grey diagonal.",
    ),
    "reliability": Entry(
        "figures.reliability:reliability_figure",
        "How often the favoured direction is right, against the probability given to it, with "
        "95% intervals. Points on the grey line mean what they say.",
    ),
    "figure3": Entry(
        "figures.priors:prior_samples_figure",
        "Data sets drawn from the GPLVM prior, six with X as the cause and six with Y, after "
        "Figure 3 of Dhir et al. (2024).",
    ),
    "figure5": Entry(
        "figures.priors:linear_gaussian_figure",
        "Contours of linear Gaussian models whose two causal directions share each draw of the "
        "parameters. The directions give different joint distributions. After Figure 5 of Dhir "
        "et al. (2024).",
    ),
    "figure6": Entry(
        "figures.priors:normalised_gaussian_figure",
        "The same linear Gaussian models with both variables standardised. The two directions "
        "coincide, so no data can tell them apart. After Figure 6 of Dhir et al. (2024).",
    ),
}
