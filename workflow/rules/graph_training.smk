GRAPH_SEARCHES = "results/fits/graph-searches/{part}.pickle"
GRAPH_PARTS = 12


rule search_training_tables:
    """One part of the tables that the graph's directions are learnt from."""
    output:
        searches=GRAPH_SEARCHES,
    log:
        "results/logs/graph-weights/searches-{part}.log",
    conda:
        BASELINES
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        seed=config["seed"],
        parts=GRAPH_PARTS,
        code=lambda wildcards: code_of("search_training_tables.py"),
    script:
        "../scripts/search_training_tables.py"


rule train_graph:
    input:
        searches=expand(GRAPH_SEARCHES, part=range(1, GRAPH_PARTS + 1)),
    output:
        weights="results/graph-weights.npz",
    log:
        "results/logs/graph-weights/train.log",
    conda:
        BASELINES
    resources:
        mem_mb=growing(3000),
        runtime=growing(30),
    params:
        code=lambda wildcards: code_of("train_graph.py"),
    script:
        "../scripts/train_graph.py"


rule graph_weights:
    """Train the directions of the graph's edges again, from the seed."""
    input:
        rules.train_graph.output.weights,


rule search_real_tables:
    """The edges that the values alone give, against which the names are weighed."""
    output:
        edges="results/fits/real-table-edges.json",
    log:
        "results/logs/name-weights/searches.log",
    conda:
        BASELINES
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        seed=config["seed"],
        code=lambda wildcards: code_of("search_real_tables.py"),
    script:
        "../scripts/search_real_tables.py"


rule train_names:
    input:
        edges=rules.search_real_tables.output.edges,
    output:
        weights="results/name-weights.tsv",
    log:
        "results/logs/name-weights/train.log",
    conda:
        CORE
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        seed=config["seed"],
        code=lambda wildcards: code_of("train_names.py"),
    script:
        "../scripts/train_names.py"


rule name_weights:
    """Train what the names of columns say about their order again, from the seed."""
    input:
        rules.train_names.output.weights,
