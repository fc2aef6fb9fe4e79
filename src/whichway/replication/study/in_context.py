"""A method as the study `covariates` runs it: as `direction` does, with the checks on the rows."""

from dataclasses import replace
from typing import Any

from whichway.base.pair import Pair
from whichway.methods.contract import Evidence, Method, Run, Scorer
from whichway.run.evaluator import analyse


def with_checks(method: Method, version: int | str) -> Scorer:
    """Return the method and the checks as one step, whose evidence is stored under `version`."""

    def score(pair: Pair, settings: Any, run: Run) -> Evidence:
        # Late, since it loads SciPy, which planning does not need.
        from whichway.analysis.direction.context import in_context

        pair = replace(pair, notes=())  # or the record would have them twice
        return in_context(pair, analyse(method, pair, run).evidence)

    return Scorer(
        name=method.name,
        label=method.label,
        assumes=method.assumes,
        version=version,
        settings=method.settings,
        max_rows=method.max_rows,
        score=score,
    )
