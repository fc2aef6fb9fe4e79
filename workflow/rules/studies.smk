for name in plan.studies:

    rule:
        name:
            name
        input:
            [study_files(each) for each in (name, *plan.parts[name])],
            lambda wildcards, name=name: fetches(name),

    # With no output, so that committed copies never pass for a finished run.
    rule:
        name:
            f"reference-{name}"
        input:
            [study_files(each) for each in plan.parts[name] or [name]],
        log:
            f"results/logs/{name}/reference.log",
        localrule: True
        conda:
            CORE
        params:
            studies=plan.parts[name] or [name],
        script:
            "../scripts/reference.py"


onstart:
    if requested := requested_studies():
        tasks = [task for name in requested for task in plan.studies[name].tasks]
        offered = bool(workflow.global_resources.get("gpu").value)
        print(devices.describe(tasks, offered=offered), flush=True)


onsuccess:
    show_results()
