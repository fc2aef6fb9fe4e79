"""Which of two columns causes the other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from whichway.analysis.describe.choices import Choices, missing_codes, numbers_among
from whichway.analysis.describe.other_columns import every_column
from whichway.analysis.direction.pair_sample import pair_sample
from whichway.analysis.direction.question import Question, in_order, outlying_places, too_few_groups
from whichway.analysis.direction.result import Origin, Result
from whichway.analysis.direction.sequences import table_of
from whichway.analysis.direction.show.adjusted import adjusted_axes
from whichway.analysis.direction.show.axis import Axis, make_axis
from whichway.analysis.direction.show.decisions import decisions
from whichway.analysis.direction.stability import stability
from whichway.analysis.direction.third_column import ThirdColumns
from whichway.analysis.inputs import bearable_by, checked_method, checked_run, rows_to_use
from whichway.analysis.options import with_index
from whichway.analysis.read.options import Options
from whichway.analysis.read.table import Table, TableColumn, nth_row
from whichway.analysis.rows.halves import checked_resamples
from whichway.base.errors import FitError, InputError, failing_as
from whichway.base.notes import is_routine
from whichway.base.pair import Pair
from whichway.methods.contract import Fit, Method, Run
from whichway.run.evaluator import Evaluator
from whichway.run.parallel import worker_count
from whichway.run.progress import progress
from whichway.stats.additive.regression import fit_additive
from whichway.stats.shape import link_of


def direction(
    x: Any,
    y: Any,
    method: str = "auto",
    seed: int = 0,
    *,
    given: Any = None,
    lags: int = 0,
    resamples: int = 0,
    group: Any = None,
    missing: Any = None,
) -> Result:
    """Tell whether `x` causes `y` or `y` causes `x`.

    Args:
        x, y: Lists, NumPy arrays or pandas Series of equal length, holding numbers, dates, two
            values or ordered categories. Rows with a missing value are dropped. At least 20 must
            remain, and above 20,000 a sample is used. Two Series must have the same index, and
            their names label the result.
        method: A name that `whichway methods` lists, or the path of your own method's .py file.
        seed: Fixes every random choice, so that the same call gives the same result.
        given: Covariates, as a Series, a DataFrame or an array with one row for each row of `x`.
            They may hold text. Give common causes, and never an effect of `x` or `y`.
        lags: For a time series, how many steps of each column's past to use. The times are the
            index of a Series if it holds dates or rising numbers, and otherwise the rows' order.
        resamples: How many random halves of the rows to judge as well, for `Result.stability`.
        group: The person, firm or plot of each row, like one column of `given`. The link is judged
            within groups. With False, no covariate is taken as the group.
        missing: Codes that stand for a missing value. By default, those that lie apart from a
            column's other values do. With [], every value is kept.

    Raises:
        InputError: The data, the method or the seed cannot be used. It is a `ValueError`.
        FitError: The method found no finite score.
    """
    chosen, run = checked_method(method), checked_run(seed)
    table, used, choices = _asked(x, y, given, group, lags, missing)
    return judge(question_in(table, used, choices, chosen), chosen, run, resamples, table.place)


def _asked(
    x: Any, y: Any, given: Any, group: Any, lags: Any, missing: Any
) -> tuple[Table, Sequence[TableColumn], Choices]:
    codes = missing_codes(missing)
    table, index = table_of(x, y, given, group, Options(missing=codes))
    used = table.columns
    if group is not None and group is not False:
        used, group = used[:-1], used[-1]
        if group.name in (used[0].name, used[1].name):
            raise InputError(f"column {group.name!r} cannot be both the group and x or y")
    choices = Choices(group=group, lags=lags, missing=numbers_among(codes))
    return table, used, with_index(choices, index, table)


def question_in(
    table: Table,
    used: Sequence[TableColumn],
    choices: Choices,
    method: Method,
    *,
    chosen: bool = False,
) -> Question:
    """Return the question about x, y and the covariates, which are `used` in that order."""
    x, y, *given = (column.name for column in used)
    choices = bearable_by(method, choices, given)
    sample = pair_sample(table, used, choices, chosen=chosen)
    thirds = ThirdColumns(every_column(table, sample, choices), sample.places)
    return Question.about(sample, x, y, given, thirds)


def judge(
    question: Question,
    method: Method,
    run: Run,
    resamples: int = 0,
    place: Callable[[int], str] = nth_row,
) -> Result:
    """Return the result, for the function and the command. `place` names a row of the table."""
    pair = question.pair()
    used = seen = rows_to_use(pair, method, run)
    fits: tuple[Fit, ...] = ()
    agreeing = None
    if (evidence := too_few_groups(pair)) is None:
        resamples = checked_resamples(resamples, len(pair))
        steps = (1 + resamples) * sum(len(each.stages) for each in method.components.values())
        with failing_as(FitError, f"{method.name} failed"), progress(method.name, steps) as advance:
            evaluator = Evaluator(method, replace(run, threads=worker_count(method)))
            analysis = evaluator.analyse(used, advance)
            evidence = question.answer(pair, analysis.evidence)
            if resamples:
                agreeing = stability(pair, evaluator, str(evidence.verdict), resamples, advance)
        seen, lead = analysis.pair, method.lead
        fits = tuple(analysis.fits[side[-1]] for side in lead.sides if lead.density)
    assert evidence.verdict
    x, y = make_axis(used, seen), make_axis(used.swapped(), seen.swapped())
    sample, group = question.sample, question.sample.group
    notes = in_order([*sample.notes, *evidence.notes], outlying_places(used, evidence), place)
    origin = Origin(
        method=method.name,
        seed=run.seed,
        rows=len(seen),
        error=float(evidence.error),
        x=x,
        y=y,
        fits=fits,
        adjusted=_adjusted(x, y, seen, fits) if pair.given or pair.group else (),
        given=tuple(column.name for column in pair.given),
        group=group.name if group else None,
        version=version("whichway"),
        resamples=resamples,
        link=link_of(used, evidence.verdict),
        decisions=tuple(
            decisions(sample, question.given, between_groups=bool(group) and not pair.group)
        ),
        routine=tuple(str(note) for note in notes if is_routine(note)),
    )
    return Result(
        verdict=evidence.verdict,
        score=float(evidence.score),
        probability=evidence.probability,
        terms={term: float(value) for term, value in evidence.terms.items()},
        notes=[str(note) for note in notes],
        stability=agreeing,
        _origin=origin,
    )


def _adjusted(x: Axis, y: Axis, seen: Pair, fits: tuple[Fit, ...]) -> tuple[tuple[Axis, Axis], ...]:
    """Each direction's axes, with the covariates' effect as the method fitted it, if it did."""
    panels = []
    for side, (axes, pair) in enumerate([((x, y), seen), ((y, x), seen.swapped())]):
        cause, effect = pair.columns
        explained = (
            fits[side].arrays["covariate_effect"]
            if fits
            else fit_additive(effect, pair.given, cause, pair.group).effect
        )
        panels.append(adjusted_axes(*axes, pair, explained))
    return tuple(panels)
