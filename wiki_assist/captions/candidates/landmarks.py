"""What other languages call the buildings that most village articles show."""

from itertools import dropwhile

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


def landmark_in(text: str, place: str) -> str:
    """The kind of building that `text` opens with, before or after the place's name.

    "Rue de l'église" and "Vue depuis l'église" show no church.
    """
    skipped = _LEAD_IN.union(plain_words(place))
    words = plain_words(text)
    rest = tuple(dropwhile(lambda word: word in skipped or word.isdigit(), words))
    return next((kind for name, kind in _ENGLISH.items() if rest[: len(name)] == name), "")
