"""Fits the LSTM, and stops early if the dev set gets worse."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor
from torch.optim.adamw import adamw

from renyi.errors import RenyiError
from renyi.models.file import ModelFile
from renyi.models.forms import Forms
from renyi.models.lstm.graphs import Replayer
from renyi.models.lstm.network import Network
from renyi.models.lstm.packed import PackedPass
from renyi.models.lstm.recipe import LstmRecipe
from renyi.models.protocol import Check, Training
from renyi.streams import Stream

_DEV_BATCH = 256
_WARM_UP = 0.05


def fit_lstm(training: Training, recipe: LstmRecipe) -> ModelFile:
    """The last checked weights whose dev cross-entropy was within the recipe's slack of the best so far.

    The learning curve's training bits are on as many words as there are dev words.
    """
    splits, seed, device, curve = training.splits, training.seed, training.device, training.curve
    some_train = splits.train.take(np.linspace(0, len(splits.train) - 1, len(splits.dev), dtype=int))
    measure_dev, measure_train = _cross_entropy_of(splits.dev, device), _cross_entropy_of(some_train, device)
    trainer = _Trainer(splits.phones, recipe, seed, device)
    kept, best_bits, worse_checks = None, math.inf, 0
    for step, batch in enumerate(_batches(splits.train, recipe.batch_size, seed), 1):
        trainer.step(step, batch)
        if step % recipe.check_every and step < recipe.steps:
            continue
        dev_bits = measure_dev(trainer.averaged)
        if curve is not None:
            curve.append(Check(step, measure_train(trainer.averaged), dev_bits))
        worse_checks += 1
        if dev_bits < best_bits + recipe.slack_bits:
            kept = training.file(trainer.averaged.state_dict(), **asdict(recipe), kept_step=step)
            best_bits, worse_checks = min(best_bits, dev_bits), 0
        planned = f" of {recipe.steps:,}" if recipe.annealed else ""
        training.report(f"step {step:,}{planned}, {best_bits:.2f} dev bits")
        if step == recipe.steps or worse_checks == recipe.patience:
            break
    if kept is None:
        raise RenyiError("Training diverged. Lower --learning-rate.")
    return kept


class _Trainer:
    def __init__(self, phones: tuple[str, ...], recipe: LstmRecipe, seed: int, device: torch.device) -> None:
        sizes = {name: getattr(recipe, name) for name in ("layers", "hidden_size", "embedding_size", "dropout")}
        network = Network(phones, **sizes)
        torch.nn.init.normal_(network.embedding.weight, std=recipe.embedding_sd)
        self.averaged = copy.deepcopy(network).to(device).eval().requires_grad_(False)
        self._network, self._recipe = network.to(device), recipe
        self._rate = torch.tensor(recipe.learning_rate, device=device)
        self._replayer = Replayer(device) if device.type == "cuda" else None
        self._rng = Stream.DROPOUT.rng(seed)  # on a CPU
        self._means: list[Tensor] = list(self.averaged.parameters())
        self._weights: list[Tensor] = list(network.parameters())
        self._first, self._second = ([torch.zeros_like(weight) for weight in self._weights] for _ in range(2))
        self._counts = [self._rate.new_zeros(()) for _ in self._weights]

    @torch.no_grad()
    def step(self, step: int, batch: Forms) -> None:
        recipe = self._recipe
        if recipe.annealed:
            done = (step - 0.5) / recipe.steps
            self._rate.fill_(recipe.learning_rate * min(done / _WARM_UP, 1) * (1 - done))
        if self._replayer:
            self._replayer(self._descend_by_autograd, _pad(batch, multiple=4))
        else:
            self._descend(PackedPass(self._network, batch, self._rng).gradients())
        for mean, weight in zip(self._means, self._weights, strict=True):
            mean.lerp_(weight, max(1 - recipe.averaging, 1 / step))

    def _descend_by_autograd(self, words: Tensor) -> None:
        with torch.enable_grad():
            gradients = torch.autograd.grad(self._network(words) / words.count_nonzero(), self._weights)
        self._descend([gradient.contiguous() for gradient in gradients])

    def _descend(self, gradients: list[Tensor]) -> None:
        """torch's AdamW in its functional form, since the class takes seconds to load."""
        adamw(
            self._weights, gradients, self._first, self._second, [], self._counts,
            fused=True, capturable=self._rate.is_cuda, lr=self._rate, weight_decay=self._recipe.weight_decay,
            beta1=0.9, beta2=0.999, eps=1e-8, amsgrad=False, maximize=False,
        )  # fmt: skip


def _cross_entropy_of(forms: Forms, device: torch.device) -> Callable[[Network], float]:
    chunks = np.split(np.argsort(forms.lengths, kind="stable"), range(_DEV_BATCH, len(forms), _DEV_BATCH))
    batches, per_word = [forms.take(chunk) for chunk in chunks], math.log(2) * len(forms)
    if device.type == "cpu":
        return lambda network: sum(PackedPass(network, batch).nats for batch in batches) / per_word
    padded = [_pad(batch).to(device) for batch in batches]
    return lambda network: float(sum(map(network, padded))) / per_word


def _batches(forms: Forms, size: int, seed: int) -> Iterator[Forms]:
    """Full batches, from one shuffled pass after another."""
    rng, queue = Stream.BATCHES.rng(seed), np.empty(0, np.int64)
    while True:
        while len(queue) < size:
            queue = np.append(queue, rng.permutation(len(forms)))
        chosen, queue = queue[:size], queue[size:]
        yield forms.take(chosen)


def _pad(forms: Forms, multiple: int = 1) -> Tensor:
    steps = -(-(forms.lengths.max() + 1) // multiple) * multiple
    return torch.from_numpy(forms.padded(steps).T.copy())
