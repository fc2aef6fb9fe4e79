from whichway.render.paper.tables.graphs import TABLES as GRAPH_TABLES

GENERATED = {name: entry for name, entry in config["graph"]["generated"].items() if entry}
REAL = {name: FETCHED.format(source=f"tables/{name}") for name in config["graph"]["real"]}
GRAPH_CODE = code_digest("datasets/tables", "engines/additive", "methods/graph", "evaluation")
SEARCHERS = ("whichway", "peers")
GRAPH_FILES = [
    *multiext("results/graph/", "scores.csv", "provenance.json"),
    *(f"results/graph/tables/{name}{end}" for name in GRAPH_TABLES for end in TABLE_FORMATS),
]


rule graph:
    """Whole graphs, by whichway and by causal-learn's PC, BOSS and DirectLiNGAM."""
    input:
        GRAPH_FILES,


rule search_generated:
    """Make one set of tables, search each, and compare the graphs with the true ones."""
    output:
        scores="results/graph/searches/generated/{set}.{who}.csv",
    log:
        "results/logs/graph/generated/{set}.{who}.log",
    conda:
        lambda wildcards: plan.stack_file("baselines" if wildcards.who == "peers" else None)
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        entry=lambda wildcards: GENERATED[wildcards.set],
        code=GRAPH_CODE,
    script:
        "../scripts/search_graphs.py"


use rule search_generated as search_real with:
    input:
        **REAL,
    output:
        scores="results/graph/searches/real.{who}.csv",
    log:
        "results/logs/graph/real.{who}.log",
    params:
        entry=None,
        strict=config["strict"],
        code=GRAPH_CODE,


rule collect_graphs:
    input:
        expand(rules.search_generated.output, set=GENERATED, who=SEARCHERS),
        expand(rules.search_real.output, who=SEARCHERS if REAL else []),
    output:
        scores="results/graph/scores.csv",
        provenance="results/graph/provenance.json",
    log:
        "results/logs/graph/collect.log",
    localrule: True
    conda:
        CORE
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        sets={"generated": GENERATED, "real": list(REAL)},
    script:
        "../scripts/collect_graphs.py"


rule graph_table:
    input:
        scores="results/graph/scores.csv",
    output:
        csv="results/graph/tables/{name}.csv",
        markdown="results/graph/tables/{name}.md",
        latex="results/graph/tables/{name}.tex",
        page=report(
            "results/graph/tables/{name}.html",
            caption="../report/caption.rst",
            category="Tables of graph",
            labels={"table": "{name}"},
        ),
    log:
        "results/logs/graph/tables/{name}.log",
    localrule: True
    conda:
        CORE
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        caption=lambda wildcards: f"Graphs of {wildcards.name} tables, by whichway and its peers.",
        code=code_digest("render"),
    script:
        "../scripts/graph_table.py"


rule:
    name:
        "reference-graph"
    input:
        GRAPH_FILES,
    log:
        "results/logs/graph/reference.log",
    localrule: True
    conda:
        CORE
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        studies=["graph"],
    script:
        "../scripts/reference.py"
