"""The worker, which is the same in-process and as a Ray actor."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from threadpoolctl import ThreadpoolController

from renyi.errors import RenyiError
from renyi.runtime.shard import Arrays, Asset, Context, Work

_ASSETS_HELD = 3
_SMALLEST_MEMORY_SHARE = 2**-10


class Worker:
    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._assets: dict[str, Any] = {}
        self._memory_share = 1.0
        # Once it has freed so large a block, glibc keeps a batch's memory for the next instead of mapping it again.
        np.empty(31 * 2**20, np.uint8)

    def run[A](self, work: Work[A], asset: Asset[A] | None, report: Callable[[str], None]) -> Arrays:
        """A shard's result, with the `seconds` that it took."""
        with one_thread():
            loaded = self._load(asset)
            while self._memory_share >= _SMALLEST_MEMORY_SHARE:
                started = time.perf_counter()
                try:
                    result = work(Context(self._device, loaded, self._memory_share, report))
                    result["seconds"] = np.array(time.perf_counter() - started)
                    # In C order, which is how safetensors stores any array.
                    return {name: np.asarray(array, order="C") for name, array in result.items()}
                except torch.OutOfMemoryError:
                    self._memory_share /= 2
        raise RenyiError("The GPU is out of memory even for small batches. Free it, or use --device cpu.")

    def hardware(self) -> str:
        if self._device.type == "cuda":
            return torch.cuda.get_device_name(self._device)
        return f"CPU ({torch.backends.cpu.get_cpu_capability()})"

    def _load(self, asset: Asset[Any] | None) -> Any:
        if asset is None:
            return None
        loaded = self._assets.pop(asset.sha256, None) or asset.load(asset.data, self._device)
        self._assets[asset.sha256] = loaded
        if len(self._assets) > _ASSETS_HELD:
            del self._assets[next(iter(self._assets))]
        return loaded


@contextmanager
def one_thread() -> Iterator[None]:
    """The order of a threaded sum, and so its last bit, depends on the number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _thread_pools(len(sys.modules)).limit(limits=1, user_api="blas"):
            yield
    finally:
        torch.set_num_threads(threads)


@lru_cache(maxsize=1)
def _thread_pools(_modules: int) -> ThreadpoolController:
    """Finding the libraries is slow, so it is done again only after an import."""
    return ThreadpoolController()
