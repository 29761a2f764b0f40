import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.lab import Lab, free_port
from wiki_assist import Assistant

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def need(available, reason):
    """CI installs everything, so there a missing program is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """No test reads the user's settings or index, or falls back on the real Wikipedia."""
    path = tmp_path_factory.mktemp("settings") / "settings.toml"
    index = json.dumps(str(path.with_name("index")))
    path.write_text(f'wiki = "http://127.0.0.1:{free_port()}"\nindex = {index}')
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("WIKI_ASSIST_")]:
            patch.delenv(name)
        patch.setenv("WIKI_ASSIST_SETTINGS", str(path))
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the Wikipedia samples in ../shared/data, which are not in the project")
    return SHARED_DATA


@pytest.fixture(scope="session")
def lab():
    debian = shutil.which("apt-get") and (shutil.which("php") or os.geteuid() == 0)
    need(debian, "the loopback MediaWiki needs Debian or Ubuntu, with PHP or as root")
    lab = Lab()
    try:
        lab.start()
        yield lab
    finally:
        lab.script("down")


@pytest.fixture(scope="session")
def captioner():
    """The shipped model, loaded once."""
    return Assistant().captioner


@pytest.fixture
def assistant(lab):
    return Assistant(lab.url)


@pytest.fixture
def with_model(captioner, monkeypatch):
    monkeypatch.setattr(Assistant, "captioner", captioner)


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    """A random T5 with the real tokenizer, and a random ResNet: the folders of both."""
    import torch
    import transformers as hf

    from wiki_assist.hub import pretrained

    torch.manual_seed(0)
    t5, resnet = tmp_path_factory.mktemp("t5"), tmp_path_factory.mktemp("resnet")
    config = hf.T5Config(
        d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=4, feed_forward_proj="gated-gelu"
    )
    config.decoder_start_token_id = 0
    hf.T5ForConditionalGeneration(config).save_pretrained(t5)
    pretrained(hf.AutoTokenizer.from_pretrained, "google/flan-t5-base").save_pretrained(t5)
    layers = hf.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
    hf.ResNetModel(layers).save_pretrained(resnet)
    hf.ConvNextImageProcessor(size={"shortest_edge": 32}).save_pretrained(resnet)
    return str(t5), str(resnet)
