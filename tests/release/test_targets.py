"""The released targets, rule names and config keys, in one dry run."""

import re
from pathlib import Path

import pytest

STUDIES = ("quick", "paper", "extended", "protocol", "tuebingen", "auto-tuebingen")
OWN_STUDIES = ("mine", "everything")
TARGETS = ("all", "fetch", "calibration", *STUDIES, *OWN_STUDIES)
COPIES = tuple(f"reference-{study}" for study in (*STUDIES, *OWN_STUDIES))
RULES = (
    *("fetch_source", "normalise", "fit_marginals", "fit_direction", "fit_baseline", "collect"),
    *("ablate", "table", "figure", "mcm_figure", "refit_calibration"),
)
MEMORY = 4321


@pytest.fixture(scope="module")
def plan(stored, snakemake):
    (stored / "mirror").mkdir()
    (stored / "environment.yaml").write_text("dependencies: [python]\n")
    every_key = Path(__file__).with_name("every_key.yaml")
    return snakemake(
        *TARGETS,
        *COPIES,
        "--dry-run",
        *("--configfile", "released-config.yaml", "docs/examples/config.yaml", every_key),
        *("--config", "strict=False", "device=cpu"),
        *("--resources", "gpu=1"),
        # `note_plan` does no work, so it is enough that its name is accepted.
        *("--set-resources", *(f"{rule}:mem_mb={MEMORY}" for rule in (*RULES, "note_plan"))),
    )


def jobs_of(rule, plan):
    return re.findall(rf"^(?:local)?(?:rule|checkpoint) {rule}:\n(?: .*\n)*", plan, re.MULTILINE)


def test_every_target_is_planned(plan):
    assert [target for target in (*TARGETS, *COPIES) if not jobs_of(target, plan)] == []


@pytest.mark.parametrize("rule", RULES)
def test_resources_can_be_set_by_a_rules_name(plan, rule):
    jobs = jobs_of(rule, plan)
    assert jobs and all(f"mem_mb={MEMORY}" in job for job in jobs)


def test_a_study_has_its_outputs_in_their_places(plan):
    (job,) = jobs_of("everything", plan)
    for name in (
        *("scores.csv", "ablation.csv", "study.json", "provenance.json"),
        *(f"tables/table1.{suffix}" for suffix in ("csv", "md", "tex", "html")),
        *(f"figures/{name}.{end}" for name in ("roc", "mcm-figure1") for end in ("pdf", "png")),
    ):
        assert f"results/everything/{name}" in job
    assert "results/calibration.json" in jobs_of("calibration", plan)[0]
