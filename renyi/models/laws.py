"""The laws that every model obeys. Bounds, null lexicons and scores are right only for a model that does."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from renyi.errors import RenyiError
from renyi.models.protocol import END, PRECISIONS, FiniteState, Model

_METHODS = ("recipe", "fit", "start", "select", "step", "finite_state")
_ATTRIBUTES = ("phones", "device", "bytes_per_prefix", "precisions")
_WORDS, _DEPTH = 6, 5
_EXACT = 1e-10


class _Prefixes(NamedTuple):
    states: Tensor
    distributions: Tensor


def check_class(model_class: type, name: str) -> None:
    if missing := [each for each in _METHODS if not hasattr(model_class, each)]:
        raise RenyiError(
            f"{name} is no model: it lacks `{'`, `'.join(missing)}`. Make it a subclass of renyi.models.protocol.Model."
        )


def check_laws(model: Model, name: str) -> None:
    """Raises the first law that fails, since the later ones rely on it."""
    for law, test in LAWS.items():
        try:
            problem = test(model)
        except Exception as error:  # a user's code can raise anything
            raise broken_law(name, law, f"testing it raised {type(error).__name__}: {error}") from error
        if problem:
            raise broken_law(name, law, problem)


def broken_law(name: str, law: str, problem: str) -> RenyiError:
    return RenyiError(f"{name} breaks the law that {law}: {problem}.")


def _has_its_parts(model: Model) -> str | None:
    if missing := [each for each in _ATTRIBUTES if not hasattr(model, each)]:
        return f"it lacks `{'`, `'.join(missing)}`. Call `super().__init__(file, device)`"
    if not model.precisions or tuple(model.precisions) != PRECISIONS[: len(model.precisions)]:
        return f"`precisions` must be the first few of {PRECISIONS}"
    return None


def _has_the_shapes(model: Model) -> str | None:
    start_state = model.start()[0]
    for count, (states, distributions) in zip([1, *[_WORDS] * _DEPTH], _levels(model), strict=True):
        if not isinstance(states, Tensor) or not isinstance(distributions, Tensor):
            return "states and distributions must be torch tensors"
        if distributions.shape != (count, 1 + len(model.phones)):
            return f"a distribution is {list(distributions.shape)}, and should be {[count, 1 + len(model.phones)]}"
        if states.shape != (count, *start_state.shape[1:]) or states.dtype != start_state.dtype:
            return f"the states of {count} prefix(es) are {list(states.shape)}, or differ in kind from the start's"
        if distributions.dtype != torch.float64:
            return f"a distribution is in {distributions.dtype}"
        if states.requires_grad or distributions.requires_grad:
            return "its results carry gradients. Call `requires_grad_(False)` on its network"
    return None


def _sums_to_one(model: Model) -> str | None:
    distributions = torch.cat([level.distributions for level in _levels(model)])
    if not (distributions >= 0).all():
        return "a probability is negative or NaN"
    sums = distributions.sum(dim=1)
    worst = float(sums[(sums - 1).abs().argmax()])
    return f"one sums to {worst:.12g}" if abs(worst - 1) > _EXACT else None


def _has_no_empty_word(model: Model) -> str | None:
    ending = float(model.start()[1][0, END])
    return f"`start` gives the end a probability of {ending:.3g}" if ending else None


def _is_repeatable(model: Model) -> str | None:
    states, (rows, symbols) = _mixed_states(model), _moves(model)
    before = states.clone()
    first = model.step(states, rows, symbols)[1].clone()
    if not torch.equal(states, before):
        return "`step` altered the states that it was given"
    return _differ(first, model.step(states, rows, symbols)[1], "the same step twice (is dropout on?)")


def _ignores_the_batch(model: Model) -> str | None:
    states, (rows, symbols) = _mixed_states(model), _moves(model)
    alone = [
        _two_steps(model, states[row][None], rows[:1] * 0, symbol[None])
        for row, symbol in zip(rows, symbols, strict=True)
    ]
    return _differ(torch.cat(alone), _two_steps(model, states, rows, symbols), "prefixes taken alone and together")


def _selects_rows(model: Model) -> str | None:
    states, (rows, symbols) = _mixed_states(model), _moves(model)
    exact, in_order = _two_steps(model, states, rows, symbols), torch.arange(len(rows), device=model.device)
    for precision in model.precisions:
        selected = _two_steps(model, model.select(states, rows, precision), in_order, symbols)
        allowed = max(300 * torch.finfo(precision).eps, _EXACT)
        if problem := _differ(exact, selected, f"steps from the rows and from their selection in {precision}", allowed):
            return problem
    return None


def _matches_its_tables(model: Model) -> str | None:
    if not model.finite_state:
        return None
    tables = cast(FiniteState, model)
    if (tables.successors[:, END] != len(tables.successors)).any():
        return "after the end, `successors` must hold the number of states"
    at = torch.tensor([len(tables.successors) - 1], device=model.device)
    for depth, level in enumerate(_levels(model)):
        if problem := _differ(tables.distributions[at], level.distributions, "the tables and the steps"):
            return problem
        at = tables.successors[at.expand(_WORDS), _next_symbols(level.distributions, depth)].long()
    return None


LAWS: dict[str, Callable[[Model], str | None]] = {
    "a model has the protocol's attributes": _has_its_parts,
    "each prefix has a row of states and a row of float64 probabilities": _has_the_shapes,
    "distributions sum to one": _sums_to_one,
    "no word is empty": _has_no_empty_word,
    "a step depends on its arguments alone": _is_repeatable,
    "batching changes nothing": _ignores_the_batch,
    "selecting rows changes nothing": _selects_rows,
    "a finite-state model's tables give its steps": _matches_its_tables,
}


def _levels(model: Model) -> Iterator[_Prefixes]:
    """The start, and then a few prefixes of each length."""
    level = _Prefixes(*model.start())
    for depth in range(_DEPTH):
        yield level
        rows = torch.arange(_WORDS, device=model.device) % len(level.states)
        level = _Prefixes(*model.step(level.states.clone(), rows, _next_symbols(level.distributions, depth)))
    yield level


def _next_symbols(distributions: Tensor, depth: int) -> Tensor:
    """For each word a different one of the phones that can follow, or the first phone where none can."""
    possible = [np.flatnonzero(row) for row in (distributions[:, END + 1 :] > 0).expand(_WORDS, -1).cpu().numpy()]
    chosen = [own[(word * 7 + depth * word) % len(own)] if len(own) else 0 for word, own in enumerate(possible)]
    return torch.tensor(chosen, device=distributions.device) + END + 1


def _mixed_states(model: Model) -> Tensor:
    """A batch of the walk holds prefixes of different lengths."""
    return torch.cat([level.states[-1:] for level in _levels(model)])


def _moves(model: Model) -> tuple[Tensor, Tensor]:
    """Rows out of order and repeated, each with a symbol."""
    rows = torch.tensor([3, 0, 3, 5, 1, 1, 2, 4], device=model.device)
    return rows, torch.arange(len(rows), device=model.device) * 5 % len(model.phones) + END + 1


def _two_steps(model: Model, states: Tensor, rows: Tensor, symbols: Tensor) -> Tensor:
    """The second step shows whether the first left the right states."""
    states, first = model.step(states, rows, symbols)
    return torch.hstack([first, model.step(states, torch.arange(len(rows), device=model.device), symbols)[1]])


def _differ(first: Tensor, second: Tensor, what: str, allowed: float = _EXACT) -> str | None:
    """After a phone that cannot occur, a model may give NaN."""
    largest = float((first.nan_to_num() - second.nan_to_num()).abs().max())
    return f"{what} give probabilities that differ by {largest:.3g}" if largest > allowed else None
