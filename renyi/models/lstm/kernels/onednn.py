"""oneDNN's matrix products, which can be twice as fast as torch's. This is our only use of torch's private names."""

import torch
from torch import Tensor
from torch.nn import functional

AVAILABLE = torch.backends.mkldnn.is_available()


def has_bfloat16() -> bool:
    """oneDNN also accepts bfloat16 where it can only emulate it, which is slower than float32."""
    native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return AVAILABLE and torch.ops.mkldnn._is_mkldnn_bf16_supported() and native


def pack(weight: Tensor) -> Tensor:
    """A float32 weight, laid out for `product`."""
    return torch.ops.mkldnn._reorder_linear_weight(weight, 256)


def product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`functional.linear` for float32 or bfloat16 on a CPU, with no gradient."""
    if not AVAILABLE:
        return functional.linear(x, weight, bias)
    return torch.ops.mkldnn._linear_pointwise.default(x, weight, bias, "none", [], "")
