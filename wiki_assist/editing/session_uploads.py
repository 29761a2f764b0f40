"""What an editor must do before a picture from their own disk can stand in an article."""

import re
from pathlib import PurePosixPath

from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.wikitext.slots import PICTURE_EXTENSIONS

UPLOAD_WIZARD = "https://commons.wikimedia.org/wiki/Special:UploadWizard"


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
