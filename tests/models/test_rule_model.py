import numpy as np
import pytest
import torch

from training.batches import Example, collate
from wiki_assist.models.beam_search import beam_search
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.rule_bart import RuleBart

WIDTH = 6
FEATURES = np.random.default_rng(0).standard_normal((2, 2 * WIDTH)).astype("f")


@pytest.fixture
def model_with(tiny_bases):
    def build(**options):
        torch.manual_seed(0)
        base = tiny_bases["rules"]
        return RuleBart(
            Manifest(base, "", WIDTH, 1, 8, None, architecture="rules", options=options)
        )

    return build


def test_training_changes_all_that_is_new_and_nothing_of_bart(model_with):
    model = model_with().train()
    before = {name: weight.clone() for name, weight in model.state_dict().items()}
    optimizer = torch.optim.AdamW(model.parameters(), 0.01)
    for _ in range(3):
        model(*collate([Example([5, 6, 7], FEATURES[0], [8, 9, 2])], 2 * WIDTH)).sum().backward()
        optimizer.step()
    changed = {name for name, w in model.state_dict().items() if not torch.equal(w, before[name])}
    assert {name.partition(".")[0] for name in changed} == {"projector", "rule_linear", "prefixes"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, [2, 3, 4]), ({"layers": [1, 3]}, [1, 3]), ({"layers": []}, [])],
)
def test_the_rule_reaches_exactly_the_chosen_layers(model_with, options, expected):
    model, read = model_with(**options).eval(), []
    for layer in model.seq2seq.model.encoder.layers:
        layer.self_attn.k_proj.register_forward_hook(lambda _, given, out: read.append(given[0][0]))
    model.encode(Batch.of([[5, 6, 7]], FEATURES[:1], 2 * WIDTH))
    rule = model.rule_linear(torch.tensor(FEATURES[0, WIDTH:]))
    has_rule = [any(torch.allclose(row, rule, atol=1e-6) for row in rows) for rows in read]
    assert [number for number, has in enumerate(has_rule, 1) if has] == expected


def test_padding_does_not_change_a_caption(model_with):
    engine = model_with().eval().engine(torch.device("cpu"))
    alone = beam_search(engine, [[5, 6]], FEATURES[:1], 3, 6)[0]
    padded = beam_search(engine, [[5, 6], list(range(5, 40))], FEATURES, 3, 6)[0]
    assert [h.tokens for h in padded] == [h.tokens for h in alone]
    assert [h.score for h in padded] == pytest.approx([h.score for h in alone], abs=1e-4)


def test_it_overfits_two_rules(model_with):
    model, targets = model_with(), [[8, 9, 2], [10, 2]]
    model.requires_grad_(True)  # a random BART has nothing worth freezing
    examples = [Example([5], f, target) for f, target in zip(FEATURES, targets, strict=True)]
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(80):
        optimizer.zero_grad()
        model(*collate(examples, 2 * WIDTH)).sum().backward()
        optimizer.step()
    found = beam_search(model.eval().engine(torch.device("cpu")), [[5], [5]], FEATURES, 1, 6)
    assert [list(hypotheses[0].tokens) for hypotheses in found] == targets
