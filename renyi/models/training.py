"""Fits the LSTM, and stops early if the dev set gets worse."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor

from renyi.errors import RenyiError
from renyi.models.file import ModelFile
from renyi.models.forms import Forms
from renyi.models.graphs import Replayer
from renyi.models.network import Network, Span
from renyi.models.recipe import LstmRecipe
from renyi.models.splits import Splits

_DEV_BATCH = 256
_WARM_UP = 0.05
_STEPS_PER_LSTM_CALL = 100  # a call's overhead on a CPU, in steps of one word


def fit_lstm(
    splits: Splits, recipe: LstmRecipe, *, seed: int, device: torch.device, report: Callable[[str], None]
) -> ModelFile:
    """The last checked weights whose dev cross-entropy was within the recipe's slack of the best so far."""
    by_length = np.argsort(splits.dev.lengths, kind="stable")
    dev_chunks = np.split(by_length, range(_DEV_BATCH, len(by_length), _DEV_BATCH))
    dev_batches = [_pad(splits.dev.take(chunk)).to(device) for chunk in dev_chunks]
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []), torch.enable_grad():
        torch.manual_seed(seed)
        trainer = _Trainer(splits.phones, recipe, device)
        kept, best_bits, worse_checks = None, math.inf, 0
        for step, batch in enumerate(_batches(splits.train, recipe.batch_size, seed), 1):
            trainer.step(step, batch)
            if step % recipe.check_every and step < recipe.steps:
                continue
            with torch.no_grad():
                dev_bits = float(sum(map(trainer.averaged, dev_batches))) / math.log(2) / len(splits.dev)
            worse_checks += 1
            if dev_bits < best_bits + recipe.slack_bits:
                kept = trainer.averaged.to_file(**asdict(recipe), kept_step=step)
                best_bits, worse_checks = min(best_bits, dev_bits), 0
            planned = f" of {recipe.steps:,}" if recipe.annealed else ""
            report(f"step {step:,}{planned}, {best_bits:.2f} dev bits")
            if step == recipe.steps or worse_checks == recipe.patience:
                break
    if kept is None:
        raise RenyiError("Training diverged. Lower --learning-rate.")
    return kept


class _Trainer:
    def __init__(self, phones: tuple[str, ...], recipe: LstmRecipe, device: torch.device) -> None:
        sizes = {name: getattr(recipe, name) for name in ("layers", "hidden_size", "embedding_size", "dropout")}
        network = Network(phones, **sizes)
        torch.nn.init.normal_(network.embedding.weight, std=recipe.embedding_sd)
        self.averaged = copy.deepcopy(network).to(device).eval().requires_grad_(False)
        self._network, self._recipe = network.to(device), recipe
        self._rate = torch.tensor(recipe.learning_rate, device=device)
        self._replayer = Replayer(device) if device.type == "cuda" else None
        self._optimiser = torch.optim.AdamW(
            network.parameters(),
            self._rate,
            weight_decay=recipe.weight_decay,
            fused=True,
            capturable=self._rate.is_cuda,
        )
        self._means = [parameter.detach() for parameter in self.averaged.parameters()]
        self._weights = [parameter.detach() for parameter in network.parameters()]

    def step(self, step: int, batch: Forms) -> None:
        recipe = self._recipe
        if recipe.annealed:
            done = (step - 0.5) / recipe.steps
            self._rate.fill_(recipe.learning_rate * min(done / _WARM_UP, 1) * (1 - done))
        if self._replayer:
            self._replayer(self._descend, _pad(batch, multiple=4))
        else:
            self._descend(_pad(batch), _spans(batch.lengths))
        torch._foreach_lerp_(self._means, self._weights, max(1 - recipe.averaging, 1 / step))

    def _descend(self, words: Tensor, spans: list[Span] | None = None) -> None:
        self._optimiser.zero_grad()
        (self._network(words, spans) / words.count_nonzero()).backward()
        self._optimiser.step()


def _batches(forms: Forms, size: int, seed: int) -> Iterator[Forms]:
    """Full batches, each with its longest word first, from one shuffled pass after another."""
    rng, queue = np.random.default_rng(seed), np.empty(0, np.int64)
    while True:
        while len(queue) < size:
            queue = np.append(queue, rng.permutation(len(forms)))
        chosen, queue = queue[:size], queue[size:]
        yield forms.take(chosen[np.argsort(-forms.lengths[chosen], kind="stable")])


def _pad(forms: Forms, multiple: int = 1) -> Tensor:
    steps = -(-(forms.lengths.max() + 1) // multiple) * multiple
    return torch.from_numpy(forms.padded(steps).T.copy())


def _spans(lengths: np.ndarray) -> list[Span]:
    """Starts a narrower block once half of the words have ended, if that saves more than another call costs."""
    steps = int(lengths[0]) + 1
    spans, start, count = [], 0, len(lengths)
    for step, going in enumerate((lengths >= np.arange(steps)[:, None]).sum(axis=1).tolist()):
        if 2 * going <= count and (count - going) * (steps - step) > _STEPS_PER_LSTM_CALL:
            spans.append((start, step, count))
            start, count = step, going
    return [*spans, (start, steps, count)]
