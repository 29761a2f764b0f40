"""Uploaded pictures as the page shows them: inside the page itself, so at no address."""

import base64
import io
from pathlib import Path

from wiki_assist.errors import InputError
from wiki_assist.evidence.picture import Upload
from wiki_assist.vision.decode import decode_image, read_image_bytes

_PREVIEW_PIXELS = 480


def read_upload(path: str | None, description: str = "") -> Upload:
    if not path:
        raise InputError("Choose a picture to upload first.")
    return Upload(read_image_bytes(Path(path)), Path(path).name, description or "")


def preview_url(data: bytes) -> str:
    picture = decode_image(data)
    picture.thumbnail((_PREVIEW_PIXELS, _PREVIEW_PIXELS))
    picture.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()
