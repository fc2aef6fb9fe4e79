EFFECT_SCORES = "results/fits/effects/{part}.csv"
EFFECT_TABLES = ("coverage", "planted", "acic")


# A study of that name in a user's config takes the place of this one.
if "effects" not in plan.studies:

    rule measure_effects:
        output:
            scores=EFFECT_SCORES,
        log:
            "results/logs/effects/{part}.log",
        wildcard_constraints:
            part=r"generated-\d+|planted|acic",
        conda:
            EFFECTS
        resources:
            mem_mb=growing(2000),
            runtime=growing(30),
        params:
            settings=effect_settings,
            seed=config["seed"],
            code=lambda wildcards: code_of("measure_effects.py"),
        script:
            "../scripts/measure_effects.py"

    rule collect_effects:
        input:
            parts=expand(EFFECT_SCORES, part=effect_parts()),
        output:
            scores="results/effects/scores.csv",
            provenance="results/effects/provenance.json",
            tables=expand(
                "results/effects/tables/{name}{end}",
                name=EFFECT_TABLES,
                end=(".csv", ".md", ".tex"),
            ),
            pages=report(
                expand("results/effects/tables/{name}.html", name=EFFECT_TABLES),
                caption="../report/caption.rst",
                category="Tables of effects",
            ),
        log:
            "results/logs/effects/collect.log",
        localrule: True
        conda:
            EFFECTS
        params:
            caption="How near whichway effect comes to a known effect.",
            settings={**config["effects"], "seed": config["seed"]},
            code=lambda wildcards: code_of("collect_effects.py"),
        script:
            "../scripts/collect_effects.py"

    rule effects:
        """Measure `whichway effect` on generated tables, real tables and ACIC 2016."""
        input:
            rules.collect_effects.output,

    rule:
        name:
            "reference-effects"
        input:
            rules.collect_effects.output,
        log:
            "results/logs/effects/reference.log",
        localrule: True
        conda:
            CORE
        params:
            studies=["effects"],
        script:
            "../scripts/reference.py"
