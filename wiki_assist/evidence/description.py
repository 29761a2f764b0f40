"""Reads a file's description: its markup, its languages and the words about the picture."""

import re
from dataclasses import dataclass
from functools import lru_cache

import ftfy
import mwparserfromhell
import regex
from mwparserfromhell.nodes import Template

from wiki_assist.evidence.boilerplate import without_boilerplate
from wiki_assist.text.html import html_to_text
from wiki_assist.text.language import (
    ENGLISH,
    OTHER_SCRIPT,
    UNKNOWN_LANGUAGE,
    has_english_grammar,
    language_of,
)
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import WORD_LISTS

MAX_CHARACTERS = 20_000
_MAX_TEMPLATES = 30
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)?")
_LINK_TEMPLATES = ("w", "c", "wd", "lang")
_TEXT_FIELDS = ("description", "Description", "title", "text")
_LANGUAGES = "|".join(WORD_LISTS["language_labels"])
_VARIETY = r"(?: ?[(（][^()（）]{1,12}[)）])?"
# A label may be glued to the text before it ("2005Deutsch: …"). After "of" or "Old" it is a word
# of the sentence, as in "Mary, Queen of Scots: portrait".
_LABEL = regex.compile(
    rf"(?<!\b(?:in|from|of|into|to|the|and|for|Old|Middle|Ulster) |\()({_LANGUAGES})"
    rf"{_VARIETY} ?[:：]\s*"
)


@dataclass(frozen=True)
class Description:
    text: str
    language: str = ENGLISH

    @property
    def foreign(self) -> bool:
        """Whether it is in another language than English: good for names, not for copying."""
        return self.language != ENGLISH


@lru_cache(maxsize=256)
def clean_description(raw: str | None) -> Description:
    """Give the description's English words about the picture, else those in its first language."""
    text = _plain_text((raw or "")[:MAX_CHARACTERS])
    found = []
    for label, part in sorted(labelled_parts(text), key=lambda pair: _preference(pair[0])):
        if cleaned := _in_one_script(without_boilerplate(part)):
            found.append(Description(cleaned, _language(label, cleaned)))
            if not found[-1].foreign:
                return found[-1]
    return found[0] if found else Description("")


def without_wikilinks(text: str) -> str:
    """Replace each link with the words that it shows."""
    return _WIKILINK.sub(r"\1", text)


def _plain_text(markup: str) -> str:
    text = ftfy.fix_text(html_to_text(markup), unescape_html=True, uncurl_quotes=False)
    if "{{" in text:
        text = _without_templates(text) if text.count("{{") <= _MAX_TEMPLATES else ""
    return without_wikilinks(text)


def _without_templates(wikitext: str) -> str:
    nodes = mwparserfromhell.parse(wikitext, skip_style_tags=True).nodes
    text = "".join(_words_of(node) if isinstance(node, Template) else str(node) for node in nodes)
    return re.sub(r"\{\{(?:[\w-]+\|(?:1=)?)?|\}\}", "", text)  # a template that was never closed


def _words_of(template: Template) -> str:
    """Give the words of a language, link or information template. Others have none."""
    name = str(template.name).strip().lower()
    values = {str(param.name).strip(): str(param.value).strip() for param in template.params}
    if name in _LINK_TEMPLATES:
        return _without_templates(values.get("2") or values.get("1", ""))
    if _LANGUAGE_CODE.fullmatch(name) and "1" in values:
        label = "English" if name.startswith(ENGLISH) else "Interlingua"  # any other label will do
        return f"\n{label}: {_without_templates(values['1'])}\n"
    return _without_templates(next((values[key] for key in _TEXT_FIELDS if key in values), ""))


def _preference(label: str) -> int:
    if label.endswith("English"):
        return 0
    return 2 if label else 1


def _language(label: str, text: str) -> str:
    """Read the text, since a label is often a form's default. The label settles a doubt."""
    language = language_of(text)
    is_labelled_foreign = label and not label.endswith("English")
    if language == ENGLISH and is_labelled_foreign and not has_english_grammar(text):
        return UNKNOWN_LANGUAGE
    return language


def _in_one_script(text: str) -> str:
    """Drop sentences in another script, where a translation stands beside them."""
    latin = [s for s in split_sentences(text) if len(OTHER_SCRIPT.findall(s)) < len(s) / 3]
    rest = " ".join(latin)
    return rest if len(re.findall(r"[A-Za-z]{2,}", rest)) >= 3 else text


def labelled_parts(text: str) -> list[tuple[str, str]]:
    """List each label with its text. What stands before the first label has an empty one."""
    pieces = ["", *_LABEL.split(text)]
    return list(zip(pieces[::2], pieces[1::2], strict=True))
