"""Exports a model's graphs."""

import io
import json
import shutil
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from PIL import Image
from torch import Tensor, nn
from transformers import AutoConfig, AutoImageProcessor, AutoModel, AutoTokenizer, TokenizersBackend

from wiki_assist.errors import ModelError
from wiki_assist.models.export.graphs import (
    NearPositions,
    PromptGraph,
    RulePromptGraph,
    RuleStepGraph,
    StepGraph,
)
from wiki_assist.models.export.quantize import quantize
from wiki_assist.models.onnx.runtime import PREPARATION_FILE, OnnxEncoder, Preparation
from wiki_assist.models.pytorch.checker import CheckerNetwork
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.rule_bart import RuleBart
from wiki_assist.models.pytorch.t5pp import T5PlusPlus
from wiki_assist.models.tokenizer import Tokenizer

SAME_ENCODER_COSINE = 0.99
Sample = tuple[Tensor, tuple[int, ...]]
"""An input of a graph, and those of its axes that vary."""


def convert_t5(source: str, out: Path, revision: str) -> None:
    model = T5PlusPlus.load(Path(source))
    config = model.t5.config
    _write_tokens(model, model.t5.get_input_embeddings(), [config.decoder_start_token_id], out)
    image = torch.zeros(1, model.manifest.image_dimensions)
    _export(model.projector, [(image, ())], out / "projector.onnx", int8=False)
    _export(PromptGraph(model.t5), [(torch.zeros(1, 5, config.d_model), (1,))], out / "prompt.onnx")
    inputs = _step_inputs(config.d_model, config.num_decoder_layers, config.num_heads, config.d_kv)
    _export(StepGraph(model.t5), inputs, out / "step.onnx")


def convert_rule_bart(source: str, out: Path, revision: str) -> None:
    model = RuleBart.load(Path(source))
    config = model.seq2seq.config
    width, heads = config.d_model, config.decoder_attention_heads
    _write_tokens(model, model.seq2seq.get_input_embeddings(), model.lead_in, out)
    text, features = torch.zeros(1, 5, width), torch.ones(1, model.manifest.feature_dimensions)
    _export(RulePromptGraph(model), [(text, (1,)), (features, ())], out / "prompt.onnx")
    inputs = _step_inputs(width, config.decoder_layers, heads, width // heads)
    _export(RuleStepGraph(model), inputs, out / "step.onnx")


def _write_tokens(model: Any, embeddings: Any, lead_in: list[int], out: Path) -> None:
    """Save the tokenizer, each token's embedding, and the tokens that begin and end an output."""
    model.tokenizer.write(out)
    table = embeddings(torch.arange(embeddings.num_embeddings))
    np.save(out / "tokens.npy", table.half().numpy())
    facts = {"lead_in": lead_in, "end": model.seq2seq.config.eos_token_id}
    (out / "tokens.json").write_text(json.dumps(facts), "utf-8")


def _step_inputs(width: int, layers: int, heads: int, head_width: int) -> list[Sample]:
    """Make the inputs of one step for two prompts with three beams each."""
    inputs: list[Sample] = [
        (torch.zeros(2, 3, width), (0, 1)),
        (torch.arange(6), (0,)),
        (torch.zeros(2, 1, 1, 5), (0, 3)),
    ]
    for rows, length in ((2, 5), (6, 4)):
        shape = (rows, heads, length, head_width)
        inputs += [(torch.zeros(shape), (0, 2)) for _ in range(2 * layers)]
    return inputs


class _Tower(nn.Module):
    def __init__(self, model: Any, method: str) -> None:
        super().__init__()
        self.model, self.method = model, method

    def forward(self, inputs: Tensor) -> Tensor:
        features = getattr(self.model, self.method)(inputs).pooler_output
        return nn.functional.normalize(features, dim=1)


def convert_encoder(name: str, out: Path, revision: str) -> None:
    """Convert an image-text model, and check that it embeds a sample as the original does."""
    if not hasattr(pretrained(AutoConfig.from_pretrained, name, revision), "text_config"):
        return
    model = pretrained(AutoModel.from_pretrained, name, revision, attn_implementation="eager")
    processor = pretrained(AutoImageProcessor.from_pretrained, name, revision)
    tokenizer = pretrained(AutoTokenizer.from_pretrained, name, revision)
    picture = Image.effect_mandelbrot((320, 256), (-2, -1.5, 1, 1.5), 50).convert("RGB")
    pixels = processor([picture], return_tensors="pt")["pixel_values"]
    text = "A grey Heron, on St John's weir (1904)"
    tokens = tokenizer([text], padding="max_length", return_tensors="pt")["input_ids"]
    image_tower, text_tower = (_Tower(model, f"get_{kind}_features") for kind in ("image", "text"))
    _export(image_tower, [(pixels, ())], out / "image.onnx")
    _export(text_tower, [(tokens, ())], out / "text.onnx")
    # SigLIP's own class has no `tokenizers` form, but its repository holds one.
    core = pretrained(TokenizersBackend.from_pretrained, name, revision).backend_tokenizer
    Tokenizer(core, tokenizer.eos_token_id, tokenizer.pad_token_id, []).write(out)
    preparation = Preparation(
        side=pixels.shape[-1],
        crops=bool(getattr(processor, "do_center_crop", False)),
        resample=int(processor.resample),
        mean=list(processor.image_mean),
        deviation=list(processor.image_std),
        text_tokens=tokens.shape[-1],
    )
    (out / PREPARATION_FILE).write_text(json.dumps(asdict(preparation)), "utf-8")
    encoder = OnnxEncoder(name, out)
    cosine = min(
        encoder.embed_images([picture])[0] @ image_tower(pixels)[0].numpy(),
        encoder.embed_texts([text])[0] @ text_tower(tokens)[0].numpy(),
    )
    if cosine < SAME_ENCODER_COSINE:
        raise ModelError(f"int8 changes the embeddings of {name} (cosine {cosine:.3f}).")


def convert_checker(source: str, out: Path, revision: str) -> None:
    network = CheckerNetwork.load(Path(source))
    network.tokenizer.write(out)
    if network.pair.config.model_type == "deberta-v2" and network.pair.config.share_att_key:
        encoder = network.pair.deberta.encoder
        for attention in (layer.attention.self for layer in encoder.layer):
            near = NearPositions(attention, encoder.get_rel_embedding())
            attention.disentangled_attention_bias = near.forward
    sample = torch.tensor([network.tokenizer.core.encode("A heron on the Teme", "A heron").ids])
    _export(network, [(sample, (1,))], out / "checker.onnx")


def _export(
    module: nn.Module,
    inputs: Sequence[Sample],
    path: Path,
    int8: bool = True,
) -> None:
    """Save a module as a graph."""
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
    # Weights in a file of their own are mapped, not parsed, so the graph loads sooner.
    onnx.save(graph, path, save_as_external_data=True, location=f"{path.stem}.weights")
    if (weights := path.with_suffix(".weights")).exists():
        shutil.copymode(path, weights)  # onnx lets only its owner read it


CONVERTERS = {
    "t5pp": convert_t5,
    "rules": convert_rule_bart,
    "encoder": convert_encoder,
    "checker": convert_checker,
}


def convert(kind: str, source: str, out: Path, revision: str) -> None:
    """Write the graphs of one model into `out`."""
    with torch.no_grad():
        CONVERTERS[kind](source, out, revision)
