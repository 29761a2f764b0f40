"""A Wikipedia editor's assistant for images and their captions."""

import lazy_loader

from wiki_assist import released_paths

released_paths.install()

# Imported on first use, so that `--help` answers at once. `__init__.pyi` lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
