"""Times renyi against plain baselines, on the authors' English models.

    python -m jobs.benchmarks.entropy PATH/checkpoint/celex/eng/mono/pos_keep

Each worker uses one core. Times leave out start-up: imports, Ray, and the first compilation of the kernels.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal
from unittest.mock import patch

import cyclopts
import numpy as np
import torch
from torch import Tensor

from jobs.benchmarks.baselines import draw_pairs_plainly, enumerate_plainly
from renyi.measure.entropy.bounds import Bounds
from renyi.measure.entropy.exact import exact_renyi
from renyi.models.loading import build_model, read_model
from renyi.models.lstm.kernels import Linear
from renyi.models.lstm.model import Lstm
from renyi.models.lstm.network import Network
from renyi.report.text import grid
from renyi.runtime.crew import Crew, hire
from renyi.runtime.plans import Plan
from renyi.runtime.scheduler import execute
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Arrays, Context
from renyi.runtime.worker import one_thread
from renyi.study.enumerating import Enumeration
from renyi.study.settings import Accuracy, NullSettings
from renyi.study.steps.null import draw_null
from renyi.study.trained import TrainedModel

ENGLISH_ENTRIES = 7_212
PLAIN_DELTA, PLAIN_LEXICONS = 1e-6, 10
type Row = tuple[str, str, str]


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    result = work()
    return result, time.perf_counter() - started


def enumerate_to(lstm: TrainedModel, accuracy: Accuracy, crew: Crew) -> Bounds:
    def plan() -> Plan[Bounds]:
        crown = yield from lstm.crown()
        return (yield from Enumeration(lstm, crown, crew).bound(accuracy))[-1]

    return execute(plan(), crew)


def draw(lstm: TrainedModel, lexicons: int, crew: Crew) -> np.ndarray:
    return execute(draw_null(lstm, NullSettings(size=ENGLISH_ENTRIES, lexicons=lexicons)), crew).pairs


def peak_gigabytes() -> float:
    """From /proc, because `getrusage` would count the peak of the process that started this one."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def peak_memory(_: Context[object]) -> Arrays:
    return {"gigabytes": np.array(peak_gigabytes())}


def matrix_rate(device: str) -> float:
    """In FLOP/s: that of the best shape of float32 product, repeated with its operands in the cache."""
    rates = []
    for size in (256, 512, 1024) if device == "cpu" else (8192,):
        product, x = Linear(torch.rand(1024, size, device=device), None), torch.rand(2 * size, size, device=device)
        seconds = np.median([timed(lambda: float(product(x)[0, 0]))[1] for _ in range(100)])  # noqa: B023
        rates.append(2 * x.numel() * 1024 / seconds)
    return max(rates)


@contextmanager
def counting_products(network: Network) -> Iterator[list[int]]:
    """The FLOP of each step: siblings share the recurrent products, and the first layer's input is a look-up."""
    sizes = {name: weight.numel() for name, weight in network.named_parameters() if "weight" in name}
    shared = sum(size for name, size in sizes.items() if "_hh_" in name)
    own, step, counts = sum(sizes.values()) - shared - sizes["lstm.weight_ih_l0"], Lstm.step, []

    def counted(model: Lstm, states: Tensor, rows: Tensor, symbols: Tensor) -> tuple[Tensor, Tensor]:
        counts.append(2 * (shared * len(states) + own * len(rows)))
        return step(model, states, rows, symbols)

    with patch.object(Lstm, "step", counted):
        yield counts


