"""Where and how the networks run: the device, the engine, and the cache for what they compute."""

import logging
import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wiki_assist.errors import InputError, ModelError
from wiki_assist.models.interfaces import Classifier, Encoder
from wiki_assist.models.onnx.runtime import PREPARATION_FILE, OnnxClassifier, OnnxEncoder
from wiki_assist.models.onnx.store import converted
from wiki_assist.settings import Settings, cache_folder

if TYPE_CHECKING:
    import torch

CPU_BATCH, GPU_BATCH = 8, 64
OPEN_CLIP_PREFIX = "open_clip:"
_GPU_DRIVER_PROGRAMS = ("nvidia-smi", "rocm-smi")
ARCHITECTURES = {
    "t5pp": "wiki_assist.models.pytorch.t5pp:T5PlusPlus",
    "rules": "wiki_assist.models.pytorch.rule_bart:RuleBart",
}
"""Each class is imported only when it is needed, since that imports torch."""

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
        """The device for PyTorch. Asking for it imports torch."""
        from wiki_assist.models.pytorch.device import choose_device

        return choose_device("cpu" if self.engine_name == "onnx" else self.device_name)

    @cached_property
    def engine(self) -> str:
        """`onnx` or `torch`. Without a GPU's driver, choosing imports no torch."""
        if self.engine_name == "onnx" and self.device_name not in ("auto", "cpu"):
            raise InputError("The onnx engine runs on the CPU alone. Use --engine torch.")
        if self.engine_name != "auto":
            return self.engine_name
        has_no_gpu = self.device_name == "auto" and not any(map(shutil.which, _GPU_DRIVER_PROGRAMS))
        is_cpu = has_no_gpu or self.device_name == "cpu" or self.device.type == "cpu"
        return "onnx" if is_cpu else "torch"

    @property
    def batch_size(self) -> int:
        return GPU_BATCH if self.engine == "torch" and self.device.type == "cuda" else CPU_BATCH

    def graphs(self, kind: str, source: str, revision: str = "") -> Path | None:
        """Give the folder of a model's int8 graphs, or None where PyTorch is to run it."""
        if self.engine != "onnx":
            return None
        try:
            return converted(kind, source, self.cache, revision)
        except ModelError as error:
            if self.engine_name == "onnx":
                raise
            log.warning("Using the slower PyTorch engine. %s", error)
            return None

    def load_encoder(self, name: str, revision: str = "") -> Encoder:
        """Load a hub name, a folder, or `open_clip:MODEL[@TAG_OR_CHECKPOINT]`."""
        is_open_clip = name.startswith(OPEN_CLIP_PREFIX)
        folder = None if is_open_clip else self.graphs("encoder", name, revision)
        if folder and (folder / PREPARATION_FILE).exists():  # else it reads no text
            return OnnxEncoder(folder)
        from wiki_assist.models.pytorch.encoder import OpenClipEncoder, TransformersEncoder

        if is_open_clip:
            return OpenClipEncoder(name, self.device)
        return TransformersEncoder(name, self.device, revision)

    def load_checker(self, folder: Path) -> Classifier:
        if graphs := self.graphs("checker", str(folder)):
            return OnnxClassifier(graphs)
        from wiki_assist.models.pytorch.checker import CheckerNetwork

        return CheckerNetwork.load(folder).to(self.device)
