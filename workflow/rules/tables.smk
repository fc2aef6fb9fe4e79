rule ablate:
    """Score each pair by its joint, its conditional and its marginal bounds."""
    input:
        scores="results/{study}/scores.csv",
    output:
        ablation="results/{study}/ablation.csv",
    log:
        "results/logs/{study}/ablate.log",
    localrule: True
    conda:
        CORE
    params:
        code=code_digest("replication/report/measures"),
    script:
        "../scripts/ablate.py"


rule table:
    input:
        scores="results/{study}/scores.csv",
        labels="results/{study}/study.json",
    output:
        csv="results/{study}/tables/{table}.csv",
        markdown="results/{study}/tables/{table}.md",
        latex="results/{study}/tables/{table}.tex",
        page=report(
            "results/{study}/tables/{table}.html",
            caption="../report/caption.rst",
            category="Tables of {study}",
            labels={"table": "{table}"},
        ),
    log:
        "results/logs/{study}/tables/{table}.log",
    localrule: True
    conda:
        CORE
    params:
        caption=lambda wildcards: as_rst(TABLES[wildcards.table].caption),
        code=code_digest("replication/report/measures", "replication/report", "base"),
    script:
        "../scripts/table.py"


rule refit_calibration:
    input:
        scores="results/auto-calibration/scores.csv",
    output:
        calibration="results/calibration.json",
    log:
        "results/logs/calibration.log",
    localrule: True
    conda:
        CORE
    params:
        code=code_digest("replication/report/measures", "replication/training"),
    script:
        "../scripts/calibration.py"
