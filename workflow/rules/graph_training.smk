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
