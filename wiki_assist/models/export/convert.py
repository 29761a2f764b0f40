"""Exports a model's graphs."""

import io
import json
import shutil
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn.functional import normalize
from transformers import AutoConfig, AutoImageProcessor, AutoModel, AutoTokenizer, TokenizersBackend

from wiki_assist.errors import ModelError
from wiki_assist.models.export.graphs import BartGraphs, CaptionGraphs, NearPositions, T5Graphs
from wiki_assist.models.export.quantize import quantize
from wiki_assist.models.onnx.runtime import PREPARATION_FILE, OnnxEncoder
from wiki_assist.models.pytorch.checker import CheckerNetwork
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.rule_bart import RuleBart
from wiki_assist.models.pytorch.t5pp import T5PlusPlus

SAME_ENCODER_COSINE = 0.99
Sample = tuple[Tensor, tuple[int, ...]]
"""An input of a graph, and those of its axes that vary."""


def convert(kind: str, source: str, out: Path, revision: str) -> None:
    """Write the graphs of one model into `out`."""
    with torch.no_grad():
        match kind:
            case "t5pp":
                _convert_captioner(T5Graphs(T5PlusPlus.load(Path(source))), out)
            case "rules":
                _convert_captioner(BartGraphs(RuleBart.load(Path(source))), out)
            case "checker":
                _convert_checker(CheckerNetwork.load(Path(source)), out)
            case "encoder":
                _convert_encoder(source, revision, out)


def _convert_captioner(graphs: CaptionGraphs, out: Path) -> None:
    model, embeddings = graphs.model, graphs.seq2seq.get_input_embeddings()
    model.tokenizer.write(out)
    table = embeddings(torch.arange(embeddings.num_embeddings))
    np.save(out / "tokens.npy", table.half().numpy())
    features, end = model.manifest.feature_dimensions, graphs.seq2seq.config.eos_token_id
    facts = {"lead_in": model.lead_in, "end": end, "features": features}
    (out / "tokens.json").write_text(json.dumps(facts), "utf-8")
    text, picture = table[:5], torch.ones(features)
    _export(model, graphs.prompt, [(text, (0,)), (picture, ())], out / "prompt.onnx")
    # A step for two prompts with three beams each. Any keys and values will do.
    caches = [(torch.stack([part, part]), (0, 2)) for part in graphs.prompt(text, picture)]
    length = caches[0][0].shape[2]
    inputs: list[Sample] = [
        (table[:6], (0,)),
        (torch.zeros(6, length + 3).long(), (0, 1)),
        (torch.arange(6).view(2, 3), (0, 1)),
        (torch.arange(6), (0,)),
        (torch.zeros(2, 1, 1, length), (0, 3)),
    ]
    _export(model, graphs.step, [*inputs, *caches, *caches], out / "step.onnx")


def _convert_encoder(name: str, revision: str, out: Path) -> None:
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
    mean, deviation = torch.tensor(processor.image_mean), torch.tensor(processor.image_std)

    def see(square: Tensor) -> Tensor:
        scaled = ((square.float() / 255 - mean) / deviation).permute(2, 0, 1)[None]
        return normalize(model.get_image_features(scaled).pooler_output)

    def read(tokens: Tensor) -> Tensor:
        return normalize(model.get_text_features(tokens).pooler_output)

    side = pixels.shape[-1]
    _export(model, see, [(torch.zeros(side, side, 3).byte(), ())], out / "image.onnx")
    _export(model, read, [(tokens, ())], out / "text.onnx")
    # SigLIP's own class has no `tokenizers` form, but its repository holds one.
    core = pretrained(TokenizersBackend.from_pretrained, name, revision).backend_tokenizer
    # SigLIP pools its last position, so it needs the full padded length it was trained on.
    core.enable_truncation(tokens.shape[1])
    core.enable_padding(pad_id=tokenizer.pad_token_id, length=tokens.shape[1])
    core.save(str(out / "tokenizer.json"))
    crops = bool(getattr(processor, "do_center_crop", False))
    (out / PREPARATION_FILE).write_text(json.dumps([side, crops, processor.resample]), "utf-8")
    encoder, seen = OnnxEncoder(out), normalize(model.get_image_features(pixels).pooler_output)
    cosine = min(
        encoder.embed_images([picture])[0] @ seen[0].numpy(),
        encoder.embed_texts([text])[0] @ read(tokens)[0].numpy(),
    )
    if cosine < SAME_ENCODER_COSINE:
        raise ModelError(f"int8 changes the embeddings of {name} (cosine {cosine:.3f}).")


def _convert_checker(network: CheckerNetwork, out: Path) -> None:
    network.tokenizer.write(out)
    if network.pair.config.model_type == "deberta-v2" and network.pair.config.share_att_key:
        encoder = network.pair.deberta.encoder
        for attention in (layer.attention.self for layer in encoder.layer):
            near = NearPositions(attention, encoder.get_rel_embedding())
            attention.disentangled_attention_bias = near.forward
    sample = torch.tensor([network.tokenizer.core.encode("A heron on the Teme", "A heron").ids])
    _export(network, network.forward, [(sample, (1,))], out / "checker.onnx")


def _export(owner: nn.Module, run: Callable[..., Any], inputs: list[Sample], path: Path) -> None:
    """Save a function of the `owner`'s weights as an int8 graph."""
    module = nn.ModuleList([owner])
    vars(module)["forward"] = run
    names = [f"input{index}" for index in range(len(inputs))]
    axes = {n: {a: f"{n}_{a}" for a in free} for n, (_, free) in zip(names, inputs, strict=True)}
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter takes seconds for each graph; the newer one takes minutes.
        torch.onnx.export(
            module.eval(),
            tuple(sample.clone() for sample, _ in inputs),
            buffer,
            input_names=names,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    buffer.close()
    quantize(graph)
    # Weights in a file of their own are mapped, not parsed, so the graph loads sooner.
    onnx.save(graph, path, save_as_external_data=True, location=f"{path.stem}.weights")
    if (weights := path.with_suffix(".weights")).exists():
        shutil.copymode(path, weights)  # onnx lets only its owner read it
