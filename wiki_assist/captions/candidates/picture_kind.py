"""A draft's guess at the kind of picture, as in "Location of Ludlow" for a photograph."""

import regex

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.style import tidy_caption

# Without these words a caption stays true. Without "Replica of" or "Site of" it would not.
_KIND = regex.compile(
    r"(?:An? |The )?(?i:(?:aerial|panoramic|exterior|interior|location|locator) )?"
    r"(?i:location|map|view|panorama|exterior|interior|portrait|painting|drawing|illustration|"
    r"engraving|sketch|diagram)s? of (?=\S)"
)


def without_guessed_kind(text: str, evidence: Evidence) -> str:
    """Drop the text's opening if that names a kind of picture that no source does."""
    opening = _KIND.match(text)
    if not opening:
        return text
    words = [word for word in opening[0].split()[:-1] if word not in ("A", "An", "The")]
    if all(evidence.support(word) != "none" for word in words):
        return text
    return tidy_caption(text[opening.end() :])
