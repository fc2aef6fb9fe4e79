"""Turn the config into studies, and each study into its tasks. No pair is read here."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from whichway.base.errors import InputError, unknown_name
from whichway.methods.registry import NAMES, module_of
from whichway.methods.terms import Device
from whichway.replication.datasets.fetch import Source, offline_absence, read_digests
from whichway.replication.datasets.tables.tiered import TABLES as REAL_TABLES
from whichway.replication.study.code_used import code_digest
from whichway.replication.study.datasets import (
    TYPICAL_ROWS,
    Access,
    expected_pairs,
    folder_digest,
    origin,
    reader_of,
    subject,
)
from whichway.replication.study.recipe import Recipe, Subject, make_recipe
from whichway.replication.study.searchers import OURS, SEARCHERS
from whichway.replication.study.shared_job import shared_jobs
from whichway.replication.study.shorthand import spelt_out
from whichway.replication.study.task import ARCHIVE, Task
from whichway.run.store import short_digest

RAW = "results/data/raw/{source}"
FETCHED = RAW + "/fetched.json"
AUTHORS_BOUNDS = "results/data/authors-bounds.csv"

_METHOD_DEFAULTS = {"seconds": 1, "memory_mb": 2000, "time_limit": 600}
_ORIGINS = ("folder", "download", "generator", "package")
_NEW_METHOD = {"file", "variant_of"}  # either key makes an entry a method of its own
_FOLDERS = ("data", "fits", "logs", "reference")  # of results/, beside the studies' own


@dataclass(frozen=True)
class Study:
    name: str
    tasks: tuple[Task, ...]
    options: Mapping[str, Mapping[str, Any]]  # each method's entry, with the study's changes
    compare_with: str
    subject: Subject

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(task.dataset for task in self.tasks))

    @property
    def modules(self) -> list[str]:
        """Those of its built-in methods for pairs, whose code turns stored fits into scores."""
        names = {task.recipe.name for task in self.tasks}
        return [module_of(name) for name in NAMES if name in names]

    @property
    def work(self) -> set[tuple[str, str, int | None]]:
        return {(task.recipe.key, task.dataset, task.first) for task in self.tasks}


class Plan:
    """The config, once it has passed the schema. `root` is the clone that holds the workflow."""

    def __init__(self, config: Mapping[str, Any], root: str | Path) -> None:
        for name, entry in config["datasets"].items():
            _check_origin(name, entry)
        self.config = config = spelt_out(config)
        self.root = Path(root)
        self.datasets = config["datasets"]
        self.access = Access(config)
        self.sources = {
            source.folder: source
            for name in self.datasets
            for part in ("download", "weights")
            if (source := self.source(name, part))
        }
        self.authors_sources = [
            self._listed(config["authors_fits"][part], f"authors-{part}")
            for part in ("results", "labels")
        ]
        for source in (*REAL_TABLES.values(), *self.authors_sources):
            self.sources[source.folder] = source
        added = (name for name, entry in config["methods"].items() if _NEW_METHOD & set(entry))
        self._methods = [*NAMES, *added]
        self._check_methods(config["methods"])
        self.studies = {name: self._study(name, entry) for name, entry in config["studies"].items()}
        self._tasks: dict[tuple[str, str, str], Task] = {}
        for study in self.studies.values():
            for task in study.tasks:
                key = task.recipe.key, task.dataset, task.variant
                self._tasks[key] = self._tasks.get(key, task).shared_with(task)
        gpu_is_asked = config["device"] == "gpu"
        self.shared_jobs = {
            name: shared_jobs(study.tasks, gpu_is_asked=gpu_is_asked)
            for name, study in self.studies.items()
        }
        self._sharing = {job.names: job for job in chain(*self.shared_jobs.values())}
        self.parts = {name: self._parts(name) for name in self.studies}

    def task(self, recipe: str, dataset: str, variant: str) -> Task:
        return self._tasks[recipe, dataset, variant]

    def tasks_of_job(self, folder: str, dataset: str, variant: str) -> list[Task]:
        """One, unless the job is shared."""
        shared = self._sharing.get((folder, dataset, variant))
        if shared is None:
            return [self.task(folder, dataset, variant)]
        return [self.task(task.recipe.key, dataset, task.variant) for task in shared.tasks]

    def jobs(self, study: str, task: Task, device: Device) -> list[str]:
        """The outputs that stand for one of a study's finished tasks."""
        shared = [job.output for job in self.shared_jobs[study] if task in job.tasks]
        return shared or task.jobs(device)

    def source(self, dataset: str, part: str = "download") -> Source | None:
        """Where a data set's files come from; or, with the part "weights", its weights."""
        if part == "download" and "real" in self.datasets[dataset]:
            return REAL_TABLES[self.datasets[dataset]["real"]]
        entry = self.datasets[dataset].get(part)
        return self._listed(entry, dataset) if entry else None

    def authors_sources_of(self, study: str) -> list[Source]:
        return self.authors_sources if self.config["studies"][study].get("authors_fits") else []

    def why_no_authors_fits(self, study: str, absent: Mapping[str, str]) -> str:
        reasons = [absent.get(source.folder) for source in self.authors_sources_of(study)]
        return " Also, ".join(filter(None, reasons))

    def known_absence(self, source: Source, study: str) -> str:
        """Why `source` cannot be had, if that is clear without a job that tries."""
        if self.config["studies"][study]["download"] and not self.access.offline:
            return ""
        folders = [Path(RAW.format(source=source.folder))]
        folders += [self.access.mirror / source.folder] if self.access.mirror else []
        return offline_absence(source, folders)

    def folder(self, dataset: str) -> str | None:
        """Where a data set's original files are, if it has any."""
        source = self.source(dataset)
        return RAW.format(source=source.folder) if source else self.datasets[dataset].get("folder")

    def content(self, dataset: str) -> str | None:
        """A digest of the files that a data set is read from, or of the code that prepares it."""
        entry = self.datasets[dataset]
        if reader := reader_of(entry):
            return code_digest(reader, "replication.datasets.archive")
        if source := self.source(dataset):
            return short_digest(source.digests)
        return folder_digest(entry) if "folder" in entry else None

    def conda_file(self, task: Task) -> str:
        own = task.conda
        return str(Path(own).resolve()) if own else self.stack_file(task.recipe.method.extra)

    def stack_file(self, extra: str | None) -> str:
        return str(self.root / "envs" / f"{extra or 'core'}.yaml")

    def outline(self, name: str, absent: Mapping[str, str]) -> dict[str, Any]:
        """What collecting a study needs, in plain values. `absent` maps sources to reasons."""
        study = self.studies[name]
        datasets = {}
        for dataset in study.datasets:
            source, weights = self.source(dataset), self.source(dataset, "weights")
            weighted = weights and weights.folder not in absent
            datasets[dataset] = {
                "label": self.datasets[dataset].get("label", dataset),
                "origin": origin(self.datasets[dataset]),
                "digests": [short_digest(each.digests) for each in (source, weights) if each],
                "archive": ARCHIVE.format(dataset=dataset),
                "weights": RAW.format(source=weights.folder) if weights and weighted else None,
                "not_run": absent.get(source.folder, "") if source else "",
            }
        methods = {
            task.name: {
                "label": options.get("label", task.label),
                "note": options.get("note", ""),
                "time_limit": task.time_limit,
                "recipe": asdict(task.recipe),
            }
            for task in study.tasks
            if (options := study.options[task.name])
        }
        runs = [[task.dataset, task.name, task.first] for task in study.tasks]
        return {
            "study": name,
            "compare_with": study.compare_with,
            "datasets": datasets,
            "methods": methods,
            "runs": runs,
            "authors_not_run": self.why_no_authors_fits(name, absent),
        }

    def _listed(self, entry: Mapping[str, str], usual_folder: str) -> Source:
        digests = read_digests(self.root / entry["digests"])
        folder = entry.get("folder", usual_folder)
        return Source(folder, entry["url"], digests, entry.get("second_url", ""))

    def _study(self, name: str, entry: Mapping[str, Any]) -> Study:
        if name in _FOLDERS:
            raise InputError(f"a study cannot be named {name!r}: results/{name} has another use")
        self._check_methods(entry["methods"])
        tasks, options = {}, {}
        recipes: dict[str, Recipe] = {}
        datasets = [dataset for run in entry["runs"] for dataset in run["datasets"]]
        check_names("data set", datasets, self.datasets)
        held, *others = {subject(self.datasets[dataset]) for dataset in datasets}
        if others:
            raise InputError(f"study {name!r} mixes data sets of pairs with those of whole tables")
        for run in entry["runs"]:
            check_names("method", run["methods"], SEARCHERS if held == "tables" else self._methods)
            for method in set(run["methods"]) - set(recipes):
                options[method] = _options(method, self.config["methods"], entry["methods"])
                recipes[method] = self._recipe(method, options[method], entry["max_rows"], held)
            for dataset, method in ((d, m) for d in run["datasets"] for m in run["methods"]):
                if (dataset, method) in tasks:
                    raise InputError(f"study {name!r} runs {method!r} on {dataset!r} twice")
                recipe, hints = recipes[method], options[method]
                pairs = expected_pairs(self.datasets[dataset])
                rows = self.datasets[dataset].get("rows", TYPICAL_ROWS)
                tasks[dataset, method] = Task(
                    name=method,
                    dataset=dataset,
                    recipe=recipe,
                    first=run.get("pairs"),
                    time_limit=hints["time_limit"],
                    pairs=min(pairs, run.get("pairs", pairs)),
                    seconds=hints["seconds"] * _relative_cost(rows, recipe.max_rows),
                    job_seconds=60 * entry.get("job_minutes", self.config["job_minutes"]),
                    memory_mb=hints["memory_mb"],
                    conda=hints.get("conda"),
                )
        usual = "gplvm" if "gplvm" in recipes else entry["runs"][0]["methods"][0]
        if (compare_with := entry.get("compare_with", usual)) not in recipes:
            raise InputError(f"study {name!r} must run {compare_with!r} to compare with it")
        return Study(name, tuple(tasks.values()), options, compare_with, held)

    def _recipe(
        self, name: str, options: Mapping[str, Any], cap: int | None, of: Subject
    ) -> Recipe:
        """The version of a scenario's method, and of our search, is a digest of the code used.

        That code holds the `VERSION` of the graph or that of the context. No peer depends on it.
        """
        seed = self.config["seed"]
        if of == "tables":
            if cap or options["settings"]:
                raise InputError(f"{name} searches whole tables, and takes no max_rows or settings")
            version = SEARCHERS[name].version
            if name == OURS:
                version = code_digest("replication.study.searchers")
            return Recipe(name=name, version=version, seed=seed, subject=of)
        recipe = make_recipe(options.get("variant_of", name), options, cap=cap, seed=seed)
        if of == "pairs":
            return recipe
        version = code_digest("replication.study.in_context", module_of(recipe.name))
        return replace(recipe, version=version, subject=of)

    def _parts(self, name: str) -> list[str]:
        """The listed parts, unless a user's changes have made the study differ from their sum."""
        listed = self.config["studies"][name].get("parts", [])
        check_names("study", listed, self.studies)
        covered = {each for part in listed for each in self.studies[part].work}
        return listed if covered == self.studies[name].work else []

    def _check_methods(self, entries: Mapping[str, Mapping[str, Any]]) -> None:
        check_names("method", entries, [*self._methods, *SEARCHERS])
        for name, entry in entries.items():
            if _NEW_METHOD & set(entry) and name in NAMES:
                what = "file" if "file" in entry else "variant"
                raise InputError(f"{name!r} is a built-in method: give your {what} another name")
            if set(entry) >= _NEW_METHOD:
                raise InputError(f"method {name!r} has both file and variant_of")


