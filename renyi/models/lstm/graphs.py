"""A small network's training step is mostly kernel launches, so on a GPU it is recorded once and replayed."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor


class Replayer:
    """Calls `step` on a copy of each batch on the GPU, with one CUDA graph for each shape of batch."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._graphs: dict[torch.Size, tuple[torch.cuda.CUDAGraph, Tensor]] = {}

    def __call__(self, step: Callable[[Tensor], None], batch: Tensor) -> None:
        if batch.shape in self._graphs:
            graph, buffer = self._graphs[batch.shape]
            buffer.copy_(batch, non_blocking=True)
            graph.replay()
            return
        graph, buffer, stream = torch.cuda.CUDAGraph(), batch.to(self._device), _side_stream(self._device)
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            step(buffer)  # this batch's real step, which also does the set-up that cannot be recorded
        with torch.cuda.graph(graph, stream=stream):  # this also releases the memory of earlier fits' graphs
            step(buffer)
        torch.cuda.current_stream().wait_stream(stream)
        self._graphs[batch.shape] = graph, buffer


_side_stream = cache(torch.cuda.Stream)  # cuBLAS keeps a workspace for every stream that it has seen
