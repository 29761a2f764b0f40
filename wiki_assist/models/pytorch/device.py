"""Chooses where the models run, and in what precision."""

import logging
import shutil
import sys

import torch

from wiki_assist.errors import InputError

log = logging.getLogger(__name__)


def choose_device(name: str = "auto") -> torch.device:
    """Give the device that `name` asks for. `auto` is a GPU if one works, else the CPU."""
    if not (failure := _failure_on(wanted := "cuda" if name == "auto" else name)):
        return torch.empty(0, device=wanted).device
    advice = _cuda_advice(failure) if wanted.startswith("cuda") else ""
    if name != "auto":
        raise InputError(f"The device {name!r} is not available. {advice or 'Try auto or cpu.'}")
    if advice:
        log.warning("Using the CPU. %s", advice)
    return torch.device("cpu")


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