def check_names(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            raise unknown_name(kind, name, known)


def _check_origin(name: str, entry: Mapping[str, Any]) -> None:
    found = [key for key in _ORIGINS if key in entry]
    if not found:
        raise InputError(f"data set {name!r} needs one of the keys {', '.join(_ORIGINS)}")
    if len(found) > 1:
        raise InputError(
            f"data set {name!r} has both {found[0]} and {found[1]}. If the name is a shipped one, "
            "choose another, or supply that data set's files in a mirror"
        )


def _options(name: str, shared: Mapping[str, Any], of_study: Mapping[str, Any]) -> dict[str, Any]:
    """A variant's jobs are sized as its method's are, unless it says otherwise."""
    general, own = shared.get(name, {}), of_study.get(name, {})
    base = shared.get({**general, **own}.get("variant_of", ""), {})
    sizes = {key: base.get(key, usual) for key, usual in _METHOD_DEFAULTS.items()}
    settings = {**general.get("settings", {}), **own.get("settings", {})}
    return {**sizes, **general, **own, "settings": settings}


def _relative_cost(rows: int, max_rows: int | None) -> float:
    """Against a typical pair. Half of a fit's time is taken to grow with the rows."""
    return (1 + min(rows, max_rows or rows) / TYPICAL_ROWS) / 2
