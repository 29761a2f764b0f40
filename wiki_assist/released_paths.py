"""Keeps the module paths of earlier releases importable after their modules have moved."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED: dict[str, tuple[str, ...]] = {
    "article": ("wiki.article", "evidence.picture"),
    "backend": ("models.backend",),
    "captions.inputs": ("text.context", "captions.prompt.prompter", "models.manifest"),
    "captions.manifest": ("models.manifest",),
    "hub": ("models.pytorch.hub",),
    "review.entities": ("evidence.entities",),
    "review.new_images": ("editing.new_images",),
    "review.origin": ("editing.attribution",),
    "review.pending": ("editing.pending",),
    "review.support": (
        "evidence.evidence",
        "evidence.checked_words",
    ),
    "rules": (),
    "rules.rule": ("captions.rules.rule", "evidence.names"),
    "search.planning": ("editing.planning",),
}
"""Each released module, and the modules that hold its names now. A package holds none."""


class _ReleasedPathImporter:
    """Makes an empty module for a released path, which fetches each name on first use."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package != __package__ or module not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=not MOVED[module])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_moved_name, module.__name__)


def _moved_name(released: str, name: str) -> object:
    homes = (import_module(f"{__package__}.{new}") for new in MOVED[released.partition(".")[2]])
    if name == "__all__":
        return [public for home in homes for public in vars(home) if not public.startswith("_")]
    if not name.startswith("__"):
        for home in homes:
            if hasattr(home, name):
                return getattr(home, name)
    raise AttributeError(f"module {released!r} has no attribute {name!r}")


def install() -> None:
    """Let `import` find the released paths. A module that really exists comes first."""
    sys.meta_path.append(_ReleasedPathImporter())
