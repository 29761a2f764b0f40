"""Pictures from the editor's own disk: where they lie, for how long, and what Commons needs."""

import base64
import io
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from gradio.utils import get_upload_folder

from wiki_assist import InputError, Upload
from wiki_assist.editing.store import Record, Store
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.vision.decode import MAX_BYTES, decode_image, read_image_bytes
from wiki_assist.vision.embedder import sha1
from wiki_assist.wikitext.slots import PICTURE_EXTENSIONS

UPLOAD_SECONDS = 24 * 3600
UPLOAD_WIZARD = "https://commons.wikimedia.org/wiki/Special:UploadWizard"
_PREVIEW_PIXELS = 960
_SWEPT = "An upload is kept for a day. Choose the picture again: what you wrote for it is kept."


class Uploaded(Record):
    """Its key is the SHA-1 of the picture's bytes."""

    kind = "upload"
    path: str = ""
    name: str = ""
    words: str = ""
    """What the editor said of it beside a pasted text."""


@dataclass(frozen=True)
class OwnPicture:
    """An upload. Its bytes stay on the disk, since a tab may be left open for long."""

    digest: str
    name: str
    path: Path
    preview: str
    """A data URL, so that the picture lies at no address."""

    @classmethod
    def receive(cls, store: Store, path: str, name: str) -> "OwnPicture":
        """Check a file that the browser has uploaded, and note where it lies."""
        if not is_upload(path):
            raise InputError(
                f"The picture was not uploaded. Choose a file of {MAX_BYTES // 2**20} MB at most."
            )
        data = read_image_bytes(Path(path))
        picture = cls(sha1(data), name or Path(path).name, Path(path), _preview_url(data))
        with store.change(Uploaded, picture.digest) as uploaded:
            uploaded.path, uploaded.name = path, picture.name
        return picture

    @classmethod
    def recall(cls, store: Store, digest: str) -> "OwnPicture":
        uploaded = store.read(Uploaded, digest)
        if not Path(uploaded.path).is_file():
            raise InputError(_SWEPT)
        return cls.receive(store, uploaded.path, uploaded.name)

    def read(self) -> Upload:
        if not self.path.is_file():
            raise InputError(_SWEPT)
        return Upload(read_image_bytes(self.path), self.name)


def is_upload(path: object) -> bool:
    """Tell whether a path that a visitor names lies among the uploads."""
    try:
        file, uploads = Path(str(path)), Path(get_upload_folder()).resolve()
        return file.is_absolute() and file.resolve().is_relative_to(uploads)
    except (OSError, ValueError):
        return False


def sweep_uploads(folder: Path) -> None:
    """Delete what is over a day old, whichever run of the app received it."""
    deadline = time.time() - UPLOAD_SECONDS
    for path in sorted(folder.rglob("*"), reverse=True):
        with suppress(OSError):  # a folder is not empty, or another server was quicker
            if path.lstat().st_mtime < deadline:
                path.rmdir() if path.is_dir() else path.unlink()


def name_on_the_wiki(name: str) -> str:
    """Replace the characters that a file's title cannot hold."""
    return re.sub(r"[#<>\[\]{}|:/\\%~]+", "-", name)


def upload_advice(name: str) -> list[str]:
    """List what Commons would refuse in this file: its format, or a name that says nothing."""
    advice = []
    extension = PurePosixPath(name).suffix.removeprefix(".")
    if extension.lower() not in PICTURE_EXTENSIONS.split("|"):
        kind = f"{extension.upper()} files" if extension else "files without an extension"
        advice.append(f"Convert it to JPEG first: Commons takes no {kind}.")
    if not any(map(str.isalpha, file_name_words(name))):
        advice.append(f"Rename it to say what it shows: Commons refuses names like “{name}”.")
    return advice


def _preview_url(data: bytes) -> str:
    picture = decode_image(data)
    picture.thumbnail((_PREVIEW_PIXELS, _PREVIEW_PIXELS))
    picture.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()
