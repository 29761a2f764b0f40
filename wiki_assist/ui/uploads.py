"""Reads a picture that the browser has uploaded, and makes its preview."""

import base64
import io
from pathlib import Path

from gradio.utils import get_upload_folder

from wiki_assist.errors import InputError
from wiki_assist.evidence.picture import Upload
from wiki_assist.ui.desk import OwnPicture
from wiki_assist.vision.decode import MAX_BYTES, decode_image, read_image_bytes

_PREVIEW_PIXELS = 960


def is_upload(path: object) -> bool:
    """Tell whether a path that a visitor names lies among the uploads."""
    try:
        file = Path(str(path))
        return file.is_absolute() and file.resolve().is_relative_to(
            Path(get_upload_folder()).resolve()
        )
    except (OSError, ValueError):
        return False


def read_own_picture(path: str, name: str) -> OwnPicture:
    if not is_upload(path):
        raise InputError(
            f"The picture was not uploaded. Choose a file of {MAX_BYTES // 2**20} MB at most."
        )
    upload = Upload(read_image_bytes(Path(path)), name or Path(path).name)
    return OwnPicture(upload, _preview_url(upload))


def _preview_url(upload: Upload) -> str:
    """Give the picture as a data URL, so that it lies at no address."""
    picture = decode_image(upload.data)
    picture.thumbnail((_PREVIEW_PIXELS, _PREVIEW_PIXELS))
    picture.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()
