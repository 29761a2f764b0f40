"""What the editor's browser keeps of their work, as JSON under keys that start with wiki-assist."""

from collections.abc import MutableMapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from wiki_assist.editing.attribution import Origin, Wording
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.errors import InputError
from wiki_assist.formats import check_version
from wiki_assist.validation import first_problem

Storage = MutableMapping[str, str]
FORMAT_VERSION = 1
MAX_SHOWN = 300
_SHOWN_KEY = "wiki-assist-shown"


class Record(BaseModel):
    format_version: int = FORMAT_VERSION


class Typed(Record):
    """An image's fields as the editor left them; None where they typed nothing."""

    caption: str | None = None
    alt: str | None = None
    words: str | None = None


class HandedOff(BaseModel):
    revision: int
    pending: str
    summary: str


class Notes(Record):
    page_id: int = 0
    dismissed: list[str] = []
    """Findings, each as its code and its image's key."""
    rejected: list[str] = []
    """Files that a search is not to offer again."""
    corrections: dict[str, tuple[str, Origin]] = {}
    """For a field, the text whose origin the editor has stated, and that origin."""
    handed_off: list[HandedOff] = []


class Preferences(Record):
    read_notices: list[str] = []


class Shown(Record):
    wordings: list[Wording] = []


AnyRecord = TypeVar("AnyRecord", bound=Record)


def load(storage: Storage, key: str, record_type: type[AnyRecord]) -> AnyRecord:
    """Read a record; a missing one is empty. An unreadable one is set aside, with an error."""
    try:
        record = record_type.model_validate_json(storage.get(key, "{}"))
        check_version(record.format_version, FORMAT_VERSION, "It")
    except ValidationError as error:
        raise _set_aside(storage, key, f"{first_problem(error)}.") from error
    except InputError as error:
        raise _set_aside(storage, key, str(error)) from error
    return record


def save(storage: Storage, key: str, record: Record) -> None:
    if record == type(record)():
        storage.pop(key, None)
    else:
        storage[key] = record.model_dump_json(exclude_none=True)


def _set_aside(storage: Storage, key: str, cause: str) -> InputError:
    storage[aside := f"wiki-assist-unreadable|{key}"] = storage.pop(key)
    return InputError(f"Some stored work is unreadable, and now lies under “{aside}”. {cause}")


class ArticleStore:
    """Reads the storage each time, since another tab may have changed it."""

    def __init__(self, storage: Storage, host: str, title: str) -> None:
        self.storage = storage
        self.host = host
        self.title = title
        self._pending_key = f"wiki-assist|{host}|{title}"
        self._notes_key = f"wiki-assist-notes|{host}|{title}"
        self._parsed = ("", PendingEdit())

    @classmethod
    def all_with_notes(cls, storage: Storage, host: str) -> list["ArticleStore"]:
        prefix = f"wiki-assist-notes|{host}|"
        return [cls(storage, host, k.removeprefix(prefix)) for k in storage if k.startswith(prefix)]

    @property
    def pending(self) -> PendingEdit:
        if (text := self.storage.get(self._pending_key, "")) != self._parsed[0]:
            try:
                self._parsed = (text, PendingEdit.from_json(text) if text else PendingEdit())
            except InputError as error:
                raise _set_aside(self.storage, self._pending_key, str(error)) from error
        return self._parsed[1]

    @pending.setter
    def pending(self, pending: PendingEdit) -> None:
        if pending == PendingEdit():
            self.storage.pop(self._pending_key, None)
        else:
            self.storage[self._pending_key] = pending.to_json()

    @property
    def notes(self) -> Notes:
        return load(self.storage, self._notes_key, Notes)

    def note(self, **changes: object) -> None:
        save(self.storage, self._notes_key, self.notes.model_copy(update=changes))

    @property
    def shown(self) -> list[Wording]:
        """The latest drafts that the editor saw, in any article."""
        return load(self.storage, _SHOWN_KEY, Shown).wordings

    def add_shown(self, wordings: list[Wording]) -> None:
        shown = self.shown
        if new := [wording for wording in wordings if wording not in shown]:
            save(self.storage, _SHOWN_KEY, Shown(wordings=[*shown, *new][-MAX_SHOWN:]))

    def typed_key(self, image_key: str) -> str:
        """Name the entry that the browser itself writes at each keystroke."""
        return f"wiki-assist-typed|{self.host}|{self.title}|{image_key}"

    def has_typed(self, image_key: str) -> bool:
        return self.typed_key(image_key) in self.storage

    def typed(self, image_key: str) -> Typed:
        return load(self.storage, self.typed_key(image_key), Typed)

    def type(self, image_key: str, **fields: str | None) -> None:
        typed = self.typed(image_key).model_copy(update=fields)
        save(self.storage, self.typed_key(image_key), typed)

    def take_over(self, old: "ArticleStore") -> None:
        """Move here what is stored under the page's former title, unless it would overwrite."""
        moves = {old._pending_key: self._pending_key, old._notes_key: self._notes_key}
        prefix = old.typed_key("")
        moves |= {
            key: self.typed_key(key.removeprefix(prefix))
            for key in self.storage
            if key.startswith(prefix)
        }
        for source, target in moves.items():
            if source in self.storage and target not in self.storage:
                self.storage[target] = self.storage.pop(source)