def against_baselines(folder: Path, lstm: TrainedModel, deltas: list[float], crew: Crew) -> list[Row]:
    network = Network.from_file(lstm.file).to(crew.device_type)
    draw_pairs_plainly(network, 100)
    enumerate_to(lstm, Accuracy(delta=1e-5), crew)
    draw(lstm, 2, crew)

    (prefixes, truncated), seconds = timed(lambda: enumerate_plainly(network, PLAIN_DELTA))
    plain_rate = prefixes / seconds
    rows = [(f"Plain, δ = {PLAIN_DELTA:g}", f"{seconds:.2f}", f"{plain_rate:,.0f} prefixes/s; eq. 6 {truncated:.6f}")]
    for accuracy in [*(Accuracy(delta=delta) for delta in deltas), Accuracy(tolerance=5.12e-5)]:
        before = matrix_rate(crew.device_type)
        with counting_products(network) as flop:
            bounds, seconds = timed(partial(enumerate_to, lstm, accuracy, crew))
        limit = (before + matrix_rate(crew.device_type)) / 2
        rate = bounds.prefixes / seconds
        goal = f"δ = {accuracy.delta:g}" if accuracy.delta else f"to {accuracy.tolerance:g} bits"
        note = f"{rate:,.0f} prefixes/s, {rate / plain_rate:,.1f} × plain; [{bounds.lower:.11f}, {bounds.upper:.11f}]"
        rows.append(
            (f"Enumeration, {goal}", f"{seconds:.2f}", f"{note}, {bounds.rounding / bounds.width:.1%} rounding")
        )
        share = (
            f"{sum(flop) / 1e12:.2f} TFLOP at {limit / 1e9:,.0f} GFLOP/s: {sum(flop) / limit / seconds:.1%} of the time"
        )
        rows.append(("  its products alone", f"{sum(flop) / limit:.2f}", share))

    pairs, seconds = timed(
        lambda: np.array([draw_pairs_plainly(network, ENGLISH_ENTRIES) for _ in range(PLAIN_LEXICONS)])
    )
    plain_seconds = seconds / PLAIN_LEXICONS
    rows.append((f"Plain, {PLAIN_LEXICONS} null lexicons", f"{seconds:.2f}", f"{pairs.mean():.0f} pairs"))
    for lexicons in (1_000, 10_000, 100_000):
        pairs, seconds = timed(partial(draw, lstm, lexicons, crew))
        note = f"{plain_seconds * lexicons / seconds:,.0f} × plain; {pairs.mean():.1f} ± {pairs.std():.1f} pairs"
        note += f"; {peak_gigabytes():.2f} GB peak so far"
        rows.append((f"{lexicons:,} null lexicons", f"{seconds:.2f}", note))

    ngram = read_model(folder / "ngram/model.tch")
    h2, seconds = timed(lambda: exact_renyi(build_model(ngram, network.output_bias.device), 2))  # type: ignore[arg-type]
    return [*rows, ("The 5-gram's exact H₂", f"{seconds:.2f}", f"{h2:.10f}, with building its automaton")]


def on_actors(lstm: TrainedModel, deltas: list[float], workers: int, device: Literal["cpu", "cuda"]) -> list[Row]:
    rows = []
    with hire(Execution(workers=workers, device=device)) as crew:
        enumerate_to(lstm, Accuracy(delta=1e-7), crew)
        for delta in deltas:
            _, seconds = timed(partial(enumerate_to, lstm, Accuracy(delta=delta), crew))
            peaks = execute(lstm.map("memory", [peak_memory] * workers), crew)
            note = f"{max(float(peak['gigabytes']) for peak in peaks):.2f} GB peak in a worker"
            rows.append((f"{workers} actor(s), δ = {delta:g}", f"{seconds:.2f}", note))
    return rows


def main(
    folder: Path,
    *,
    delta: tuple[float, ...] = (1e-7, 1e-8),
    workers: tuple[int, ...] = (0, 1, 2),
    device: Literal["cpu", "cuda"] = "cpu",
) -> None:
    """Run the benchmark.

    Parameters
    ----------
    folder
        Holds lstm/model.tch and ngram/model.tch.
    workers
        0 times this process against the baselines, and any other number times that many Ray actors.
    """
    lstm = TrainedModel.read(folder / "lstm/model.tch")
    rows: list[Row] = [("Work", "Seconds", "")]
    for count in workers:
        if count:
            rows += on_actors(lstm, list(delta), count, device)
        else:
            with one_thread(), hire(Execution(workers=0, device=device)) as crew:
                rows += against_baselines(folder, lstm, list(delta), crew)
    print(grid(rows, left=3))


if __name__ == "__main__":
    cyclopts.run(main)
