"""The raw texts around one picture, as a row or an article gives them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Context:
    """All the text that a caption may draw on. It has no field for an existing caption."""

    page_title: str = ""
    section_title: str = ""
    section: str = ""
    description: str = ""
    image_name: str = ""
