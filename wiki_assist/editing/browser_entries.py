"""Takes over what a browser holds: unsent keystrokes, and the work of earlier releases."""

import hashlib
import json
from collections.abc import Mapping

from pydantic import BaseModel, Field, ValidationError

from wiki_assist.editing import work
from wiki_assist.editing.changes import Change
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.store import Record, Store
from wiki_assist.editing.work import ArticleWork, Preferences
from wiki_assist.editing.worklist import Worklist, Worklists
from wiki_assist.errors import InputError
from wiki_assist.wikitext.slots import FIELD_NAMES

KEYSTROKES = "wiki-assist-keys|"


class Imported(Record):
    """An earlier release's entry as it was. Its key is a digest, so it is imported only once."""

    kind = "imported"
    key: str = ""
    text: str = ""


class _Entry(BaseModel):
    """Its version, and what was typed if it is that kind of entry."""

    format_version: int = Field(1, le=1)
    caption: str | None = None
    alt: str | None = None
    words: str | None = None


class _HandedOff(BaseModel):
    revision: int
    pending: str


class _Notes(ArticleWork):
    handed_off: tuple[_HandedOff, ...] = ()


def take_entries(store: Store, entries: Mapping[str, str]) -> list[str]:
    """Store a browser's entries, and list the keys of those that it can now forget.

    An entry that cannot be read is set aside whole. Another login's keystrokes are left.
    """
    taken = []
    with store.transaction():
        for key, text in entries.items():
            try:
                if key.startswith(KEYSTROKES):
                    keys = work.Keystrokes.model_validate_json(text)
                    if keys.stamp.owner != store.owner:
                        continue
                    work.keep_keystrokes(store, keys)
                elif _is_new(store, key, text):
                    _import(store, *key.partition("|")[::2], text)
            except (ValidationError, InputError):
                store.set_aside(key.removeprefix("wiki-assist-unreadable|"), text)
            taken.append(key)
    return taken


def _is_new(store: Store, key: str, text: str) -> bool:
    """Keep an entry as it is, and tell whether this is the first time."""
    digest = hashlib.sha256(json.dumps([key, text]).encode()).hexdigest()
    with store.change(Imported, digest) as imported:
        is_new, imported.key, imported.text = not imported.key, key, text
    return is_new


def _import(store: Store, kind: str, place: str, text: str) -> None:
    if kind == "wiki-assist":
        return _add(store, place, ArticleWork(pending=PendingEdit.from_json(text)))
    entry = _Entry.model_validate_json(text)
    match kind:
        case "wiki-assist-notes":
            for handed in (notes := _Notes.model_validate_json(text)).handed_off:
                changes = PendingEdit.from_json(handed.pending).all
                notes.sent += [work.Sent(change, handed.revision) for change in changes]
            _add(store, place, notes)
        case "wiki-assist-typed" if place.count("|") >= 2:
            host, title, image = place.split("|", 2)
            _add(store, f"{host}|{title}", _typed(image, entry))
        case "wiki-assist-worklist":
            worklist, lists = Worklist.model_validate_json(text), Worklists(store, place)
            if worklist.name in lists.names:  # it comes from the app's other address
                worklist.name += f" ({len(lists.names) + 1})"
            lists.add(worklist)
        case "wiki-assist-preferences":
            with store.change(Preferences, place) as preferences:
                preferences.read_notices += Preferences.model_validate_json(text).read_notices
        case "wiki-assist-shown":
            work.note_shown(store, work.Shown.model_validate_json(text).wordings)
        case _:
            raise InputError("It was set aside already, or is of no known kind.")


def _add(store: Store, key: str, earlier: ArticleWork) -> None:
    with store.change(ArticleWork, key) as stored:
        stored.take_in(earlier)


def _typed(image: str, typed: _Entry) -> ArticleWork:
    file, _, use = image.partition("|")
    is_repeat = use.isdecimal() and len(use) < 5 and int(use) > 1
    file, occurrence = (file, int(use) - 1) if is_repeat else (image, 0)
    texts = [
        Change(file, "", occurrence, 0, name, work.UNKNOWN_BASE, text)
        for name in FIELD_NAMES
        if (text := getattr(typed, name)) is not None
    ]
    return ArticleWork(typed=texts, words={image: typed.words} if typed.words else {})
