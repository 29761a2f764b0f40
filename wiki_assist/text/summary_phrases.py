"""The phrases that an edit summary is made of, in each language that is built in."""

from collections.abc import Mapping

from wiki_assist.errors import InputError

MAX_PHRASE_CHARACTERS = 80

# "{}" stands for a number or a list. Where the number matters, "|" parts singular from plural.
ENGLISH = {
    "add": "add {} image|add {} images",
    "replace": "replace {} image|replace {} images",
    "remove": "remove {} image|remove {} images",
    "move": "move {} image|move {} images",
    "format": "format {} image|format {} images",
    "edit": "edit {}",
    "caption": "{} image caption|{} image captions",
    "alt": "{} alt text|{} alt texts",
    "and": "and",
    "tool": "{} with wiki-assist",
    "drafted": "{} drafted by a language model",
    "copied": "text copied from {}",
    "others": "and other pages",
}
_GERMAN = {
    "add": "{} Bild ergänzt|{} Bilder ergänzt",
    "replace": "{} Bild ersetzt|{} Bilder ersetzt",
    "remove": "{} Bild entfernt|{} Bilder entfernt",
    "move": "{} Bild verschoben|{} Bilder verschoben",
    "format": "{} Bild formatiert|{} Bilder formatiert",
    "edit": "{} bearbeitet",
    "caption": "{} Bildunterschrift|{} Bildunterschriften",
    "alt": "{} Alternativtext|{} Alternativtexte",
    "and": "und",
    "tool": "{} (mit wiki-assist)",
    "drafted": "{} Text von einem Sprachmodell entworfen|{} Texte von einem Sprachmodell entworfen",
    "copied": "Text übernommen aus {}",
    "others": "und weiteren Seiten",
}
_FRENCH = {
    "add": "ajout de {} image|ajout de {} images",
    "replace": "remplacement de {} image|remplacement de {} images",
    "remove": "retrait de {} image|retrait de {} images",
    "move": "déplacement de {} image|déplacement de {} images",
    "format": "mise en forme de {} image|mise en forme de {} images",
    "edit": "modification de {}",
    "caption": "{} légende|{} légendes",
    "alt": "{} texte alternatif|{} textes alternatifs",
    "and": "et",
    "tool": "{} avec wiki-assist",
    "drafted": "{} texte rédigé par un modèle de langage|"
    "{} textes rédigés par un modèle de langage",
    "copied": "texte copié depuis {}",
    "others": "et d'autres pages",
}
_SPANISH = {
    "add": "añado {} imagen|añado {} imágenes",
    "replace": "sustituyo {} imagen|sustituyo {} imágenes",
    "remove": "retiro {} imagen|retiro {} imágenes",
    "move": "muevo {} imagen|muevo {} imágenes",
    "format": "ajusto {} imagen|ajusto {} imágenes",
    "edit": "edito {}",
    "caption": "{} pie de imagen|{} pies de imagen",
    "alt": "{} texto alternativo|{} textos alternativos",
    "and": "y",
    "tool": "{} con wiki-assist",
    "drafted": "{} texto redactado por un modelo de lenguaje|"
    "{} textos redactados por un modelo de lenguaje",
    "copied": "texto copiado de {}",
    "others": "y otras páginas",
}
_BUILT_IN = {"de": _GERMAN, "fr": _FRENCH, "es": _SPANISH}


def phrases_for(language: str, own_phrases: Mapping[str, str]) -> dict[str, str]:
    """Give a language's phrases, else the English ones, with `own_phrases` in their places."""
    return {**_BUILT_IN.get(language.partition("-")[0], ENGLISH), **own_phrases}


def check_phrases(phrases: Mapping[str, str]) -> None:
    """Refuse a phrase that is unknown, too long, or would leave out what it has to say."""
    for key, phrase in phrases.items():
        if key not in ENGLISH:
            raise InputError(f"The summary has no phrase {key!r}. Set {', '.join(ENGLISH)}.")
        gaps = int("{}" in ENGLISH[key])
        for form in phrase.split("|"):
            if form.count("{}") != gaps or not 0 < len(form.strip()) <= MAX_PHRASE_CHARACTERS:
                raise InputError(
                    f"The summary's phrase {key!r} must be like {ENGLISH[key]!r}, "
                    f"with at most {MAX_PHRASE_CHARACTERS} characters."
                )
