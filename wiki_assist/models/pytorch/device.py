"""Chooses where the models run."""

import torch

from wiki_assist.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    """CUDA, else MPS, else the CPU, unless `name` says otherwise."""
    if name == "auto":
        if torch.cuda.is_available():
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"The device {name!r} is not available. Try auto or cpu.") from error


def inference_type(device: torch.device) -> torch.dtype:
    """bf16 on a GPU that has it. Never fp16: flan-t5 overflows in it."""
    has_bf16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if has_bf16 else torch.float32
