rule figure:
    input:
        unpack(authors_bounds),
        scores="results/{study}/scores.csv",
        labels="results/{study}/study.json",
    output:
        "results/{study}/figures/{figure}.pdf",
        report(
            "results/{study}/figures/{figure}.png",
            caption="../report/caption.rst",
            category="Figures of {study}",
            labels={"figure": "{figure}"},
        ),
    log:
        "results/logs/{study}/figures/{figure}.log",
    localrule: True
    conda:
        CORE
    params:
        caption=lambda wildcards: as_rst(FIGURES[wildcards.figure].caption),
        code=lambda wildcards: code_of("figure.py", FIGURES[wildcards.figure].module),
    script:
        "../scripts/figure.py"


rule mcm_figure:
    """The one figure that needs stored fits, and not only scores."""
    input:
        scores="results/{study}/scores.csv",
    output:
        "results/{study}/figures/mcm-figure1.pdf",
        report(
            "results/{study}/figures/mcm-figure1.png",
            caption="../report/mcm_figure.rst",
            category="Figures of {study}",
            labels={"figure": MCM_FIGURE},
        ),
    log:
        "results/logs/{study}/figures/mcm-figure1.log",
    localrule: True
    conda:
        CORE
    params:
        outline=lambda wildcards: plan.outline(wildcards.study, {}),
        code=lambda wildcards: code_of("mcm_figure.py"),
    script:
        "../scripts/mcm_figure.py"
