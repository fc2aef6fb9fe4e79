from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/graph_training.smk"
include: "workflow/rules/effects.smk"


rule all:
    default_target: True
    input:
        rules.paper.input,


rule fetch:
    """Get every public data set, for compute nodes that have no network."""
    input:
        expand(FETCHED, source=plan.sources),
        strictly_fetched,


rule calibration:
    """Refit the map from auto's score to its probability."""
    input:
        "results/calibration.json",


rule weights:
    """Train instant again, from the seed."""
    input:
        "results/weights.npz",
