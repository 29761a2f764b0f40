import json
import os
import shutil
from functools import partialmethod
from pathlib import Path

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

from tests.lab import Lab, free_port
from wiki_assist import Assistant
from wiki_assist.captions.prompt.prompter import Prompter
from wiki_assist.models.manifest import InputLimits
from wiki_assist.settings import cache_folder

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # else Gradio's client reports to the hub

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
MARK_OF_FIXTURE = {
    "lab": "wiki",
    "browser": "browser",
    "captioner": "model",
    "tiny_models": "model",
    "tiny_bases": "model",
    "shared_data": "data",
}
MODEL_FOLDERS = {Path(__file__).with_name(name) for name in ("models", "training", "vision")}


def pytest_ignore_collect(collection_path, config):
    """Merely importing those folders' tests would double the time of the quick ones."""
    return (config.option.markexpr == "quick" and collection_path in MODEL_FOLDERS) or None


def pytest_itemcollected(item):
    needs = {MARK_OF_FIXTURE[name] for name in item.fixturenames if name in MARK_OF_FIXTURE}
    needs |= {mark.name for mark in item.iter_markers()} & {"slow", *MARK_OF_FIXTURE.values()}
    if MODEL_FOLDERS.intersection(item.path.parents):
        needs.add("model")
    for mark in needs or {"quick"}:
        item.add_marker(mark)


def need(available, reason):
    """CI installs everything, so there a missing program is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """No test reads the user's settings or data, or falls back on the real Wikipedia.

    The cache stays the user's, since converting the models takes minutes.
    """
    cache = cache_folder()
    path = tmp_path_factory.mktemp("settings") / "settings.toml"
    index = json.dumps(str(path.with_name("index")))
    path.write_text(f'wiki = "http://127.0.0.1:{free_port()}"\nindex = {index}')
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("WIKI_ASSIST_")]:
            patch.delenv(name)
        patch.setenv("WIKI_ASSIST_SETTINGS", str(path))
        patch.setenv("WIKI_ASSIST_WORK", str(path.with_name("work.sqlite")))
        patch.setenv("WIKI_ASSIST_CACHE", str(cache))
        for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(path.with_name("data")))
        assert platformdirs.user_data_path("wiki-assist").is_relative_to(path.parent)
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


@pytest.fixture(scope="session")
def serve(captioner):
    """Starts an app that shares the loaded model, and gives its address."""
    from wiki_assist.server.serving import Server

    apps = []

    def start(wiki, **settings):
        assistant = Assistant(wiki, captioners={"t5pp": captioner}, **settings)
        assistant.load_models()
        apps.append(Server(assistant))
        return apps[-1].launch("127.0.0.1", free_port())

    yield start
    for app in apps:
        app.close()


@pytest.fixture(scope="session")
def app(serve, lab):
    return serve(lab.url)


@pytest.fixture
def assistant(lab):
    return Assistant(lab.url)


@pytest.fixture
def with_model(captioner, monkeypatch):
    """Every assistant, the command line's too, is given the model that is loaded already."""
    start = partialmethod(Assistant.__init__, captioners={"t5pp": captioner})
    monkeypatch.setattr(Assistant, "__init__", start)


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    """A random T5 with the real tokenizer, and a random ResNet: the folders of both."""
    from tests.tiny import save_resnet, save_t5

    return save_t5(tmp_path_factory.mktemp("t5")), save_resnet(tmp_path_factory.mktemp("resnet"))


@pytest.fixture(scope="session")
def tiny_bases(tmp_path_factory):
    """For each architecture, the folder of a random base model with a vocabulary of bytes."""
    from tests.tiny import save_byte_models

    return save_byte_models(tmp_path_factory.mktemp("bases"))


@pytest.fixture(scope="session")
def prompter(tiny_models):
    from wiki_assist.models.pytorch.hub import load_tokenizer

    return Prompter(load_tokenizer(tiny_models[0]), InputLimits())
