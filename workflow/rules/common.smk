import os
import re
from dataclasses import asdict
from functools import cache
from itertools import chain
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod
from snakemake.utils import validate

from whichway.base.errors import InputError
from whichway.methods.contract import MARGINALS
from whichway.replication.report.catalogue import FIGURES, TABLES
from whichway.replication.study import datasets
from whichway.replication.study.code_used import code_digest, imported_by
from whichway.replication.study.conda import stamped
from whichway.replication.study.devices import Devices
from whichway.replication.study.plan import AUTHORS_BOUNDS, FETCHED, Plan, check_names
from whichway.replication.study.shard import ALL_STAGES
from whichway.replication.study.task import ARCHIVE, JOB

MCM_FIGURE = "mcm-figure1"
PLANNED = "results/{study}/.planned"
TABLE_FORMATS = (".csv", ".md", ".tex", ".html")
FIGURE_FORMATS = (".pdf", ".png")

validate(config, "../schemas/config.schema.yaml")
try:
    plan = Plan(config, workflow.basedir)
    for study in plan.config["studies"].values():
        check_names("table", study["tables"], TABLES)
        check_names("figure", study["figures"], [*FIGURES, MCM_FIGURE])
except InputError as error:
    raise WorkflowError(str(error)) from None

# The files in envs/ install this clone by these addresses, wherever the results go.
os.environ.update(WHICHWAY_CLONE=plan.root.as_uri())
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
devices = Devices(config["device"], IN_CONDA)


@cache
def environment(file):
    return stamped(file, plan.root) if IN_CONDA else file


CORE = environment(plan.stack_file(None))
BASELINES = environment(plan.stack_file("baselines"))
EFFECTS = environment(plan.stack_file("effects"))

if workflow.is_main_process:
    for source in plan.sources:
        datasets.forget_failed_fetch(FETCHED.format(source=source))
    for shared in chain(*plan.shared_jobs.values()):
        shared.forget_if_fits_were_deleted()


wildcard_constraints:
    study="|".join(map(re.escape, plan.studies)),
    dataset="|".join(map(re.escape, plan.datasets)),
    source="|".join(map(re.escape, plan.sources)),
    table="|".join(map(re.escape, TABLES)),
    figure="|".join(map(re.escape, FIGURES)),
    recipe=r"[\w-]+",
    variant="[0-9a-f]+",
    device="cpu|gpu",
    number=r"\d+",
    of=r"\d+",


def code_of(script, *modules):
    """A parameter that reruns a rule when its script's imports, or further modules, are edited."""
    return code_digest(*imported_by(plan.root / "workflow" / "scripts" / script), *modules)


def collecting_code(wildcards):
    return code_of("collect.py", *plan.studies[wildcards.study].modules)


def placement():
    """The resources that the config sets for one device alone. Otherwise the defaults stand."""
    chosen = {}
    if names := config.get("partitions"):
        chosen["slurm_partition"] = lambda wildcards: names[wildcards.device]
    if model := config.get("gpu_model"):
        chosen["gpu_model"] = lambda wildcards: model if wildcards.device == "gpu" else None
    return chosen


def memory_of(wildcards, attempt):
    return attempt * max(task.host_memory_mb(wildcards.device) for task in tasks_of(wildcards))


def runtime_of(wildcards, attempt):
    shards, device = int(wildcards.of), wildcards.device
    return attempt * sum(task.minutes(shards, device) for task in tasks_of(wildcards))


def growing(amount):
    """A resource that is asked for again, and more of it, with each retry."""
    return lambda wildcards, attempt: amount * attempt


def study_files(name):
    entry, folder = plan.config["studies"][name], f"results/{name}"
    ablation = [f"{folder}/ablation.csv"] if plan.studies[name].subject == "pairs" else []
    return [
        PLANNED.format(study=name),
        *multiext(f"{folder}/", "scores.csv", "study.json", "provenance.json"),
        *ablation,
        *(f"{folder}/tables/{table}{end}" for table in entry["tables"] for end in TABLE_FORMATS),
        *(f"{folder}/figures/{item}{end}" for item in entry["figures"] for end in FIGURE_FORMATS),
    ]


def requested_studies():
    """Those whose every file is asked for, whichever target asks."""
    wanted = {path for job in workflow.dag.targetjobs for path in job.input}
    return [name for name in plan.studies if wanted.issuperset(study_files(name))]


