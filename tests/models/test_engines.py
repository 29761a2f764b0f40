"""The int8 graphs against PyTorch, with the shipped weights."""

from itertools import pairwise

import numpy as np
import pytest
import torch

from tests.pictures import lighthouse
from wiki_assist.models.onnx.engine import OnnxEngine
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.t5pp import T5PlusPlus
from wiki_assist.text.context import Context


def test_the_default_engine_scores_a_padded_batch_as_pytorch_does(captioner):
    if not isinstance(engine := captioner.engine, OnnxEngine):
        assert captioner.backend.device.type != "cpu"
        pytest.skip("the int8 engine is for the CPU")
    prompter, model = captioner.reader.prompter, T5PlusPlus.load(captioner.folder)
    contexts = [Context("Mill"), Context("Plymouth", "Hoe", "It has a tower.", "A lighthouse")]
    prompts = [prompter.prompt(context).token_ids for context in contexts]
    images, target = [None, captioner.embed(lighthouse())], prompter.target("A tall lighthouse")
    batch = Batch.of(prompts, images, captioner.manifest.feature_dimensions)
    expected = -model(batch, torch.tensor([target, target])).numpy()
    state, steps = engine.encode(prompts, images), pairwise([engine.start_token, *target])
    found = [engine.step(state, [0, 1], [last] * 2)[:, token] for last, token in steps]
    assert np.transpose(found) == pytest.approx(expected, abs=0.5)
