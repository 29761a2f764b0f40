"""One image in an index."""

from dataclasses import dataclass, field

import numpy as np

from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.models.interfaces import Vector


@dataclass(frozen=True)
class Entry:
    name: str
    digest: str
    """The SHA-1 of the file."""
    description: str = ""
    wiki: str = ""
    """The host that the picture came from. A file on disk may share its name with another there."""
    vector: Vector = field(default_factory=lambda: np.zeros(0, "f"), compare=False, repr=False)

    @property
    def text(self) -> str:
        return f"{file_name_words(self.name)}\n{self.description}"
