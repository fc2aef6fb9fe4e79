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
        code=lambda wildcards: code_of("ablate.py"),
    script:
        "../scripts/ablate.py"


rule table:
    """Table 1, and every other table. replication/report/catalogue.py names each one's code."""
    input:
        unpack(authors_bounds),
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
        code=lambda wildcards: code_of("table.py", TABLES[wildcards.table].module),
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
        code=lambda wildcards: code_of("calibration.py"),
    script:
        "../scripts/calibration.py"
