"""One image in one section, ready to be captioned."""

from dataclasses import dataclass, field

import numpy as np
import regex
from numpy.typing import NDArray
from PIL import Image

from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.support import Sources
from wiki_assist.text.context import Context


@dataclass(frozen=True)
class CaptionRequest:
    context: Context
    picture: Image.Image | None = None
    file_facts: str = ""
    """More of the file page (its date and author), for tracing only."""
    article_text: str = ""
    """The whole article's prose, for tracing only."""
    embedding: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)
    """In place of the picture, where it has been embedded already."""
    steering: Steering = field(default_factory=Steering)

    @property
    def has_little_to_go_on(self) -> bool:
        return says_little(self.context.image_name, self.context.description)

    def sources(self) -> Sources:
        return Sources(self.context, self.file_facts, self.article_text)


def says_little(file_name: str, description: str) -> bool:
    """No description, and no word in the name."""
    named = regex.search(r"\p{L}{3}", file_name_words(file_name))
    return not (named or clean_description(description).text)
