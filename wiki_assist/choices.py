"""The settings that take one of a few words. They stand apart so that `--help` imports little."""

from typing import Literal

Engine = Literal["auto", "onnx", "torch"]
ModelTextPolicy = Literal["allow", "warn", "reference-only", "off"]
