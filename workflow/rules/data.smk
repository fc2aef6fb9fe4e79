checkpoint fetch_source:
    """Copy or download a data set's files. Failing to is an outcome, and no error."""
    output:
        status=FETCHED,
    log:
        "results/logs/fetch/{source}.log",
    localrule: True
    conda:
        CORE
    params:
        source=lambda wildcards: asdict(plan.sources[wildcards.source]),
    script:
        "../scripts/fetch.py"


rule normalise:
    """Read or generate a data set, check each pair, and write them all in one format."""
    input:
        original_files,
    output:
        archive=ARCHIVE,
    log:
        "results/logs/normalise/{dataset}.log",
    localrule: True
    conda:
        lambda wildcards: environment(
            plan.stack_file("baselines" if "package" in plan.datasets[wildcards.dataset] else None)
        )
    params:
        origin=lambda wildcards: datasets.origin(plan.datasets[wildcards.dataset]),
        folder=lambda wildcards: plan.folder(wildcards.dataset),
        content=lambda wildcards: plan.content(wildcards.dataset),
    script:
        "../scripts/normalise.py"


rule read_authors_bounds:
    """The GPLVM's bounds as Dhir et al. stored them. They are no fit of ours, so stay apart."""
    input:
        [FETCHED.format(source=source.folder) for source in plan.authors_sources],
    output:
        bounds=AUTHORS_BOUNDS,
    log:
        "results/logs/authors-bounds.log",
    localrule: True
    conda:
        CORE
    params:
        sources=[asdict(source) for source in plan.authors_sources],
        folder=lambda wildcards, input: os.path.commonpath(input),
        code=lambda wildcards: code_of("authors_bounds.py"),
    script:
        "../scripts/authors_bounds.py"
