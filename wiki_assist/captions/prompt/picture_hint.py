"""Where the file page says nothing, the picture chooses what in the section it is about."""

from wiki_assist.evidence.names import entities_in
from wiki_assist.search.entry import Vector
from wiki_assist.search.query import Query
from wiki_assist.text.context import Context
from wiki_assist.vision.embedder import Embedder

PHRASES = 8


def picture_hint(context: Context, image: Vector, embedder: Embedder) -> str:
    """The title, heading or key phrase nearest to the picture. Never a person, by their face."""
    people = [entity.name for entity in entities_in(context.section) if entity.type == "PER"]
    phrases = [
        phrase
        for phrase in Query(body=context.section).phrases
        if not any(word in name.split() for word in phrase.split() for name in people)
    ]
    texts = list(filter(None, [context.page_title, context.section_title, *phrases[:PHRASES]]))
    return texts[int((embedder.embed_texts(texts) @ image).argmax())] if texts else ""
