EXAMPLES = "results/fits/instant-examples/{part}.npz"
PARTS = range(1, 9)


rule draw_examples:
    """One part of instant's training examples: draws of its prior, and variants of real pairs."""
    input:
        archive=ARCHIVE.format(dataset="real-pairs"),
    output:
        examples=EXAMPLES,
    log:
        "results/logs/weights/examples-{part}.log",
    conda:
        CORE
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        seed=config["seed"],
        code=lambda wildcards: code_of("draw_examples.py"),
    script:
        "../scripts/draw_examples.py"


rule vary_ordinary:
    """The rest of instant's training examples: variants of the real tables' ordered pairs."""
    output:
        examples="results/fits/ordinary-examples.npz",
    log:
        "results/logs/weights/examples-ordinary.log",
    conda:
        BASELINES
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        seed=config["seed"],
        code=lambda wildcards: code_of("vary_ordinary.py"),
    script:
        "../scripts/vary_ordinary.py"


rule train_instant:
    input:
        examples=[*expand(EXAMPLES, part=PARTS), rules.vary_ordinary.output.examples],
    output:
        weights="results/weights.npz",
    log:
        "results/logs/weights/train.log",
    conda:
        BASELINES
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(30),
    params:
        seed=config["seed"],
        code=lambda wildcards: code_of("train_instant.py"),
    script:
        "../scripts/train_instant.py"
