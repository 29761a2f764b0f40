"""What is installed, what will run the models, and whether the wiki answers."""

import os
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from platform import platform, python_version

from huggingface_hub import try_to_load_from_cache

from wiki_assist import Assistant, AssistError, __version__
from wiki_assist.models.backend import Backend
from wiki_assist.models.manifest import Manifest, find_model, revision_of
from wiki_assist.models.onnx.store import conversion_folder, is_whole
from wiki_assist.search.catalog import CATALOG_FILE
from wiki_assist.settings import index_folder, settings_file

_PACKAGES = "torch transformers onnxruntime faiss-cpu faiss-gpu gradio pillow-heif".split()
_EXTRAS = "open_clip_torch ray".split()


def diagnose(assistant: Assistant) -> int:
    """Print each check's answer, and give the exit status. No model is fetched."""
    backend, site = assistant.captions.backend, assistant.site
    versions = {own.name.replace("_", "-").lower(): own.version for own in metadata.distributions()}
    print(f"{'wiki-assist':<16} {__version__}, Python {python_version()}, {platform()}")
    for name in _PACKAGES + _EXTRAS:
        print(f"{name:<16} {versions.get(name.replace('_', '-'), 'not installed')}")
    checks: dict[str, Callable[[], object]] = {
        "Settings": lambda: f"{settings_file()}{'' if settings_file().exists() else ' (none yet)'}",
        "Device": lambda: backend.device,
        "Engine": lambda: "onnx, int8" if backend.engine == "onnx" else "torch",
        "Model": lambda: _model(assistant.settings.model, backend),
        "Cache": lambda: _cache(backend.cache),
        "Index": lambda: _index(assistant),
        "Wiki": lambda: f"{site.host} answers: {site.wiki.info.generator}",
        "Contact": lambda: _contact(assistant),
    }
    status = 0
    for name, check in checks.items():
        try:
            print(f"{name:<16} {check()}", flush=True)
        except AssistError as error:
            print(f"{name:<16} PROBLEM: {error}", flush=True)
            status = 1
    return status


def _model(model: str, backend: Backend) -> str:
    manifest, states = Manifest.read(folder := find_model(model)), [model]
    for name in (manifest.base, manifest.encoder):
        if name.count("/") == 1 and not name.startswith((".", "/")) and ":" not in name:
            revision = manifest.revisions.get(name) or revision_of(name)
            found = try_to_load_from_cache(name, "config.json", revision=revision)
            states.append(f"{name} {'is' if isinstance(found, str) else 'is not yet'} downloaded")
    if backend.engine == "onnx":
        ready = is_whole(conversion_folder(manifest.architecture, str(folder), backend.cache))
        states.append("converted" if ready else "to be converted at the first start")
    return "; ".join(states)


def _contact(assistant: Assistant) -> str:
    contact = assistant.settings.contact
    if assistant.site.wiki.transport.is_identified:
        return contact
    lack = f"“{contact}” identifies nobody" if contact else "none"
    return f"{lack}; Wikimedia allows more requests with --contact User:YourName"


def _cache(folder: Path) -> str:
    existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise AssistError(f"{folder} cannot be written to. Choose another with --cache.")
    return str(folder)


def _index(assistant: Assistant) -> str:
    folder = index_folder(assistant.settings)
    if not (folder / CATALOG_FILE).exists():
        return f"none yet in {folder}"
    return f"{len(assistant.site.search.index())} images in {folder}"
