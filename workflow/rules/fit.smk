rule fit_marginals:
    """The evidence of each column alone, for one shard of pairs."""
    input:
        ARCHIVE,
    output:
        summary=JOB,
    log:
        JOB.replace(".json", ".log"),
    wildcard_constraints:
        stage="marginals",
    priority: 1
    conda:
        lambda wildcards: environment(plan.conda_file(tasks_of(wildcards)[0]))
    threads: 1
    resources:
        **placement(),
        gpu=lambda wildcards: int(wildcards.device == "gpu"),
        mem_mb=memory_of,
        runtime=runtime_of,
    params:
        shards=shards_of,
    script:
        "../scripts/fit.py"


use rule fit_marginals as fit_direction with:
    input:
        ARCHIVE,
        marginals_of,
    wildcard_constraints:
        stage="forward|backward|all",
    priority: 0


use rule fit_marginals as fit_baseline with:
    wildcard_constraints:
        stage="score",
    priority: 0


rule note_plan:
    """Snakemake sees no change in `collect` while its checkpoint has not run, but sees this file."""
    output:
        touch(PLANNED),
    localrule: True
    params:
        outline=lambda wildcards: plan.outline(wildcards.study, known_absences(wildcards.study)),
        code=collecting_code,


rule collect:
    """Turn a study's fits into scores and verdicts, and record what they were made from."""
    input:
        PLANNED,
        lambda wildcards: fetches(wildcards.study),
        fits_of_own_data,
        fits_of_fetched_data,
    output:
        scores="results/{study}/scores.csv",
        labels="results/{study}/study.json",
        provenance="results/{study}/provenance.json",
    log:
        "results/logs/{study}/collect.log",
    localrule: True
    conda:
        CORE
    params:
        outline=lambda wildcards: plan.outline(wildcards.study, absences(wildcards.study)),
        code=collecting_code,
    script:
        "../scripts/collect.py"
