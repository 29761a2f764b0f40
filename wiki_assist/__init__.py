"""A Wikipedia editor's assistant for images and their captions."""

import lazy_loader

# Imported on first use, so that `--help` answers at once. `__init__.pyi` lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
