"""Named-entity recognition: spaCy's small English model, else a BERT tagger from the hub."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from wiki_assist.models.hub import pretrained

SPACY_MODEL = "en_core_web_sm"
FALLBACK_MODEL = "dslim/bert-base-NER"
_FALLBACK_LABELS = {"PER": "PERSON", "ORG": "ORG", "LOC": "GPE"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    label: str


Recognizer = Callable[[str], list[Span]]


@cache
def load_recognizer() -> Recognizer:
    try:
        return spacy_recognizer()
    except (OSError, ImportError):
        log.warning(
            "spaCy's %s is not installed, so %s labels the entities. To install it: "
            "python -m spacy download %s",
            *(SPACY_MODEL, FALLBACK_MODEL, SPACY_MODEL),
        )
        return bert_recognizer()


def spacy_recognizer() -> Recognizer:
    import spacy

    nlp = spacy.load(SPACY_MODEL, enable=["ner"])
    lock = threading.Lock()

    def recognize(text: str) -> list[Span]:
        with lock, nlp.memory_zone():  # else its vocabulary keeps every word that it ever saw
            return [Span(e.start_char, e.end_char, e.label_) for e in nlp(text).ents]

    return recognize


def bert_recognizer() -> Recognizer:
    from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

    tag = pipeline(
        "token-classification",
        model=pretrained(AutoModelForTokenClassification.from_pretrained, FALLBACK_MODEL),
        tokenizer=pretrained(AutoTokenizer.from_pretrained, FALLBACK_MODEL),
        aggregation_strategy="first",
        device="cpu",
    )
    return lambda text: [
        Span(int(e["start"]), int(e["end"]), _FALLBACK_LABELS.get(e["entity_group"], "NAME"))
        for e in tag(text)
    ]
