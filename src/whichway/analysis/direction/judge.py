"""Which of two columns causes the other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from whichway.analysis.describe.choices import MissingCodes, columns_named, pair_named, read_as_told
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.doubts import settled
from whichway.analysis.direction.held_fixed import note_on_other_label
from whichway.analysis.direction.question import Question, in_order, outlying_places, too_few_groups
from whichway.analysis.direction.result import Origin, Result
from whichway.analysis.direction.sequences import table_of
from whichway.analysis.direction.show.adjusted import adjusted_axes
from whichway.analysis.direction.show.axis import Axis, make_axis
from whichway.analysis.direction.show.decisions import decisions
from whichway.analysis.direction.show.summary import in_words
from whichway.analysis.direction.stability import stability
from whichway.analysis.direction.third_column import ThirdColumns, explained_by
from whichway.analysis.inputs import bearable_by, checked_method, checked_run, rows_to_use
from whichway.analysis.options import read_frame, with_index, with_rows
from whichway.analysis.read.options import Options
from whichway.analysis.read.table import TableColumn, nth_row
from whichway.analysis.rows.halves import checked_resamples
from whichway.analysis.rows.lags import with_past
from whichway.base.errors import FitError, failing_as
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
    data: Any = None,
    given: Any = None,
    group: Any = None,
    time: Any = None,
    lags: int | None = None,
    resamples: int = 0,
    missing: Any = None,
    numeric: Any = None,
) -> Result:
    """Tell whether `x` causes `y` or `y` causes `x`.

    Args:
        x, y: The names of two columns of `data`. Without it, they are lists, NumPy arrays or pandas
            Series of equal length. They hold numbers, dates, two values or ordered categories. Rows
            with a missing value are dropped. At least 20 must remain, and above 20,000 a sample is
            used. Two Series must have the same index, and their names label the result.
        method: A name that `whichway methods` lists, or the path of your own method's .py file.
        seed: Fixes every random choice, so that the same call gives the same result.
        data: A DataFrame. With it, `given`, `group` and `time` are names too, and the other columns
            are seen as the command sees them: one may be the group, or explain the link.
        given: Covariates, as a Series, a DataFrame or an array with one row for each row of `x`.
            They may hold text. Give common causes, and never an effect of `x` or `y`.
        group: The person, firm or plot of each row, or a list of columns that name it together. The
            link is judged within groups. With False, no column is taken as the group.
        time: The numbers or dates that order the rows. With False, their order is taken as it is.
        lags: How many steps of each column's past to use: by default 1 with `time`, and otherwise
            none. Without `time`, the times are the index if it holds dates or rising numbers, and
            otherwise the rows' order.
        resamples: How many random halves of the rows to judge as well, for `Result.stability`.
        missing: Codes that stand for a missing value, or a dict from columns to their codes. By
            default, only evident codes do. With [], every value is kept.
        numeric: The names of columns whose whole numbers are amounts, and never labels.

    Raises:
        InputError: The data, the method or the seed cannot be used, or the verdict depends on
            whether a number is a missing code. It is a `ValueError`.
        FitError: The method found no finite score.
    """
    chosen, run = checked_method(method), checked_run(seed)
    options = {"group": group, "time": time, "lags": lags, "missing": missing, "numeric": numeric}
    if data is None:
        described, used = from_sequences(x, y, given=given, **options)
    else:
        described = read_frame(data, **options)
        used = [*pair_named(described.table, x, y), *columns_named(described.table, given)]
    return direction_of(described, used, chosen, run, resamples)


def from_sequences(
    x: Any,
    y: Any,
    *,
    given: Any = None,
    group: Any = None,
    time: Any = None,
    lags: Any = None,
    missing: Any = None,
    numeric: Any = None,
) -> tuple[DescribedTable, list[TableColumn]]:
    """Return the table that these columns make, and x, y and the covariates in it."""
    codes = MissingCodes.of(missing)
    found = table_of(x, y, given, group, time, Options(missing=codes.everywhere))
    table, choices = read_as_told(found.table, codes, numeric, None)
    choices = with_rows(choices, table, found.group or group, found.time or time, lags)
    used = [*table.columns[:2], *map(table.find, found.given)]
    return DescribedTable(table, with_index(choices, found.labels, table)), used


def direction_of(
    described: DescribedTable,
    used: Sequence[TableColumn],
    method: Method,
    run: Run,
    resamples: int = 0,
    *,
    chosen: bool = False,
) -> Result:
    """Return the result for x, y and the covariates, which are `used` in that order.

    If x or y was `chosen` for the user, a note names the columns that were not.
    """
    names = [column.name for column in used]
    described.choices.require_apart(used[:2])
    described = bearable_by(method, described.about(names[:2], names[2:]))

    def answer(reading: DescribedTable) -> Result:
        question = question_in(reading, used, chosen=chosen)
        if reading.supposed:
            return judge(question, method, run)
        result = judge(question, method, run, resamples, reading.table.place)
        if result._origin.explained_by:
            return result
        note = note_on_other_label(reading, used, question.sample, method, result.verdict, verdict)
        if note is None:
            return result
        origin = replace(result._origin, beside=str(note))
        return replace(result, notes=[str(note), *result.notes], _origin=origin)

    def verdict(reading: DescribedTable, columns: Sequence[TableColumn], by: Method) -> str:
        return judge(question_in(reading, columns), by, run).verdict

    return settled(
        described,
        names,
        answer,
        differs=lambda first, second: first.verdict != second.verdict,
        summary=lambda result: in_words(result.verdict, *names[:2]),
    )


def question_in(
    described: DescribedTable, used: Sequence[TableColumn], *, chosen: bool = False
) -> Question:
    x, y, *given = (column.name for column in used)
    sample = with_past(described.sample(used, variables=used[:2]), described.choices.lags)
    table = described.table
    shown = tuple(each for each in table.columns if each.name not in described.group_names)
    noted = [each for each in dict.fromkeys((*used, *described.choices.columns)) if each in shown]
    sample = sample.noted(*replace(table, columns=shown).notes_on(noted, chosen=chosen))
    thirds = ThirdColumns(described.beside(sample), sample.places)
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
    evidence = too_few_groups(pair)
    if evidence is None:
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
    between_groups = group is not None and pair.group is None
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
        decisions=tuple(decisions(sample, question.given, between_groups=between_groups)),
        explained_by=explained_by(notes),
        past=tuple(column.name for column in pair.given if column.past_of),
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
