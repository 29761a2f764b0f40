"""Chooses where the models run, in what precision, and with which kernels."""

import logging
import shutil
import sys
from typing import Any

import torch
from torch import Tensor, nn

from wiki_assist.errors import InputError

log = logging.getLogger(__name__)


def choose_device(name: str = "auto") -> torch.device:
    """Give the device that `name` asks for. `auto` is a GPU if one works, else the CPU."""
    if name == "auto":
        if not (failure := _failure_on("cuda")):
            return choose_device("cuda")
        if advice := _cuda_advice(failure):
            log.warning("Using the CPU. %s", advice)
        return torch.device("cpu")
    if failure := _failure_on(name):
        advice = _cuda_advice(failure) if name.startswith("cuda") else ""
        raise InputError(f"The device {name!r} is not available. {advice or 'Try auto or cpu.'}")
    return torch.empty(0, device=name).device


def cuda_trouble() -> str:
    """Say why an NVIDIA GPU cannot be used and what mends it. Without one, say nothing."""
    failure = _failure_on("cuda")
    return failure and _cuda_advice(failure)


def _failure_on(device: str) -> str:
    try:
        torch.ones(1, device=device).exp()  # a driver can list a GPU that runs nothing
    except (RuntimeError, AssertionError) as error:
        return str(error).strip().partition("\n")[0] or "no reason given"
    return ""


def _cuda_advice(failure: str) -> str:
    if not shutil.which("nvidia-smi"):
        return ""
    cause = f"CUDA fails: {failure.rstrip('.')}"
    if not torch.version.cuda:
        cause = "this PyTorch was built without CUDA"
    # uv asks the driver which build fits it.
    python, version = f'"{sys.executable}"', torch.__version__.partition("+")[0]
    python = python if " " in python else sys.executable
    return (
        f"There is an NVIDIA GPU, but {cause}. To get the build that fits its driver, run "
        f"`{python} -m pip install uv`, then `{python} -m uv pip install "
        f"--reinstall-package torch --torch-backend=auto torch=={version}`."
    )


def inference_type(device: torch.device) -> torch.dtype:
    """Choose bf16 on a GPU that has it, else fp32. Never fp16: flan-t5 overflows in it."""
    has_bf16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if has_bf16 else torch.float32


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
