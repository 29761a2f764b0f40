"""The int8 graphs against PyTorch, with the shipped weights."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import torch

from tests.pictures import lighthouse
from wiki_assist import Captioner, CaptionRequest
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import Checker
from wiki_assist.models.export.convert import _export, convert
from wiki_assist.models.manifest import Manifest, shipped_models
from wiki_assist.models.onnx.engine import OnnxEngine
from wiki_assist.models.onnx.runtime import Graph
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.rule_bart import RuleBart
from wiki_assist.models.pytorch.t5pp import T5PlusPlus
from wiki_assist.text.context import Context


def test_the_default_engine_scores_a_padded_batch_as_pytorch_does(captioner):
    if not isinstance(engine := captioner.engine, OnnxEngine):
        assert captioner.backend.device.type != "cpu"
        pytest.skip("the int8 engine is for the CPU")
    prompter, model = captioner.reader.prompter, T5PlusPlus.load(captioner.folder)
    contexts = [Context("Mill"), Context("Plymouth", "Hoe", "It has a tower.", "A lighthouse")]
    prompts = [prompter.prompt(gather_evidence(context)).token_ids for context in contexts]
    images, target = [None, captioner.embed(lighthouse())], prompter.target("A tall lighthouse")
    batch = Batch.of(prompts, images, captioner.manifest.feature_dimensions)
    expected = -model(batch, torch.tensor([target, target])).numpy()
    state, steps = engine.encode(prompts, images), pairwise([engine.start_token, *target])
    found = [engine.step(state, [0, 1], [last] * 2)[:, token] for last, token in steps]
    # int8 errs by up to 1 on a token where the model is unsure, and more on very unlikely ones.
    assert np.transpose(found) == pytest.approx(expected, abs=1.0, rel=0.1)
    assert np.abs(np.transpose(found) - expected).mean() < 0.4
    alone = engine.step(engine.encode(prompts[:1], images[:1]), [0], [engine.start_token])
    assert found[0][0] == pytest.approx(alone[0, target[0]], abs=0.2)


@pytest.mark.parametrize(("name", "kind"), [("t5pp", T5PlusPlus), ("rules", RuleBart)])
def test_without_int8_the_graphs_score_as_pytorch_does(
    tiny_bases, tmp_path, monkeypatch, name, kind
):
    """One prompt has features and one has none. Their beams fork, and the first prompt ends."""
    monkeypatch.setattr("wiki_assist.models.export.convert.quantize", lambda graph: None)
    kind(Manifest(tiny_bases[name], "", 16, 2, 8, None, architecture=name)).save(tmp_path)
    convert(name, str(tmp_path), tmp_path, "")
    model = kind.load(tmp_path)
    features = [None, np.linspace(-0.3, 0.3, model.manifest.feature_dimensions, dtype="f")]

    def scores(engine):
        state = engine.encode([[5, 6, 7], list(range(5, 25))], features)
        steps = [([0, 1], [engine.start_token] * 2), ([0, 1, 1, 1], [7, 8, 9, 10])]
        steps += [([3, 2, 2], [11, 12, 13]), ([2], [5])]
        return np.concatenate([np.asarray(engine.step(state, *step)) for step in steps])

    expected = scores(model.engine(torch.device("cpu")))
    assert scores(OnnxEngine(tmp_path)) == pytest.approx(expected, abs=0.02)


def test_the_rule_model_scores_alike_on_both_engines():
    rules = Captioner("rules", "cpu")
    requests = [
        CaptionRequest(Context("Mill", description="A mill")),
        CaptionRequest(
            Context("Hoe", "", "Plymouth has a tower."), embedding=rules.embed(lighthouse())
        ),
    ]
    inputs = [rules.reader.read(request) for request in requests]
    prompts, features = [i.prompt.token_ids for i in inputs], [i.features for i in inputs]
    target = rules.reader.prompter.target("A tall mill")
    batch = Batch.of(prompts, features, rules.manifest.feature_dimensions)
    expected = -rules.model(batch, torch.tensor([target, target])).numpy()
    engine = rules.engine
    assert isinstance(engine, OnnxEngine)
    state, steps = engine.encode(prompts, features), pairwise([engine.start_token, *target])
    found = [engine.step(state, [0, 1], [last] * 2)[:, token] for last, token in steps]
    assert np.transpose(found) == pytest.approx(expected, abs=0.5)


WITHOUT_TORCH = """
import sys
from wiki_assist import Assistant, Upload

assistant = Assistant(sys.argv[1], device="cpu")
article = assistant.open("Eddystone Lighthouse")
assert assistant.caption(article, article.images[0])[0].entities
assert assistant.review(article) and assistant.suggest(article, words="red disc").good
print(*{"torch", "transformers"} & sys.modules.keys())
"""


def test_captioning_search_and_review_import_neither_torch_nor_transformers(lab):
    done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH, lab.url], capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b""), done.stderr.decode()


def test_the_converted_encoder_prepares_its_inputs_as_transformers_does(captioner):
    ours, theirs = (
        captioner.load_encoder(),
        Backend("cpu", "torch").load_encoder(captioner.embedder.name),
    )
    texts = ["St. Mary's CHURCH, Łódź (1904)", "tower " * 100]
    assert (ours.embed_texts(texts) * theirs.embed_texts(texts)).sum(1).min() > 0.98
    assert ours.embed_images([lighthouse()])[0] @ theirs.embed_images([lighthouse()])[0] > 0.98


def test_the_shipped_models_record_the_commits_of_their_bases():
    for folder in shipped_models().values():
        manifest = Manifest.read(folder)
        assert len(manifest.base_revision) == len(manifest.encoder_revision) == 40


def test_a_table_of_tokens_takes_a_quarter_of_the_room_and_keeps_its_values(tmp_path):
    table, tokens = torch.nn.Embedding(20_001, 64), torch.tensor([[0, 7, 19_999]])
    _export(table, table.forward, [(tokens, (1,))], tmp_path / "table.onnx")
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 0.3 * table.weight.nbytes
    (found,) = Graph(tmp_path / "table.onnx")(tokens.numpy())
    assert found == pytest.approx(table(tokens).detach().numpy(), abs=0.02)


@pytest.mark.parametrize("repeats", [1, 30])
def test_the_converted_checker_scores_short_and_long_texts_as_pytorch_does(repeats):
    source = "Smeaton's Tower stands on Plymouth Hoe. " * repeats
    ours, theirs = (Checker(Backend("cpu", engine)).load() for engine in ("onnx", "torch"))
    tokens = ours.tokenizer.core.encode(source, "John Smeaton's tower in Dover").ids
    for found, expected in zip(ours.logits(tokens), theirs.logits(tokens), strict=True):
        assert np.corrcoef(found.ravel(), expected.ravel())[0, 1] > 0.98
