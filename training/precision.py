"""Faster training on a CPU: in bf16 where the hardware has it, or with quicker frozen layers."""

import warnings
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor, nn
from transformers import PreTrainedModel

from wiki_assist.models.export.quantize import MIXED_CHANNELS, ROTATION
from wiki_assist.models.pytorch.t5pp import T5PlusPlus


def has_bf16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def has_int8() -> bool:
    return not torch.cuda.is_available() and "fbgemm" in torch.backends.quantized.supported_engines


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


def use_int8_kernels(model: nn.Module) -> None:
    """Run the frozen layers in int8 in both directions. The trained weights stay in fp32."""
    for layer in model.modules():
        if type(layer) is not nn.Linear or layer.weight.requires_grad:
            continue
        if not any(size % MIXED_CHANNELS for size in layer.weight.shape):
            packed = (_packed(layer.weight), _packed(layer.weight.T))
            layer.__class__ = _Int8Linear
            vars(layer)["packed"] = packed


class _Int8Linear(nn.Linear):
    packed: tuple[Any, Any]

    def forward(self, input: Tensor) -> Tensor:
        output: Tensor = _Int8Product.apply(input, *self.packed)
        return output if self.bias is None else output + self.bias


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, weight: Any, transposed: Any) -> Tensor:
        ctx.transposed = transposed
        return _product(input, weight)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _product(gradients[0], ctx.transposed), None, None


def _turned(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, MIXED_CHANNELS) @ torch.from_numpy(ROTATION)).view(rows.shape)


def _packed(weight: Tensor) -> Any:
    turned = _turned(weight.detach())
    scales = turned.abs().amax(1).clamp_min(1e-12).double() / 127
    with warnings.catch_warnings(action="ignore"):  # torch is phasing out its int8 tensors
        int8 = torch.quantize_per_channel(turned, scales, scales.long() * 0, 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(int8, None)


def _product(input: Tensor, weight: Any) -> Tensor:
    """Give each token its own scale, as the converted models do."""
    turned = _turned(input)
    scale = torch.maximum(turned.amax(-1, True), -turned.amin(-1, True)).clamp_min_(1e-30)
    output: Tensor = torch.ops.quantized.linear_dynamic(turned.div_(scale), weight, True)
    return output.mul_(scale)


def use_onednn(model: nn.Module) -> None:
    """Run each frozen fp32 CPU layer through oneDNN, which on AMD CPUs is faster than MKL."""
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
