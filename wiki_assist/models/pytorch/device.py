"""Chooses where the models run."""

import torch

from wiki_assist.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    """Give the device that `name` asks for. `auto` is a GPU if one works, else the CPU."""
    if name == "auto":
        try:
            return choose_device("cuda")
        except InputError:
            return torch.device("cpu")
    try:
        return torch.ones(1, device=name).exp().device  # a driver can list a GPU that runs nothing
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"The device {name!r} is not available. Try auto or cpu.") from error


def inference_type(device: torch.device) -> torch.dtype:
    """Choose bf16 on a GPU that has it, else fp32. Never fp16: flan-t5 overflows in it."""
    has_bf16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if has_bf16 else torch.float32
