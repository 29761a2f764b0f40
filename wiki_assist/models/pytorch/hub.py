"""Loads pretrained models by name, from the local cache when they are there."""

from collections.abc import Callable
from typing import Any

from transformers import AutoTokenizer
from transformers.utils import logging

from wiki_assist.errors import ModelError
from wiki_assist.models.manifest import revision_of
from wiki_assist.models.tokenizer import Tokenizer

_SMALLEST_VOCABULARY = 50


def pretrained(load: Callable[..., Any], name: str, revision: str = "", **options: Any) -> Any:
    """Call a `from_pretrained`; asking the cache first lets later starts work with no hub."""
    options["revision"] = revision or revision_of(name)
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return _whole(load(name, local_files_only=True, **options))
    except (OSError, ValueError, TypeError, AttributeError):
        pass  # a half-filled cache fails in each of these ways
    logging.enable_progress_bar()  # this one downloads
    try:
        return _whole(load(name, **options))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Could not load the model {name}; the first start needs huggingface.co. ({cause})"
        ) from error


def load_tokenizer(name: str, revision: str = "") -> Tokenizer:
    return Tokenizer.from_transformers(pretrained(AutoTokenizer.from_pretrained, name, revision))


def _whole(loaded: Any) -> Any:
    """Without its files a tokenizer still loads, and then reads every word as unknown."""
    special = getattr(loaded, "all_special_tokens", None)
    if special is not None and len(loaded) - len(special) < _SMALLEST_VOCABULARY:
        raise OSError("its tokenizer's files are missing")
    return loaded
