"""Where the file page says nothing, the picture chooses what in the section it is about."""

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.names import entities_in
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.recognizer import Recognizer
from wiki_assist.text.key_phrases import key_phrases
from wiki_assist.vision.embedder import Embedder

PHRASES = 8


def picture_hint(
    evidence: Evidence, image: Vector, embedder: Embedder, recognizer: Recognizer
) -> str:
    """Choose the title, heading or key phrase nearest to the picture, but never a person."""
    section = evidence.text("section")
    people = [entity.name for entity in entities_in(section, recognizer) if entity.type == "PER"]
    phrases = [
        phrase
        for phrase in key_phrases(section)
        if not any(word in name.split() for word in phrase.split() for name in people)
    ]
    texts = list(
        filter(None, [evidence.text("title"), evidence.text("heading"), *phrases[:PHRASES]])
    )
    return texts[int((embedder.embed_texts(texts) @ image).argmax())] if texts else ""
