"""Where and how the models run: the device, the engine, and the cache for what they compute."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wiki_assist.errors import InputError, ModelError
from wiki_assist.models.onnx.store import converted
from wiki_assist.settings import Settings, cache_folder

if TYPE_CHECKING:
    import torch

    from wiki_assist.models.pytorch.encoder import Encoder

CPU_BATCH, GPU_BATCH = 8, 32

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backend:
    device_name: str = "auto"
    engine_name: str = "auto"
    cache: Path = field(default_factory=cache_folder)

    @classmethod
    def of(cls, settings: Settings) -> "Backend":
        return cls(settings.device, settings.engine, cache_folder(settings.cache))

    @cached_property
    def device(self) -> "torch.device":
        from wiki_assist.models.pytorch.device import choose_device

        return choose_device("cpu" if self.engine_name == "onnx" else self.device_name)

    @property
    def engine(self) -> str:
        if self.engine_name == "onnx" and self.device_name not in ("auto", "cpu"):
            raise InputError("The onnx engine runs on the CPU alone. Use --engine torch.")
        if self.engine_name == "auto":
            return "onnx" if self.device.type == "cpu" else "torch"
        return self.engine_name

    @property
    def batch_size(self) -> int:
        return GPU_BATCH if self.device.type == "cuda" else CPU_BATCH

    def graphs(self, kind: str, source: str) -> Path | None:
        """The converted model; None where PyTorch is to run it."""
        if self.engine != "onnx":
            return None
        try:
            return converted(kind, source, self.cache)
        except ModelError as error:
            if self.engine_name == "onnx":
                raise
            log.warning("Using the slower PyTorch engine. %s", error)
            return None

    def load_encoder(self, name: str) -> "Encoder":
        from wiki_assist.models.onnx.encoder import OnnxEncoder
        from wiki_assist.models.pytorch.encoder import load_encoder, reads_text

        folder = self.graphs("encoder", name) if reads_text(name) else None
        return OnnxEncoder(name, folder) if folder else load_encoder(name, self.device)
