"""Training in bf16: whether the hardware has it, and faster kernels for it on a CPU."""

from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor
from transformers import PreTrainedModel

from wiki_assist.models.pytorch.t5pp import T5PlusPlus


def has_bf16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def use_bf16_kernels(model: T5PlusPlus) -> None:
    """For use under autocast. The trained weights stay in fp32, under the same names."""
    for parameter in model.parameters():
        if not parameter.requires_grad:
            parameter.data = parameter.data.bfloat16()  # autocast would cast it at every step
    for module in model.modules():
        if isinstance(module, PreTrainedModel):
            module.config._attn_implementation = "eager"  # the fused kernel's backward is slow
        elif type(module) is LoraLinear:
            module.__class__ = _AdaptedLinear


class _AdaptedLinear(LoraLinear):
    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        (name,) = self.active_adapters
        down, up = self.lora_A[name].weight, self.lora_B[name].weight * self.scaling[name]
        rows = x.flatten(0, -2).bfloat16()
        output: Tensor = _AdaptedProduct.apply(rows, self.weight, down.bfloat16(), up.bfloat16())
        return output.view(*x.shape[:-1], -1)


class _AdaptedProduct(torch.autograd.Function):
    """The adapter's part is added in place, which spares three passes over the activations."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, down: Tensor, up: Tensor) -> Tensor:
        narrow = rows @ down.T
        ctx.save_for_backward(rows, weight, down, up, narrow)
        return (rows @ weight.T).addmm_(narrow, up.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor, Tensor]:
        rows, weight, down, up, narrow = ctx.saved_tensors
        wide = gradients[0]
        back = wide @ up
        return (wide @ weight).addmm_(back, down), None, back.T @ rows, (narrow.T @ wide).T
