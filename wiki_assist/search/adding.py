"""Puts pictures from rows, a folder or a wiki into an index."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from wiki_assist.errors import ImageError, InputError, WikiError
from wiki_assist.rows import read_records, to_row
from wiki_assist.search.catalog import Entry
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.vision.decode import EXTENSIONS, read_image_bytes
from wiki_assist.vision.embedder import Embedder, sha1
from wiki_assist.wiki.contact import download_pool
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files

IMAGES_PER_WRITE = 32
_COMPACT_EVERY = 200  # writes

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Addition:
    """A picture on its way into an index: its entry, without a vector, and how to read it."""

    entry: Entry
    read: Callable[[], bytes]
    cache_key: str

    def stored(self, index: ImageIndex | None) -> Entry | None:
        """Complete the entry with the index's vector, if the index has these very bytes."""
        known = index.find(self.entry.name, self.entry.wiki) if index is not None else None
        if known and known.digest == self.entry.digest:
            return replace(self.entry, vector=known.vector)
        return None

    def embedded(self, embedder: Embedder) -> Entry:
        return replace(self.entry, vector=embedder.embed_file(self.cache_key, self.read))


def wiki_picture(file: FileInfo, files: Files) -> Addition:
    entry = Entry(file.name, file.sha1, file.description, files.host)
    return Addition(entry, partial(files.thumbnail, file), file.thumbnail_key)


def _disk_picture(name: str, path: Path, description: str = "") -> Addition | InputError:
    try:
        data = read_image_bytes(path)
    except ImageError as error:
        return error
    entry = Entry(name.encode(errors="replace").decode(), sha1(data), description)
    return Addition(entry, partial(read_image_bytes, path), entry.digest)


def row_pictures(path: Path) -> Iterator[Addition | InputError]:
    """Read each image's name, path and description from the first row that has the image."""
    seen = set()
    for record in read_records(path):
        try:
            if isinstance(record, InputError):
                raise record
            if not record.get("image_path"):
                raise InputError("A row has no image_path.")
            own = {key: record.get(key) for key in ("image_name", "image_path", "description")}
            row = to_row(own, path.parent)
        except InputError as error:
            yield error
            continue
        if row.image_path and (name := row.context.image_name or row.image_path.name) not in seen:
            seen.add(name)
            yield _disk_picture(name, row.image_path, row.context.description)


def folder_pictures(folder: Path) -> Iterator[Addition | InputError]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in name.parts)
        if path.suffix.lower() in EXTENSIONS and not hidden:
            yield _disk_picture(name.as_posix(), path)


def add_pictures(
    index: ImageIndex,
    embedder: Embedder,
    additions: Iterable[Addition | InputError],
    replaces: bool = False,
) -> Counter[str]:
    """Embed and store pictures, and count the `added`, `unchanged` and `skipped` ones.

    What was added outlives an interruption. A picture from disk takes the place of another
    with its name only with `replaces`; a wiki's file is a new version of the same picture.
    """

    def embedded(addition: Addition | InputError) -> Entry | str:
        if isinstance(addition, InputError):
            return str(addition)
        entry = addition.entry
        known = None if replaces or entry.wiki else index.find(entry.name)
        if known and known.digest != entry.digest:
            return f"The index has another “{entry.name}”. Rename this one, or pass --replace."
        try:
            return addition.stored(index) or addition.embedded(embedder)
        except (ImageError, WikiError) as error:
            return f"{entry.name}: {error}"

    counts = Counter(added=0, unchanged=0, skipped=0)
    remaining, writes, last_problem = iter(additions), 0, ""
    with download_pool() as pool:  # one reads while the other embeds
        while results := list(pool.map(embedded, islice(remaining, IMAGES_PER_WRITE))):
            for problem in (problems := [r for r in results if isinstance(r, str)]):
                if problem != last_problem:
                    log.warning("Skipped: %s", last_problem := problem)
            entries = [result for result in results if isinstance(result, Entry)]
            added = index.add(entries)
            counts.update(added=added, unchanged=len(entries) - added, skipped=len(problems))
            log.info("%d images so far", counts.total())
            if (writes := writes + 1) % _COMPACT_EVERY == 0:
                index.compact()
    index.compact()
    return counts
