import copy

import pytest
import torch

from training.precision import has_int8, use_bf16_kernels, use_int8_kernels
from wiki_assist.models.manifest import Adapter, InputLimits, Manifest
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.t5pp import T5PlusPlus


def gradients(model, mixed):
    batch = Batch.of([[5, 6, 7, 1], [8, 1]], [None, None], 4)
    with torch.autocast("cpu", enabled=mixed):
        model(batch, torch.tensor([[9, 10, 1], [11, 12, 1]])).mean().backward()
    return {name: p.grad for name, p in model.named_parameters() if ".lora_" in name}


def test_the_bf16_kernels_give_the_gradients_of_fp32(tiny_models):
    torch.manual_seed(0)
    adapter = Adapter(2, 4, ["q", "v", "wi_0", "wo"])
    plain = T5PlusPlus(Manifest(*map(str, tiny_models), 4, 1, 8, adapter, InputLimits(), {}))
    for name, weight in plain.trained_weights().items():
        if ".lora_B" in name:
            weight.normal_(std=0.05)
    fast = copy.deepcopy(plain)
    use_bf16_kernels(fast)
    wanted, found = gradients(plain, False), gradients(fast, True)
    assert found.keys() == wanted.keys() != set()
    assert all((found[name] - g).norm() < 0.1 * g.norm() for name, g in wanted.items())


@pytest.mark.skipif(not has_int8(), reason="needs an x86 CPU")
def test_an_int8_layer_gives_the_outputs_and_gradients_of_fp32():
    torch.manual_seed(0)
    plain = torch.nn.Linear(64, 96).requires_grad_(False)
    fast = copy.deepcopy(plain)
    use_int8_kernels(fast)
    rows = (torch.randn(2, 5, 64) * torch.logspace(-2, 3, 5)[:, None]).requires_grad_()
    upstream = torch.randn(2, 5, 96)
    wanted, found = ((y := f(rows), *torch.autograd.grad(y, rows, upstream)) for f in (plain, fast))
    for own, right in zip(found, wanted, strict=True):
        assert 0 < ((own - right).norm(dim=-1) / right.norm(dim=-1)).max() < 0.05