def show_results():
    from whichway.replication.study.summary import summarise  # late, as it needs pandas

    requested = requested_studies()
    parts = {part for name in requested for part in plan.parts[name]}
    for name in requested:
        # --until may have stopped before the files.
        if name not in parts and all(map(os.path.exists, study_files(name))):
            tables = plan.config["studies"][name]["tables"]
            print(summarise(name, tables, workflow.config_settings.configfiles), flush=True)


# What can be had


def sources_of(study, parts=("download", "weights")):
    found = (plan.source(name, part) for name in plan.studies[study].datasets for part in parts)
    return [*filter(None, found), *plan.authors_sources_of(study)]


@cache  # it reads every file
def known_absences(study):
    found = {source.folder: plan.known_absence(source, study) for source in sources_of(study)}
    return {folder: reason for folder, reason in found.items() if reason}


def fetches(study):
    folders = [source.folder for source in sources_of(study)]
    return [FETCHED.format(source=each) for each in folders if each not in known_absences(study)]


def fetch_failure(folder):
    """Why a source cannot be had, or nothing. Snakemake asks again once it has been fetched."""
    return datasets.fetch_failure(checkpoints.fetch_source.get(source=folder).output.status)


def absences(study):
    found = {
        source.folder: known_absences(study).get(source.folder) or fetch_failure(source.folder)
        for source in sources_of(study)
    }
    refuse_if_strict(sources_of(study, ["download"]), found)
    return {folder: reason for folder, reason in found.items() if reason}


def refuse_if_strict(sources, reasons):
    lacking = [f"{each.folder}: {reasons[each.folder]}" for each in sources if reasons[each.folder]]
    if config["strict"] and lacking:
        raise WorkflowError("\n".join(["strict is set, and these cannot be had:", *lacking]))


def strictly_fetched(wildcards):
    reasons = {folder: fetch_failure(folder) for folder in plan.sources}
    refuse_if_strict(plan.sources.values(), reasons)
    return []


def authors_bounds(wildcards):
    """An input of a study's tables and figures, if it asks for them and they can be had."""
    study = wildcards.study
    if not plan.authors_sources_of(study) or plan.why_no_authors_fits(study, absences(study)):
        return {}
    return {"authors_bounds": AUTHORS_BOUNDS}


def original_files(wildcards):
    source = plan.source(wildcards.dataset)
    return FETCHED.format(source=source.folder) if source else []


# Fits


def tasks_of(wildcards):
    return plan.tasks_of_job(wildcards.recipe, wildcards.dataset, wildcards.variant)


def shards_of(wildcards):
    numbers = int(wildcards.number), int(wildcards.of)
    return [task.shard(wildcards.stage, wildcards.device, *numbers) for task in tasks_of(wildcards)]


def marginals_of(wildcards):
    (task,) = tasks_of(wildcards)
    job = task.job(MARGINALS, wildcards.device, wildcards.number, wildcards.of)
    is_needed = MARGINALS in task.recipe.method.stages and wildcards.stage != ALL_STAGES
    return [job] if is_needed else []


def finished(study, tasks):
    archives = dict.fromkeys(ARCHIVE.format(dataset=task.dataset) for task in tasks)
    jobs = (job for task in tasks for job in plan.jobs(study, task, devices.of(task)))
    return [*archives, *dict.fromkeys(jobs)]


def fits_of_own_data(wildcards):
    tasks = plan.studies[wildcards.study].tasks
    return finished(wildcards.study, [task for task in tasks if not plan.source(task.dataset)])


def fits_of_fetched_data(wildcards):
    """Apart from the rest, so that those neither wait for a download nor hide from a dry run."""
    absent, tasks = absences(wildcards.study), plan.studies[wildcards.study].tasks
    sources = ((task, plan.source(task.dataset)) for task in tasks)
    at_hand = [task for task, source in sources if source and source.folder not in absent]
    return finished(wildcards.study, at_hand)


def as_rst(text):
    return re.sub(r"([\\*`|_])", r"\\\1", text)


def effect_parts():
    generated = [f"generated-{job + 1}" for job in range(config["effects"]["jobs"])]
    return [*generated, *(part for part in ("planted", "acic") if config["effects"][part])]


def effect_settings(wildcards):
    """Only a part's own, so that a change to another's repeats none of it."""
    own = [wildcards.part] if wildcards.part in ("planted", "acic") else ["tables", "kinds", "jobs"]
    return {key: config["effects"][key] for key in own}
