"""The benchmark for GPUs, run on the CPU with tiny networks."""

import torch

from benchmarks import gpu
from wiki_assist.models.pytorch.engine import TorchEngine


def test_the_cpu_agrees_with_itself_and_a_faulty_engine_is_caught(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["gpu", "--device", "cpu", "--tiny"])
    assert gpu.main() == 0
    assert capsys.readouterr().out.count(" in ") == 5
    step = TorchEngine.step
    monkeypatch.setattr(TorchEngine, "step", lambda *given: torch.roll(step(*given), 1, 1))
    assert gpu.main() == 1
