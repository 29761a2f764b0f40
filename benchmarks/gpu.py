"""Times captions, embeddings, a training step and clustering on a device, against the CPU.

The networks have the real architectures and random weights, so nothing is downloaded. The status
is 1 if the device's outputs differ from the CPU's by more than its precision explains.
"""

import argparse
import copy
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import tokenizers
import torch
import transformers as hf
from PIL import Image

from benchmarks.machine import cpu_name
from wiki_assist.command import run_command
from wiki_assist.models.beam_search import beam_search
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.manifest import Adapter, Manifest
from wiki_assist.models.pytorch.device import choose_device, inference_type
from wiki_assist.models.pytorch.encoder import TransformersEncoder
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.t5pp import T5PlusPlus

CPU = torch.device("cpu")
VOCABULARY, PROMPT_TOKENS, CAPTION_TOKENS, BEAMS = 32128, 100, 14, 4
COMPARED = 2
"""How many prompts and pictures the CPU does again."""
Value = TypeVar("Value")
random = np.random.default_rng(0)


@dataclass(frozen=True)
class Sizes:
    """By default those of flan-t5-base, SigLIP's base model and a long article."""

    width: int = 768
    layers: int = 12
    images: int = 30
    training_rows: int = 8
    vectors: int = 20_000


TINY = Sizes(width=64, layers=1, images=3, training_rows=2, vectors=1_000)


@dataclass(frozen=True)
class Result:
    job: str
    seconds: float
    measure: str
    difference: float
    limit: float


