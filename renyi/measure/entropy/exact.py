"""Exact entropies of finite-state models, each from one sparse linear system.

The idea is that of Cortes, Mohri, Rastogi and Riley (2008) for the entropy of probabilistic automata.
"""

import math

import numpy as np
from scipy import sparse, special
from scipy.sparse.linalg import LinearOperator, gmres

from renyi.errors import RenyiError
from renyi.models.protocol import END, FiniteState

_RESIDUAL = 2e-15
_CELLS_AT_ONCE = 2**16  # a large model's tables leave no room for temporary copies


def exact_renyi(model: FiniteState, order: float) -> float:
    """Hα in bits. With S(s) the power sum of the words' endings from state s, S(s) = Σ p^α · S(successor)."""
    distributions, successors = _tables(model)
    with np.errstate(divide="ignore"):
        weights = np.log(distributions)
    # Each S(s) is taken relative to its largest term, so that it is at least 1 and never underflows.
    log_best = _best_endings(weights, successors)
    for rows in _blocks(weights):
        weights[rows] = np.exp(order * (weights[rows] + log_best[successors[rows]] - log_best[rows, None]))
    relative = _solve(weights, successors, weights[:, END])
    return (math.log(relative) + order * float(log_best[len(weights) - 1])) / math.log(2) / (1 - order)


def exact_shannon(model: FiniteState) -> float:
    """H₁ in bits: the expected sum of the entropies of a word's steps."""
    distributions, successors = _tables(model)
    entropies = np.concatenate([special.entr(distributions[rows]).sum(axis=1) for rows in _blocks(distributions)])
    return _solve(distributions, successors, entropies) / math.log(2)


def exact_mean_length(model: FiniteState) -> float:
    """The expected number of phones in a word."""
    distributions, successors = _tables(model)
    return _solve(distributions, successors, 1 - distributions[:, END])


def _tables(model: FiniteState) -> tuple[np.ndarray, np.ndarray]:
    return model.distributions.cpu().numpy(), model.successors.cpu().numpy()


def _blocks(table: np.ndarray) -> list[slice]:
    height = max(_CELLS_AT_ONCE // table.shape[1], 1)
    return [slice(start, min(start + height, len(table))) for start in range(0, len(table), height)]


def _best_endings(log_p: np.ndarray, successors: np.ndarray) -> np.ndarray:
    """The log probability of the likeliest way to finish a word from each state, and 0 once it has ended."""
    best, before = np.append(log_p[:, END], 0), None
    while before is None or (best > before).any():
        before = best.copy()
        for rows in _blocks(log_p):
            best[rows] = (log_p[rows] + best.take(successors[rows])).max(axis=1)
    return best


def _solve(weights: np.ndarray, successors: np.ndarray, own: np.ndarray) -> float:
    """x at the start state, where x(s) = own(s) + Σ weights(s, phone) · x(successors(s, phone))."""
    states, width = weights.shape
    edges = np.arange(states + 1, dtype=successors.dtype) * width
    moves = sparse.csr_array((weights.ravel(), successors.ravel(), edges), (states, states + 1))
    # The first system only finds the solution's size, which sets the residual that float64 can reach.
    system = LinearOperator((states, states), lambda x: x - moves @ np.append(x, 0), dtype=float)
    rough, _ = gmres(system, own, rtol=1e-3, restart=50, maxiter=200)
    reachable = _RESIDUAL * float(np.linalg.norm(rough))
    solution, unfinished = gmres(system, own, rough, rtol=0, atol=reachable, restart=50, maxiter=200)
    if unfinished:
        raise RenyiError("This n-gram's entropy did not converge. Try a lower --ngram-order or more --smoothing.")
    return float(solution[-1])
