"""What is installed, what will run the models, and whether the wiki answers."""

import os
import platform
from collections.abc import Callable
from importlib import metadata

from wiki_assist.assistant import Assistant
from wiki_assist.errors import AssistError
from wiki_assist.models.manifest import Manifest, find_model, revision_of
from wiki_assist.models.onnx.store import conversion_folder, is_whole
from wiki_assist.search.catalog import CATALOG_FILE
from wiki_assist.settings import index_folder, settings_file
from wiki_assist.version import __version__

_PACKAGES = (
    *("torch", "transformers", "onnxruntime", "faiss-cpu", "faiss-gpu", "gradio"),
    *("pillow-heif", "open_clip_torch", "ray"),
)


def diagnose(assistant: Assistant) -> int:
    """Print each check's answer, and give the exit status. No model is fetched."""
    backend = assistant.captions.backend
    checks: dict[str, Callable[[], object]] = {
        "wiki-assist": lambda: (
            f"{__version__}, Python {platform.python_version()}, {platform.platform()}"
        ),
        **{name: lambda name=name: _version(name) for name in _PACKAGES},
        "Settings": lambda: f"{settings_file()}{'' if settings_file().exists() else ' (none yet)'}",
        "Device": lambda: _device(assistant),
        "Engine": lambda: "onnx, int8" if backend.engine == "onnx" else "torch",
        "Model": lambda: _model(assistant),
        "Cache": lambda: _cache(assistant),
        "Index": lambda: _index(assistant),
        "Wiki": lambda: f"{assistant.site.host} answers: {assistant.site.wiki.info.generator}",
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


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"


def _device(assistant: Assistant) -> str:
    from wiki_assist.models.pytorch.device import cuda_trouble

    if assistant.settings.device == "auto" and (trouble := cuda_trouble()):
        return f"cpu. {trouble}"
    return str(assistant.captions.backend.device)


def _model(assistant: Assistant) -> str:
    backend, folder = assistant.captions.backend, find_model(assistant.settings.model)
    manifest = Manifest.read(folder)
    states = [
        f"{name} {'is' if _is_downloaded(name, manifest) else 'is not yet'} downloaded"
        for name in (manifest.base, manifest.encoder)
        if name.count("/") == 1 and not name.startswith((".", "/")) and ":" not in name
    ]
    if backend.engine == "onnx":
        ready = is_whole(conversion_folder(manifest.architecture, str(folder), backend.cache))
        states.append("converted" if ready else "to be converted at the first start")
    return "; ".join([assistant.settings.model, *states])


def _is_downloaded(name: str, manifest: Manifest) -> bool:
    from huggingface_hub import try_to_load_from_cache

    revision = manifest.revisions.get(name) or revision_of(name)
    return isinstance(try_to_load_from_cache(name, "config.json", revision=revision), str)


def _contact(assistant: Assistant) -> str:
    contact = assistant.settings.contact
    if assistant.site.wiki.transport.is_identified:
        return contact
    lack = f"“{contact}” identifies nobody" if contact else "none"
    return f"{lack}; Wikimedia allows more requests with --contact User:YourName"


def _cache(assistant: Assistant) -> str:
    folder = assistant.captions.backend.cache
    existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise AssistError(f"{folder} cannot be written to. Choose another with --cache.")
    return str(folder)


def _index(assistant: Assistant) -> str:
    folder = index_folder(assistant.settings)
    if not (folder / CATALOG_FILE).exists():
        return f"none yet in {folder}"
    return f"{len(assistant.site.search.index())} images in {folder}"
