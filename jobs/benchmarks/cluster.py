"""Times a stored enumeration on Ray actors, and from its shards simulates a deeper one on many GPUs.

    python -m jobs.benchmarks.cluster MODEL --out s3://BUCKET/EMPTY-FOLDER

The pass to δ = 1e-9 is cut into as many shards as a GPU's to 1e-12, so that they stand for those. Each one's prefixes
are extrapolated from its own last decade.
"""

import heapq
import time
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import cyclopts
import numpy as np

from renyi.measure.entropy.enumeration import Ladder, Sums
from renyi.measure.entropy.forecast import Forecast
from renyi.report.text import grid
from renyi.runtime.crew import hire
from renyi.runtime.scheduler import execute
from renyi.runtime.settings import Execution
from renyi.runtime.shelf import Shelf
from renyi.runtime.store import open_store
from renyi.study.enumerating import _PREFIXES_PER_SHARD, Enumeration
from renyi.study.settings import Accuracy
from renyi.study.trained import TrainedModel

DELTA, SIMULATED_DELTA = 1e-9, 1e-12
GROWTH = 140  # in the prefixes between the two, for the authors' English LSTM


def efficiency(seconds: np.ndarray, workers: int, storing: float) -> float:
    """Shards go in order to whichever worker is free, and a worker waits while its last is stored."""
    free_at = [0.0] * workers
    for each in seconds:
        heapq.heapreplace(free_at, free_at[0] + each + storing)
    return seconds.sum() / workers / max(free_at)


def main(model: Path, *, out: str, workers: int = 2, gpu_rate: tuple[float, ...] = (6e7, 3e7, 6e6)) -> None:
    """Run the benchmark. `gpu_rate` is in prefixes a second."""
    trained, store = TrainedModel.read(model), open_store(out)
    write, writes, passes = store.write, [], []

    def timed_write(name: str, data: bytes) -> None:
        started = time.perf_counter()
        write(name, data)
        writes.append(time.perf_counter() - started)

    def add_up(self: Enumeration, ladder: Ladder, results: list[dict[str, np.ndarray]]) -> object:
        passes.append((ladder, results))
        return original(self, ladder, results)

    original = Enumeration._add_up
    with (
        hire(Execution(workers=workers, device="cpu")) as crew,
        patch.dict(_PREFIXES_PER_SHARD, cpu=_PREFIXES_PER_SHARD["cuda"] / GROWTH),
        patch.object(store, "write", timed_write),
        patch.object(Enumeration, "_add_up", add_up),
    ):
        crown, started = execute(trained.crown(), crew), time.perf_counter()
        rungs = execute(Enumeration(trained, crown, crew).bound(Accuracy(delta=DELTA)), crew, Shelf(store, "cpu"))
        elapsed = time.perf_counter() - started

    ladder, shards = passes[-1]
    busy = sum(float(shard["seconds"]) for _, results in passes for shard in results) / workers / elapsed
    print(f"{elapsed:.1f} s, {len(shards)} shards, workers busy {busy:.1%} of the time")
    print(f"Storing: {sum(writes) / elapsed:.2%} of the time, {1e3 * np.mean(writes):.1f} ms a shard")
    rows = [[f"{b.delta:g}", f"{b.width:.2e}", f"{a.width / b.width:.1f}"] for a, b in pairwise(rungs)]
    print(grid([["δ", "Width", "Times narrower"], *rows], left=1))

    forecasts = (Forecast.from_sums(ladder, [Sums(*rung) for rung in shard["sums"].tolist()]) for shard in shards)
    prefixes = np.array([forecast.prefixes_at(SIMULATED_DELTA) for forecast in forecasts])
    largest = prefixes.max() / prefixes.sum()
    print(f"δ = {SIMULATED_DELTA:g}: {prefixes.sum():.1e} prefixes, {largest:.2%} of them in the largest shard")
    rows = [
        [
            f"{rate:.0e}",
            f"{1e3 * storing:.0f}",
            *(f"{efficiency(prefixes / rate, gpus, storing):.1%}" for gpus in (8, 64)),
        ]
        for rate in gpu_rate
        for storing in (float(np.mean(writes)), 0.03)
    ]
    print(grid([["Prefixes/s", "Storing, ms", "8 GPUs", "64 GPUs"], *rows], left=1))


if __name__ == "__main__":
    cyclopts.run(main)
