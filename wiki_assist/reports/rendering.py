"""The HTML templates of the app and the report. Every value in them is escaped."""

from jinja2 import Environment, PackageLoader

from wiki_assist.evidence.entities import pieces
from wiki_assist.review.findings import NO_ALT
from wiki_assist.settings import MODEL_TEXT_GUIDELINE, MODEL_TEXT_NOTICE
from wiki_assist.wikitext.diff import diff

_ENTITY_TYPES = {
    "PERSON": "person",
    "ORG": "organisation",
    **dict.fromkeys(["GPE", "LOC", "FAC"], "place"),
    **dict.fromkeys(["DATE", "TIME"], "date"),
    **dict.fromkeys(["CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"], "number"),
}


templates = Environment(
    loader=PackageLoader("wiki_assist"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
templates.filters |= {
    "pieces": pieces,
    "diff": diff,
    "entity_type": lambda label: _ENTITY_TYPES.get(label, "name"),
}
templates.globals = {
    **templates.globals,
    "NO_ALT": NO_ALT,
    "MODEL_TEXT_NOTICE": MODEL_TEXT_NOTICE,
    "MODEL_TEXT_GUIDELINE": MODEL_TEXT_GUIDELINE,
}
