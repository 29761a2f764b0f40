"""Reads shards: WIT's `.csv.gz` image files, or `.tar` archives of pictures."""

import base64
import tarfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import TypedDict

from index.wit_tables import name_in_url, read_wit_table
from wiki_assist.errors import InputError
from wiki_assist.vision.decode import EXTENSIONS, MAX_BYTES

SUFFIXES = (".csv.gz", ".tar", ".tar.gz", ".tgz")
IMAGE, END, CUT_SHORT = "image", "end", "cut short"


class Item(TypedDict):
    """A picture, or the mark that closes a shard."""

    shard: str
    kind: str
    name: str
    description: str
    data: bytes


def list_shards(sources: list[Path]) -> list[Path]:
    found = (p for s in sources for p in (sorted(s.rglob("*")) if s.is_dir() else [s]))
    shards = [path.resolve() for path in found if path.name.endswith(SUFFIXES) and path.is_file()]
    if not shards:
        raise InputError(f"There is no {' or '.join(SUFFIXES)} file in {sources[0]}.")
    return list(dict.fromkeys(shards))


def read_shard(shard: str) -> Iterator[Item]:
    pictures = _wit(Path(shard)) if shard.endswith(".csv.gz") else _archive(Path(shard))
    try:
        for name, description, data in pictures:
            yield Item(shard=shard, kind=IMAGE, name=name, description=description, data=data)
    except (InputError, OSError, EOFError, tarfile.TarError) as error:
        yield Item(shard=shard, kind=CUT_SHORT, name="", description=str(error), data=b"")
    else:
        yield Item(shard=shard, kind=END, name="", description="", data=b"")


def _wit(path: Path) -> Iterator[tuple[str, str, bytes]]:
    for values in filter(None, read_wit_table(path)):
        try:
            data = base64.b64decode(values[1])
        except (IndexError, ValueError):
            data = b""
        yield name_in_url(values[0]), "", data


def _archive(path: Path) -> Iterator[tuple[str, str, bytes]]:
    """Read a tar file's pictures. As in WebDataset, a `.txt` of the same stem describes one."""
    with tarfile.open(path, "r|*", errors="replace") as archive:

        def members() -> Iterator[tuple[PurePosixPath, bytes]]:
            for member in archive:
                name = PurePosixPath(member.name)
                if member.isfile() and not name.name.startswith("."):
                    file = archive.extractfile(member)
                    yield name, file.read(MAX_BYTES + 1) if file else b""

        for _, group in groupby(members(), lambda member: member[0].with_suffix("")):
            files = dict(group)
            text = b"".join(data for name, data in files.items() if name.suffix == ".txt")
            for name, data in files.items():
                if name.suffix.lower() in EXTENSIONS:
                    yield str(name), text.decode(errors="replace").strip(), data
