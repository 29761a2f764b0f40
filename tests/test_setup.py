"""What `run.py` and the app say and do on a machine that needs more than pip."""

import re
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions

import pytest

import run


@pytest.mark.parametrize(
    ("version", "system", "machine", "said"),
    [
        ((3, 15), "win-amd64", "AMD64", "3.11 to 3.14, and this is 3.15"),
        ((3, 9), "linux-x86_64", "x86_64", "this is 3.9"),
        ((3, 12), "macosx-10.13-universal2", "x86_64", "Intel Macs"),
        ((3, 12), "win-arm64", "ARM64", "64-bit"),
        ((3, 12), "win32", "AMD64", "32-bit"),
    ],
)
def test_a_python_without_wheels_is_named(version, system, machine, said):
    assert said in run.obstacle(version, system, machine)


def test_the_usual_pythons_pass():
    assert not run.obstacle((3, 14), "macosx-10.15-universal2", "arm64")
    assert not run.obstacle((3, 11), "win-amd64", "ARM64")  # Windows runs it by emulation


@pytest.mark.parametrize("is_gone", [True, False])
def test_an_environment_is_made_anew_only_if_its_python_is_another(tmp_path, monkeypatch, is_gone):
    made = []
    monkeypatch.setattr(run, "PYTHON", str(tmp_path / "python") if is_gone else sys.executable)
    monkeypatch.setattr(venv, "create", lambda folder, **options: made.append(options))
    run.make_environment()
    assert [options.get("clear") for options in made] == [True] * is_gone


@pytest.mark.slow
def test_the_product_declares_just_the_libraries_that_it_imports():
    def plain(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    source = "\n".join(path.read_text("utf-8") for path in run.ROOT.glob("wiki_assist/**/*.py"))
    modules = set(re.findall(r"(?m)^ *(?:import|from(?= [\w.]+ import)) (\w+)", source))
    modules -= {"wiki_assist", "open_clip", *sys.stdlib_module_names}  # OpenCLIP is an extra
    providers = packages_distributions()
    imported = {plain(providers[module][0]) for module in modules}
    assert imported == set(map(plain, project["dependencies"]))


@pytest.mark.model
@pytest.mark.parametrize(("built_for", "cause"), [(None, "without CUDA"), ("13.0", "is too old")])
def test_a_gpu_that_cuda_cannot_use_gets_its_cause_and_cure(monkeypatch, caplog, built_for, cause):
    from wiki_assist.errors import InputError
    from wiki_assist.models.pytorch import device

    monkeypatch.setattr(device.shutil, "which", lambda program: program)
    monkeypatch.setattr(device.torch.version, "cuda", built_for)
    monkeypatch.setattr(device, "_failure_on", lambda name: "The NVIDIA driver is too old")
    assert device.choose_device().type == "cpu"
    with pytest.raises(InputError) as refusal:
        device.choose_device("cuda")
    for said in (caplog.text, str(refusal.value)):
        assert cause in said
        assert "--torch-backend=auto" in said
