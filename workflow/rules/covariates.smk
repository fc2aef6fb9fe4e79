JUDGED = {
    f"{scenario}.{method}": pairs
    for scenario, methods in config["covariates"]["scenarios"].items()
    for method, pairs in (methods or {}).items()
    if pairs
}
COVARIATE_FILES = [
    *multiext("results/covariates/", "scores.csv", "provenance.json"),
    *multiext("results/covariates/tables/scenarios", *TABLE_FORMATS),
]


rule covariates:
    """Generated pairs with covariates, serial rows and delayed effects."""
    input:
        COVARIATE_FILES,


rule judge_scenario:
    output:
        scores="results/covariates/parts/{scenario}.{method}.csv",
    log:
        "results/logs/covariates/{scenario}.{method}.log",
    conda:
        CORE
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        pairs=lambda wildcards: JUDGED[f"{wildcards.scenario}.{wildcards.method}"],
        rows=config["covariates"]["rows"],
        seed=config["seed"],
        code=code_digest("datasets/simulate", "engines", "methods"),
    script:
        "../scripts/judge_scenario.py"


rule covariates_table:
    input:
        expand("results/covariates/parts/{part}.csv", part=JUDGED),
    output:
        scores="results/covariates/scores.csv",
        provenance="results/covariates/provenance.json",
        csv="results/covariates/tables/scenarios.csv",
        markdown="results/covariates/tables/scenarios.md",
        latex="results/covariates/tables/scenarios.tex",
        page=report(
            "results/covariates/tables/scenarios.html",
            caption="../report/caption.rst",
            category="Tables of covariates",
            labels={"table": "scenarios"},
        ),
    log:
        "results/logs/covariates/table.log",
    localrule: True
    conda:
        CORE
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        caption="Generated pairs with covariates, serial rows and delayed effects.",
        settings={**config["covariates"], "seed": config["seed"]},
        code=code_digest("render"),
    script:
        "../scripts/covariates_table.py"


rule:
    name:
        "reference-covariates"
    input:
        COVARIATE_FILES,
    log:
        "results/logs/covariates/reference.log",
    localrule: True
    conda:
        CORE
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        studies=["covariates"],
    script:
        "../scripts/reference.py"
