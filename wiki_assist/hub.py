"""Loads pretrained models by name, from the local cache when they are there."""

from collections.abc import Callable
from typing import Any

from wiki_assist.errors import ModelError


def pretrained(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """Call a `from_pretrained`; asking the cache first lets later starts work with no hub."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError, TypeError, AttributeError):
        pass  # a half-filled cache fails in each of these ways
    logging.enable_progress_bar()  # this one downloads
    try:
        return load(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Could not load the model {name}; the first start needs huggingface.co. ({cause})"
        ) from error
