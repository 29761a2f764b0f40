"""Exports a model's graphs. It runs as a process of its own, which takes its memory with it."""

import io
import json
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from PIL import Image
from torch import Tensor, nn

from wiki_assist.command import run_command
from wiki_assist.errors import ModelError
from wiki_assist.models.export.quantize import quantize
from wiki_assist.models.export.t5_graphs import PromptGraph, StepGraph
from wiki_assist.models.hub import pretrained
from wiki_assist.models.onnx.runtime import Graph
from wiki_assist.models.pytorch.t5pp import T5PlusPlus

SAME_ENCODER_COSINE = 0.99


def convert_t5(source: str, out: Path) -> None:
    model = T5PlusPlus.load(Path(source))
    config = model.t5.config
    count = 2 * config.num_decoder_layers
    np.save(out / "tokens.npy", model.t5.get_input_embeddings().weight.numpy())
    facts = {"start": config.decoder_start_token_id, "end": config.eos_token_id}
    (out / "tokens.json").write_text(json.dumps(facts), "utf-8")
    image = torch.zeros(1, model.manifest.image_dimensions)
    _export(model.projector, [(image, ())], out / "projector.onnx", int8=False)
    _export(PromptGraph(model.t5), [(torch.zeros(1, 5, config.d_model), (1,))], out / "prompt.onnx")
    inputs: list[tuple[Tensor, tuple[int, ...]]] = [
        (torch.zeros(2, 3, config.d_model), (0, 1)),
        (torch.arange(6), (0,)),
        (torch.zeros(2, 1, 1, 5), (0, 3)),
    ]
    for rows, length in ((2, 5), (6, 4)):
        shape = (rows, config.num_heads, length, config.d_kv)
        inputs += [(torch.zeros(shape), (0, 2)) for _ in range(count)]
    _export(StepGraph(model.t5), inputs, out / "step.onnx")


class _Tower(nn.Module):
    def __init__(self, model: Any, method: str) -> None:
        super().__init__()
        self.model, self.method = model, method

    def forward(self, inputs: Tensor) -> Tensor:
        features = getattr(self.model, self.method)(inputs).pooler_output
        return nn.functional.normalize(features, dim=1)


def convert_encoder(name: str, out: Path) -> None:
    from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

    model = pretrained(AutoModel.from_pretrained, name, attn_implementation="eager").eval()
    picture = Image.effect_mandelbrot((256, 256), (-2, -1.5, 1, 1.5), 50).convert("RGB")
    pixels = pretrained(AutoImageProcessor.from_pretrained, name)([picture], return_tensors="pt")
    tokens = pretrained(AutoTokenizer.from_pretrained, name)(
        ["a grey heron on a weir"], padding="max_length", return_tensors="pt"
    )
    for kind, sample in (("image", pixels["pixel_values"]), ("text", tokens["input_ids"])):
        tower, path = _Tower(model, f"get_{kind}_features"), out / f"{kind}.onnx"
        _export(tower, [(sample, ())], path)
        cosine = float(Graph(path)(sample.numpy())[0][0] @ tower(sample)[0].numpy())
        if cosine < SAME_ENCODER_COSINE:
            raise ModelError(f"int8 changes the {kind} embeddings of {name} (cosine {cosine:.3f}).")


def _export(
    module: nn.Module,
    inputs: Sequence[tuple[Tensor, tuple[int, ...]]],
    path: Path,
    int8: bool = True,
) -> None:
    """Each input is a sample, and those of its axes that vary."""
    names = [f"input{index}" for index in range(len(inputs))]
    axes = {n: {a: f"{n}_{a}" for a in free} for n, (_, free) in zip(names, inputs, strict=True)}
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter takes seconds for each graph; the newer one takes minutes.
        torch.onnx.export(
            module.eval(),
            tuple(sample for sample, _ in inputs),
            buffer,
            input_names=names,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    buffer.close()
    if int8:
        quantize(graph)
    onnx.save(graph, path)


CONVERTERS = {"t5pp": convert_t5, "encoder": convert_encoder}


def main() -> None:
    kind, source, out = sys.argv[1:]
    with torch.no_grad():
        CONVERTERS[kind](source, Path(out))


if __name__ == "__main__":
    run_command(main)
