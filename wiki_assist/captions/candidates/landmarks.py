"""What other languages call the buildings that most village articles show."""

from itertools import dropwhile

import regex

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.language import has_english_grammar
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import plain_words

# In plain letters. Left out: words that English has too, and those with a second common
# meaning, such as "château" (also a country house).
_NAMES = {
    "church": "eglise|kirche|pfarrkirche|dorfkirche|iglesia|esglesia|igreja|chiesa|kerk|kosciol|"
    "kostel|kostol|kyrka|kirke|kirkko|kirik|templom|biserica|crkva|cerkev|cerkiew|tserkov",
    "chapel": "chapelle|kapelle|capilla|capela|cappella|kapel|kaple|kaplica",
    "town hall": "mairie|hotel de ville|rathaus|ayuntamiento|ajuntament|stadhuis|gemeentehuis|"
    "ratusz|radnice",
    "railway station": "gare|bahnhof|dworzec|nadrazi|jarnvagsstation|stazione ferroviaria",
    "war memorial": "monument aux morts|kriegerdenkmal",
    "lighthouse": "phare|leuchtturm|vuurtoren",
    "town centre": "centre ville|stadtzentrum",
}
_ENGLISH = {
    tuple(name.split()): kind for kind, names in _NAMES.items() for name in names.split("|")
}
# Articles, and words for "view of".
_LEAD_IN = frozenset(
    plain_words("l la le el il die das der het de a o du vue facade ansicht vista fachada")
)
_IS_A_PLACE = regex.compile(
    r"\bis an? (?:(?!in |of |near )[\w-]+ ){0,3}"
    r"(?:commune|comune|village|town|municipality|hamlet|settlement|locality)\b(?! (?:church|hall))"
)


def landmark_of(evidence: Evidence) -> str:
    """Give in English the building that a village's foreign file page names, if it is sure."""
    sentence = first_sentence(evidence.description)
    if not _IS_A_PLACE.search(evidence.text("section")) or has_english_grammar(sentence):
        return ""
    texts = (sentence, evidence.text("file name"))
    kinds = {_landmark_in(text, evidence.text("title")) for text in texts} - {""}
    return kinds.pop() if len(kinds) == 1 else ""


def _landmark_in(text: str, place: str) -> str:
    """Give the kind of building that `text` opens with, before or after the place's name.

    "Rue de l'église" and "Vue depuis l'église" show no church.
    """
    skipped = _LEAD_IN.union(plain_words(place))
    words = plain_words(text)
    rest = tuple(dropwhile(lambda word: word in skipped or word.isdigit(), words))
    return next((kind for name, kind in _ENGLISH.items() if rest[: len(name)] == name), "")
