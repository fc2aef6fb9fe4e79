"""Which of two columns causes the other."""

from importlib.metadata import version
from typing import Any

from whichway.api.inputs import checked_method, checked_run, pair_of, rows_to_use
from whichway.api.result import Origin, Result
from whichway.data.pair import Pair
from whichway.errors import FitError, failing_as
from whichway.methods.contract import Method, Run
from whichway.render.result.axis import make_axis
from whichway.run.evaluator import Evaluator
from whichway.run.progress import progress


def direction(x: Any, y: Any, method: str = "auto", seed: int = 0) -> Result:
    """Tell whether `x` causes `y` or `y` causes `x`.

    Args:
        x, y: Lists, NumPy arrays or pandas Series of equal length, holding numbers, dates, two
            values or ordered categories. Rows with a missing value are dropped. At least 20 must
            remain, and above 20,000 a sample is used. Two Series must have the same index, and
            their names label the result.
        method: A name that `whichway methods` lists, or the path of your own method's .py file.
        seed: Fixes every random choice, so that the same call gives the same result.

    Raises:
        InputError: The data, the method or the seed cannot be used. It is a `ValueError`.
        FitError: The method found no finite score.
    """
    chosen, run = checked_method(method), checked_run(seed)
    return judge(pair_of(x, y), chosen, run)


def judge(pair: Pair, method: Method, run: Run) -> Result:
    """The route from a pair to a result, for the function and the command."""
    given = rows_to_use(pair, method, run)
    steps = sum(len(component.stages) for component in method.components.values())
    with failing_as(FitError, f"{method.name} failed"), progress(method.name, steps) as advance:
        analysis = Evaluator(method, run).analyse(given, advance)
    seen, evidence, lead = analysis.pair, analysis.evidence, method.lead
    assert evidence.verdict
    origin = Origin(
        method=method.name,
        seed=run.seed,
        rows=len(seen),
        error=float(evidence.error),
        x=make_axis(given, seen),
        y=make_axis(given.swapped(), seen.swapped()),
        fits=tuple(analysis.fits[side[-1]] for side in lead.sides if lead.density),
        given=tuple(column.name for column in pair.given),
        version=version("whichway"),
    )
    return Result(
        verdict=evidence.verdict,
        score=float(evidence.score),
        probability=evidence.probability,
        terms={term: float(value) for term, value in evidence.terms.items()},
        notes=list(evidence.notes),
        _origin=origin,
    )
