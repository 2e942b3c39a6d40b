"""Fits the LSTM, stopping when the dev set no longer gains."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from renyi.errors import RenyiError
from renyi.models.file import ModelFile
from renyi.models.forms import Forms
from renyi.models.network import Network
from renyi.models.settings import LstmSettings

_DEV_BATCH = 256


def fit_lstm(
    train: Forms,
    dev: Forms,
    phones: tuple[str, ...],
    settings: LstmSettings,
    *,
    seed: int,
    device: torch.device,
    report: Callable[[str], None],
) -> ModelFile:
    """The weights that gave the lowest cross-entropy on `dev`."""
    by_length = np.argsort(dev.lengths, kind="stable")
    dev_batches = [_batch(dev, chunk, device) for chunk in _chunks(by_length, _DEV_BATCH)]
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []), torch.enable_grad():
        torch.manual_seed(seed)
        network = Network(phones, settings).to(device)
        optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        best, best_bits, best_step = None, math.inf, 0
        for step, indices in enumerate(_shuffled(len(train), settings.batch_size, seed), 1):
            optimiser.zero_grad()
            symbols = int(train.lengths[indices].sum()) + len(indices)
            (network(_batch(train, indices, device)) / symbols).backward()
            optimiser.step()
            if step % settings.check_every and step < settings.max_steps:
                continue
            dev_bits = _total_bits(network, dev_batches) / len(dev)
            if dev_bits < best_bits:
                best, best_bits, best_step = network.to_file(), dev_bits, step
            report(f"step {step}, {best_bits:.2f} dev bits")
            if step >= min(settings.max_steps, best_step + settings.patience * settings.check_every):
                break
    if best is None:
        raise RenyiError("Training diverged. Lower --learning-rate.")
    return best


def _chunks(indices: np.ndarray, size: int) -> list[np.ndarray]:
    return np.split(indices, range(size, len(indices), size))


def _shuffled(count: int, batch_size: int, seed: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(seed)
    while True:
        yield from _chunks(rng.permutation(count), batch_size)


def _batch(forms: Forms, indices: np.ndarray, device: torch.device) -> Tensor:
    chosen = forms.take(indices)
    return torch.from_numpy(chosen.padded(chosen.lengths.max() + 1).T.copy()).to(device)


@torch.no_grad()
def _total_bits(network: Network, batches: list[Tensor]) -> float:
    network.eval()
    nats = float(sum(network(batch) for batch in batches))
    network.train()
    return nats / math.log(2)
