"""Judge each pair of a screen, on all cores, and rank them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from whichway.analysis.direction.question import Question, in_order, outlying_places, too_few_groups
from whichway.analysis.direction.resume import Resumable
from whichway.analysis.direction.show.ranking import JudgedPair
from whichway.analysis.inputs import rows_to_use
from whichway.base.errors import FitError, in_one_line
from whichway.base.notes import Note
from whichway.base.pair import Pair
from whichway.methods.contract import Evidence, Method, Run
from whichway.methods.registry import get_method
from whichway.run.evaluator import Evaluator, analyse
from whichway.run.parallel import parallel_map
from whichway.stats.shape import link_of

NOT_SAVED = "not saved"  # the kind of a note
_BATCH = 100  # quick pairs that a process takes at a time: about a second of work
_BAND = 12  # columns
_RANK = {"x->y": 0, "y->x": 0, "undecided": 1, "independent": 2, None: 3}


def judge_pairs(
    questions: Sequence[Question],
    method: Method,
    run: Run,
    workers: int,
    place: Callable[[int], str],
) -> tuple[list[JudgedPair], list[Note]]:
    """Return the pairs, strongest first, and any problems. `place` names a row of the table."""
    problems = []
    if method.quick:  # keeping a record would take about as long as the pair
        judge = partial(_judged_quickly, method.name, run)
        order = _in_bands(questions)
        asked = [questions[place] for place in order]
        answers = parallel_map(judge, asked, workers, unit="pair", batch=_BATCH)
        pairs = [answers[place] for place in np.argsort(order)]
    else:
        work = Resumable(Evaluator(method, run))
        judge = partial(_judged, method, run, work.evidence)
        pairs = parallel_map(judge, questions, workers, unit="pair")
        if work.failure:
            text = f"Finished pairs could not be saved for resuming: {work.failure}"
            problems.append(Note(NOT_SAVED, text))
    if not any(pair.verdict for pair in pairs):
        questions[0].pair()  # if the data is at fault, this says how
        first = pairs[0]
        reason = " ".join(first.notes)
        raise FitError(f"no pair could be judged; {first.x!r} and {first.y!r}: {reason}")
    pairs = [replace(pair, notes=in_order(pair.notes, pair.outlying, place)) for pair in pairs]
    pairs.sort(key=lambda pair: (_RANK[pair.verdict], -abs(pair.score or 0)))
    return pairs, problems


def _in_bands(questions: Sequence[Question]) -> list[int]:
    """Return an order in which a few x's meet each y in turn, while their work is remembered."""
    xs = dict.fromkeys(question.x for question in questions)
    band = {x: place // _BAND for place, x in enumerate(xs)}
    keys = [(band[question.x], question.y) for question in questions]
    return sorted(range(len(keys)), key=keys.__getitem__)


def _judged_quickly(name: str, run: Run, question: Question) -> JudgedPair:
    method = get_method(name)
    return _judged(method, run, lambda pair: analyse(method, pair, run).evidence, question)


def _judged(
    method: Method, run: Run, evidence_of: Callable[[Pair], Evidence], question: Question
) -> JudgedPair:
    try:
        pair = question.pair()
        used = rows_to_use(pair, method, run)
        found = too_few_groups(pair) or question.answer(pair, evidence_of(used))
        return JudgedPair(
            x=question.x,
            y=question.y,
            verdict=found.verdict,
            score=found.score,
            probability=found.probability,
            notes=found.notes,
            shape=link_of(used, found.verdict).shape,
            outlying=outlying_places(used, found),
        )
    except Exception as error:  # the boundary: whatever befalls one pair, the others go on
        reason = Note("not judged", f"Not judged: {in_one_line(error)}.")
        return JudgedPair(x=question.x, y=question.y, notes=[reason])
