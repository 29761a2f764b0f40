"""One image in one section, ready to be captioned."""

from dataclasses import dataclass

from PIL import Image

from wiki_assist.captions.inputs import Context
from wiki_assist.review.support import Sources


@dataclass(frozen=True)
class CaptionRequest:
    context: Context
    picture: Image.Image | None = None
    file_facts: str = ""
    """More of the file page (its date and author), for tracing only."""
    article_text: str = ""
    """The whole article's prose, for tracing only."""

    def sources(self) -> Sources:
        return Sources(self.context, self.file_facts, self.article_text)
