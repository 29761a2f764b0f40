"""Reads the words out of HTML that wiki users wrote."""

import html
import re

from bs4 import BeautifulSoup

_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>")
_BLOCKS = ["br", "p", "div", "li", "tr", "td", "th", "dd", "dt", "h1", "h2", "h3", "h4"]
_UNSEEN = (
    'script, style, sup.reference, [style*="display:none"], [style*="display: none"]'  # Wikidata
)


def html_to_text(markup: str) -> str:
    """The visible text, with a line for each block."""
    if _TAG.search(markup):
        soup = BeautifulSoup(markup, "html.parser")
        for element in soup.select(_UNSEEN):
            element.extract()
        for element in soup.find_all(_BLOCKS):
            element.insert_before("\n")
            element.insert_after("\n")
        text = soup.get_text()
    else:
        text = html.unescape(markup)
    text = re.sub("[\u200b\u200e\u200f\u202a-\u202e\ufeff\xad]", "", text)
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(line for line in lines if line)