def timed(work: Callable[[], Value]) -> tuple[Value, float]:
    """Run `work`, which must end by reading its result. On a GPU, a first run warms it up."""
    if torch.cuda.is_initialized():
        work()
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def random_captioner(folder: Path, sizes: Sizes) -> T5PlusPlus:
    config: dict[str, Any] = {"d_model": sizes.width, "d_ff": sizes.width * 8 // 3}
    config |= {"num_layers": sizes.layers, "num_heads": sizes.width // 64}
    config |= {"feed_forward_proj": "gated-gelu", "decoder_start_token_id": 0}
    hf.T5ForConditionalGeneration(hf.T5Config(**config)).save_pretrained(folder)
    words = tokenizers.models.WordLevel({str(n): n for n in range(VOCABULARY)}, "2")
    tokenizer = hf.TokenizersBackend(tokenizer_object=tokenizers.Tokenizer(words), eos_token="1")
    tokenizer.save_pretrained(folder)
    adapter = Adapter(16, 32, ["q", "k", "v", "o", "wi_0", "wi_1", "wo"])
    return T5PlusPlus(Manifest(str(folder), "", sizes.width, 4, 256, adapter))


def random_rows(count: int, width: int) -> tuple[list[list[int]], list[Vector]]:
    lengths = random.integers(PROMPT_TOKENS // 2, PROMPT_TOKENS * 3 // 2, count)
    prompts = [random.integers(3, VOCABULARY, length).tolist() for length in lengths]
    return prompts, list(random.standard_normal((count, width), np.float32) / width**0.5)


def captions(model: T5PlusPlus, device: torch.device, sizes: Sizes) -> Result:
    """Random weights make near ties, so the CPU scores the device's captions, not its own."""
    prompts, images = random_rows(sizes.images, sizes.width)
    engine = copy.deepcopy(model).engine(device)
    found, seconds = timed(lambda: beam_search(engine, prompts, images, BEAMS, CAPTION_TOKENS))
    differences = []
    for prompt, image, (best, *_) in zip(prompts[:COMPARED], images, found, strict=False):
        losses = model(Batch.of([prompt], [image], sizes.width), torch.tensor([best.tokens]))
        differences.append(abs(best.score + float(losses.mean())))
    job = f"Drafts for {sizes.images} images in one batch"
    return Result(job, seconds, "log-probability of a token", max(differences), 0.1)


def training_step(model: T5PlusPlus, device: torch.device, sizes: Sizes) -> Result:
    batch = Batch.of(*random_rows(sizes.training_rows, sizes.width), sizes.width)
    labels = torch.tensor(random.integers(3, VOCABULARY, (sizes.training_rows, CAPTION_TOKENS)))

    def stepper(where: torch.device) -> Callable[[], Vector]:
        own = copy.deepcopy(model).to(where)
        weights = [weight for weight in own.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, lr=0.0)  # so that a warm-up changes nothing

        def step() -> Vector:
            optimizer.zero_grad()
            is_mixed = inference_type(where) == torch.bfloat16
            with torch.autocast(where.type, torch.bfloat16, enabled=is_mixed):
                loss = own(batch.to(where), labels.to(where)).mean()
            loss.backward()
            optimizer.step()
            gradients = [weight.grad.flatten() for weight in weights if weight.grad is not None]
            return torch.nn.functional.normalize(torch.cat(gradients), dim=0).cpu().numpy()

        return step

    gradient, seconds = timed(stepper(device))
    job = f"A training step on {sizes.training_rows} rows"
    difference = 1 - float(gradient.astype(float) @ stepper(CPU)())
    return Result(job, seconds, "1 − cosine of the gradient", difference, 0.05)


def embeddings(folder: Path, device: torch.device, sizes: Sizes) -> Result:
    tower: dict[str, Any] = {"hidden_size": sizes.width, "intermediate_size": 4 * sizes.width}
    tower |= {"num_hidden_layers": sizes.layers, "num_attention_heads": sizes.width // 64}
    hf.SiglipVisionModel(hf.SiglipVisionConfig(**tower)).save_pretrained(folder)
    hf.SiglipImageProcessorPil().save_pretrained(folder)
    pixels = random.integers(0, 256, (sizes.images, 6, 8, 3), np.uint8)
    pictures = [Image.fromarray(own).resize((330, 250)) for own in pixels]
    encoder = TransformersEncoder(str(folder), device)
    vectors, seconds = timed(lambda: encoder.embed_images(pictures))
    expected = TransformersEncoder(str(folder), CPU).embed_images(pictures[:COMPARED])
    difference = 1 - float((vectors[:COMPARED] * expected).sum(1).min())
    return Result(f"Embeddings of {sizes.images} pictures", seconds, "1 − cosine", difference, 0.01)


def clustering(device: torch.device, sizes: Sizes) -> Result:
    import faiss

    vectors = random.standard_normal((sizes.vectors, sizes.width), np.float32)
    faiss.normalize_L2(vectors)

    def fit(on_gpu: bool) -> float:
        means = faiss.Kmeans(sizes.width, sizes.vectors // 50, niter=10, spherical=True, gpu=on_gpu)
        return float(means.train(vectors))

    on_gpu = device.type == "cuda" and faiss.get_num_gpus() > 0
    closeness, seconds = timed(lambda: fit(on_gpu))
    job = f"Clusters of {sizes.vectors:,} vectors, on the {'GPU' if on_gpu else 'CPU'}"
    return Result(job, seconds, "share of the objective", abs(closeness / fit(False) - 1), 0.01)


def measure(device: torch.device, sizes: Sizes) -> list[Result]:
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        model = random_captioner(Path(folder, "t5"), sizes)
        training = training_step(model, device, sizes)
        return [
            captions(model.merged(model.trained_weights()), device, sizes),
            embeddings(Path(folder, "siglip"), device, sizes),
            training,
            clustering(device, sizes),
        ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--device", default="cuda", help="cuda, mps or cpu")
    parser.add_argument("--tiny", action="store_true", help="only to see that it runs")
    arguments = parser.parse_args()
    device = choose_device(arguments.device)
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    print(f"{name}, {inference_type(device)}; {cpu_name()}")
    print("| Job | Seconds | Difference from the CPU | Limit |\n|---|---:|---|---:|")
    results = measure(device, TINY if arguments.tiny else Sizes())
    for one in results:
        difference = f"{one.difference:.1e} in {one.measure}"
        print(f"| {one.job} | {one.seconds:.2f} | {difference} | {one.limit} |")
    return int(not all(one.difference <= one.limit for one in results))


if __name__ == "__main__":
    run_command(main)
