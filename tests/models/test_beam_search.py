import json
from itertools import pairwise

import numpy as np
import pytest
import torch

from training.precision import use_onednn
from wiki_assist.errors import ModelError
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.beam_search import Constraints, beam_search
from wiki_assist.models.manifest import SHIPPED_MODELS, Adapter, Manifest, find_model
from wiki_assist.models.pytorch.engine import TorchEngine
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.t5pp import T5PlusPlus
from wiki_assist.text.context import Context

CPU = torch.device("cpu")
CONTEXTS = [
    Context(
        "Ludlow", "Castle", "The castle stands above the Teme.", "Ludlow Castle from the river"
    ),
    Context("Heron", image_name="Grey heron fishing.jpg"),
]


@pytest.fixture
def tiny(tiny_models):
    torch.manual_seed(0)
    return T5PlusPlus(Manifest(*tiny_models, 16, 2, 8, Adapter(2, 4, ["q", "v"]))).eval()


@pytest.mark.parametrize("beams", [1, 3])
def test_the_search_finds_what_generate_finds(captioner, beams, monkeypatch):
    monkeypatch.setattr("wiki_assist.models.beam_search.HOPELESS_GAP", np.inf)
    model = captioner.model
    prompts = [
        captioner.reader.prompter.prompt(gather_evidence(context)).token_ids for context in CONTEXTS
    ]
    images = [np.full(768, 768**-0.5, np.float32), None]
    ours = beam_search(TorchEngine(model, CPU), prompts, images, beams, 30)
    with torch.inference_mode():
        embeddings, mask = model.embed(Batch.of(prompts, images, 768))
        theirs = model.t5.generate(
            inputs_embeds=embeddings,
            attention_mask=mask,
            num_beams=beams,
            num_return_sequences=beams,
            max_new_tokens=30,
        ).tolist()
    expected = [tuple(tokens[1 : tokens.index(1) + 1]) for tokens in theirs]
    assert [hypothesis.tokens for row in ours for hypothesis in row[:beams]] == expected


def test_padding_and_an_absent_image_change_nothing(tiny, prompter):
    engine = TorchEngine(tiny, CPU)
    long, short = (prompter.prompt(gather_evidence(context)).token_ids for context in CONTEXTS)
    together = engine.step(
        engine.encode([long, short], [np.ones(16, np.float32), None]), [0, 1], [0, 0]
    )
    text_only = tiny.t5(input_ids=torch.tensor([short]), decoder_input_ids=torch.tensor([[0]]))
    assert together[1].numpy() == pytest.approx(
        text_only.logits[0, 0].log_softmax(-1).detach().numpy(), abs=1e-4
    )


def test_a_hopeless_beam_does_not_run_on():
    class Certain:
        """It ends at once, and would never end a text that it had begun."""

        start_token = end_token = 0
        steps = 0

        def encode(self, prompts, images):
            return None

        def step(self, state, parents, tokens):
            self.steps += 1
            scores = [0, -9, -9] if self.steps == 1 else [-99, 0, -9]
            return np.array([scores] * len(tokens), np.float32)

    engine = Certain()
    (found,) = beam_search(engine, [[5]], [None], 2, 40)
    assert ([hypothesis.tokens for hypothesis in found], engine.steps) == ([(0,)], 1)


def test_only_a_shortlist_of_scores_leaves_the_device(tiny):
    copied = []

    class Watched(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            if function.__name__ in ("cpu", "numpy", "tolist", "__array__"):
                copied.append(args[0].numel())
            return function(*args, **kwargs or {})

    engine, name = TorchEngine(tiny, CPU), Constraints([((900, 901),)], unrepeated=2)
    with Watched():
        (found,) = beam_search(engine, [[5, 1]], [None], 2, 6, [name])
    assert any((900, 901) in pairwise(hypothesis.tokens) for hypothesis in found)
    assert 0 < max(copied) < 50


def test_repeats_can_be_forbidden(tiny):
    ((best, *_),) = beam_search(
        TorchEngine(tiny, CPU), [[5, 1]], [None], 2, 12, [Constraints(unrepeated=2)]
    )
    pairs = list(zip(best.tokens, best.tokens[1:], strict=False))
    assert len(set(pairs)) == len(pairs) == 11
    assert not best.finished


def test_saved_weights_load_merged_and_give_the_same_loss(tiny, tmp_path):
    for weight in tiny.trained_weights().values():
        weight.copy_((torch.randn_like(weight) * 0.2).half())
    tiny.save(tmp_path)
    batch, labels = Batch.of([[5, 6, 1]], [np.ones(16, np.float32)], 16), torch.tensor([[7, 1]])
    assert torch.allclose(T5PlusPlus.load(tmp_path)(batch, labels), tiny(batch, labels), atol=1e-4)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 99}, "newer"),
        ({"image_dimensions": 8}, "do not fit"),
        ({"x": 1}, "manifest"),
    ],
)
def test_a_manifest_that_does_not_fit_is_refused(tiny, tmp_path, change, cause):
    tiny.save(tmp_path)
    path = tmp_path / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ModelError, match=cause):
        T5PlusPlus.load(tmp_path)


def test_shipped_weights_are_found_by_name_and_small():
    assert sum(path.stat().st_size for path in find_model("t5pp").iterdir()) < 25e6
    assert find_model("t5pp").parent == SHIPPED_MODELS
    with pytest.raises(ModelError, match="Give t5pp"):
        find_model("nonsense")


def test_the_fast_cpu_kernel_gives_the_same_values_and_gradients():
    layer, results = torch.nn.Linear(8, 4).requires_grad_(False), []
    for _ in range(2):
        values = torch.linspace(-1, 1, 48).view(2, 3, 8).requires_grad_()
        (output := layer(values)).square().sum().backward()
        results.append(torch.cat([output, values.grad], -1))
        use_onednn(layer)
    assert torch.allclose(*results, atol=1e-5)
