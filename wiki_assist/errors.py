"""Errors whose message is written for the user: one line, with the cause."""


class AssistError(Exception):
    """Anything that the user can put right."""


class InputError(AssistError):
    """A row, file, title or setting that cannot be used."""


class ImageError(InputError):
    """Bytes that are no usable picture."""


class ModelError(AssistError):
    """Weights that cannot be found, downloaded or combined."""


class WikiError(AssistError):
    """A wiki that does not answer, or refuses."""


class NotFoundError(WikiError):
    """A page, section or file that the wiki does not have."""


class SearchIndexError(AssistError):
    """An index that is missing, damaged, or made with another encoder or release."""


class BusyError(AssistError):
    """More work than the queue holds."""
