"""What the name of a template's parameter says about it, in English and in other languages."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from wiki_assist.wikitext.slots import FieldName

TemplateData = Mapping[str, Mapping[str, Any]]

_ROLES: dict[str, FieldName] = {
    **dict.fromkeys(["caption", "capt", "cap"], "caption"),
    **dict.fromkeys(["alt", "alttext"], "alt"),
}
# These name a caption only beside a word for a picture: `map_notes` is one, and `notes` is not.
_NOTES = frozenset(["notes", "note", "title", "description", "desc", "descr", "legend", "text"])
_PICTURES = frozenset(["image", "img", "photo", "picture", "map", "logo", "screenshot"])
# Words that mean "the picture" and so tell no two pictures apart.
_GENERIC = frozenset(
    "image img file name filename photo picture pic skyline cover screenshot text main".split()
)
_SYNONYMS = {"coa": "coat", "arms": "coat", "of": "coat", "sig": "signature"}
_LOCAL_WORDS = {
    "image": "bild bildname imagen immagine imagem afbeelding foto zdjęcie grafika изображение "
    "изображения зображення фото 画像 תמונה",
    "caption": "unterschrift untertitel légende legende pie leyenda didascalia legenda "
    "onderschrift bijschrift подпись підпис 見出し キャプション כיתוב",
    "description": "beschreibung descripción descrizione opis описание опис 説明",
    "alt": "alternativtext alternative",
    "map": "karte lageplan carte mapa mappa карта карте карты 位置図 地図",
    "flag": "flagge drapeau bandera bandiera флаг прапор 国旗 市旗",
    "coat": "wappen blason escudo stemma герб герба",
    "logo": "логотип ロゴ",
    "": "de du del к の",
}
_IN_ENGLISH = {word: english for english, words in _LOCAL_WORDS.items() for word in words.split()}
_COMPOUND = re.compile(
    r"(image(?=[a-z])(?!ns?\b|n[\d_]|m\b)|[a-z](?=caption|beschreibung|unterschrift)|"
    r"(?:logo|map|photo)(?=alt|file|name)|bild(?=text|legende)|画像|の|国旗|.(?=説明))"
)


@dataclass(frozen=True)
class Name:
    """A parameter's name, taken apart: `image_map2_caption` is map, 2, caption."""

    topic: frozenset[str]
    number: str
    role: FieldName | None
    words: frozenset[str]
    is_sure: bool = True
    """False where the role rests on a word such as "notes"."""

    @classmethod
    @lru_cache(maxsize=4096)
    def of(cls, name: str) -> "Name":
        name = name.replace("の説明", " の説明")
        spaced = _COMPOUND.sub(r"\1 ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower())
        written = re.findall(r"\d+[a-z]?(?![a-z])|\d+|[^\W\d_]+", spaced)
        words = [english for word in written if (english := _IN_ENGLISH.get(word, word))]
        number = "".join(word for word in words if word[0].isdigit())
        role = next((_ROLES[word] for word in words if word in _ROLES), None)
        named = {_SYNONYMS.get(w, w) for w in words if not w[0].isdigit() and w not in _ROLES}
        # In Japanese, any picture's field with "の説明" after it is its caption.
        if not role and named & _NOTES and (named & _PICTURES or name.endswith("の説明")):
            named -= _NOTES
            return cls(frozenset(named - _GENERIC), number, "caption", frozenset(named), False)
        return cls(frozenset(named - _GENERIC), number, role, frozenset(named))

    @property
    def place(self) -> tuple[frozenset[str], str]:
        """What an image's parameter shares with those of its caption and alt text."""
        return self.topic, self.number or "1"


def is_local(name: str) -> bool:
    """Tell whether a parameter is named in another language than English."""
    return not name.isascii() or any(w in _IN_ENGLISH for w in re.findall("[a-z]+", name.lower()))


def documented_names(data: TemplateData) -> dict[str, Name]:
    """Interpret each parameter and alias by all that the template's TemplateData calls it."""
    names: dict[str, Name] = {}
    main_topic: frozenset[str] = frozenset()
    has_main_image = any(_is_file(spec) and not Name.of(key).topic for key, spec in data.items())
    for key, spec in data.items():
        spellings = [key, *spec.get("aliases", [])]
        label = spec.get("label") or {}
        labels = label.values() if isinstance(label, Mapping) else [label]
        meanings = [Name.of(str(text)) for text in (*spellings, *labels)]
        name = meanings[0]
        if not _is_file(spec):
            name = next((meaning for meaning in meanings if meaning.role), name)
        elif not has_main_image and not name.topic & _LOCAL_WORDS.keys():
            main_topic = name.topic
            name, has_main_image = replace(Name.of("image"), number=name.number), True
        names |= dict.fromkeys(spellings, name)
    # Where the main image is called `view`, `view_alt` is the main image's too.
    return {
        key: replace(name, topic=frozenset()) if name.role and name.topic == main_topic else name
        for key, name in names.items()
    }


def _is_file(spec: Mapping[str, Any]) -> bool:
    return spec.get("type") == "wiki-file-name"
