import numpy as np

from whichway.base.column import standardise
from whichway.methods.gplvm import engine
from whichway.methods.gplvm.core.ascent import unpack
from whichway.methods.gplvm.core.backend import NUMPY
from whichway.methods.gplvm.core.bound import bound
from whichway.methods.gplvm.core.curvature import diagonal, joint_moves
from whichway.methods.gplvm.core.model import Hyper
from whichway.methods.gplvm.search import search_marginal
from whichway.methods.gplvm.settings import Settings

ROWS = 200


def test_the_joint_moves_undo_the_hessian_of_a_sharp_fit():
    column = standardise(np.random.default_rng(0).lognormal(sigma=0.8, size=ROWS))
    best = engine.run_alone(search_marginal(column, Settings(grid_loss=1e9)))
    term, parameters, points = best.term, best.parameters, best.w_points
    at = np.concatenate(parameters)
    moves = np.eye(len(at))[len(Hyper._fields) :]  # of q(w) alone

    def gradient(position):
        return bound(term, unpack(position, ROWS), points).gradient

    falls = np.array([gradient(at - h) - gradient(at + h) for h in 1e-4 * moves]) / 2e-4
    alone = np.diag(moves @ diagonal(term, parameters, points, NUMPY))
    product = joint_moves(term, parameters, best.byproducts, points, NUMPY)
    joint = np.array([product(move) for move in moves]) @ moves.T

    def condition(guess):
        return np.divide(*np.sort(np.linalg.eigvals(guess @ falls @ moves.T).real)[[-1, 0]])

    assert condition(alone) > 100
    assert 1 < condition(alone + joint) < condition(alone) / 10
