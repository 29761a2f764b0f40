"""Runs frozen linear layers through oneDNN, which on AMD CPUs is faster than torch's MKL."""

from typing import Any

import torch
from torch import Tensor, nn


def use_onednn(model: nn.Module) -> None:
    """Swap the kernel of each frozen fp32 CPU layer; results and weight names stay the same."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return
    if not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        return
    for layer in model.modules():
        if type(layer) is nn.Linear:
            weight = layer.weight
            if weight.is_cpu and weight.dtype == torch.float32 and not weight.requires_grad:
                layer.__class__ = _FrozenLinear


class _FrozenLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        if input.requires_grad:
            output: Tensor = _FrozenProduct.apply(input, self.weight, self.bias)
            return output
        return _linear(input, self.weight, self.bias)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(weight)
        return _linear(input, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _linear(gradients[0], ctx.saved_tensors[0].T, None), None, None


def _linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    output: Tensor = torch.ops.mkldnn._linear_pointwise(input, weight, bias, "none", [], "")
    return output
